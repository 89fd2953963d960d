// The signs on a board, as SVG. A cell is given by its number, or as [row, column].

const SIDES = [[-1, 0], [1, 0], [0, -1], [0, 1]];

function stamps(board, layers) {
  const stamp = (glyph, cell) => {
    const [row, column] = Array.isArray(cell) ? cell : placeOf(board, cell);
    return `<g class="sb-${glyph}" transform="translate(${column} ${row})">${board.glyphs[glyph]}</g>`;
  };
  return Object.entries(layers).flatMap(([glyph, cells]) => (cells ?? []).map((cell) => stamp(glyph, cell))).join("");
}

// Draw a box inside each of a step's tiles, and a line just inside the edge of each covering unit.
function outlines(board, { tiles, covering }) {
  const path = (kind, moves) => `<path class="sb-${kind}" d="${moves}" fill="none" stroke="${board.inks[kind]}" stroke-width=".05"/>`;
  const boxes = tiles.map((tile) => {
    const [rows, columns] = [0, 1].map((axis) => tile.map((place) => place[axis]));
    const [top, left] = [Math.min(...rows), Math.min(...columns)], gap = 0.17 + 0.07 * ((top + left) % 2);
    return path("tile", `M${left + gap},${top + gap}H${Math.max(...columns) + 1 - gap}V${Math.max(...rows) + 1 - gap}H${left + gap}Z`);
  });
  const edges = ["row", "column", "region"].map((kind) => {
    const places = cellsIn(board, covering.filter((unit) => unit.kind === kind)).map((cell) => placeOf(board, cell));
    const inside = new Set(places.map(String));
    const sides = places.flatMap(([row, column]) => SIDES
      .filter(([down, across]) => !inside.has(String([row + down, column + across])))
      .map(([down, across]) => (down ? `M${column},${row + 0.5 + 0.41 * down}h1` : `M${column + 0.5 + 0.41 * across},${row}v1`)));
    return path("cover", sides.join(""));
  });
  return [...edges, ...boxes].join("");
}

const placeOfDot = (board, dot) => placeOf(board, Math.floor(dot / 3)).map((line, axis) => line + SPOTS[dot % 3][axis] / 2);

// The stars to ring. A conflict rings correct stars too, so none is ringed while a hint points out mistakes.
const ringed = (judged, step) => (step?.wrong.length ? [] : judged.conflicting);

function playingLayers(board, state, judged, step, isAutomatic) {
  const conflicting = ringed(judged, step), isSearch = board.searchTechniques.includes(step?.technique);
  const tints = {
    overfull: conflicting.length ? judged.crowded : [],
    need: cellsIn(board, isSearch ? [] : step?.units ?? []),
    context: cellsIn(board, step?.covering ?? []),
    evidence: step?.cells,
  };
  const signs = {
    autoNote: isAutomatic ? judged.ruledOut : [],
    note: cellsWhere(board, (cell) => state[cell] === NOTE),
    star: judged.stars,
    conflictingStar: conflicting,
    supposedStar: step?.chain.flatMap((link) => link.stars),
    supposedNote: step?.chain.flatMap((link) => link.empty),
    newStar: step?.stars,
    newNote: step?.empty,
    ring: conflicting,
    mistake: step?.wrong,
    dot: dotsOf(state).map((dot) => placeOfDot(board, dot)),
  };
  return [stamps(board, tints), (step ? outlines(board, step) : "") + stamps(board, signs)];
}

function editingLayers(board, { solution, taken = [], put = [], locked = [], strays }) {
  const padlocks = locked.filter((cell) => board.regions.lastIndexOf(board.regions[cell]) === cell);
  return [
    stamps(board, { locked, evidence: [...taken, ...put] }),
    stamps(board, { star: solution, movingStar: taken, supposedStar: put, mistake: strays, padlock: padlocks }),
  ];
}
