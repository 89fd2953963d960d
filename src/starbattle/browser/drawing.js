// The signs on a board, as SVG. A cell is given by its number, or as [row, column].

const SIDES = [[-1, 0], [1, 0], [0, -1], [0, 1]];

function stamps(board, layers) {
  const stamp = (glyph, cell) => {
    const [row, column] = Array.isArray(cell) ? cell : placeOf(board, cell);
    return `<g class="sb-${glyph}" transform="translate(${column} ${row})">${board.glyphs[glyph]}</g>`;
  };
  return Object.entries(layers).flatMap(([glyph, cells]) => (cells ?? []).map((cell) => stamp(glyph, cell))).join("");
}

// The same picture as `stamps` gives, for glyphs that are one path of straight lines. Each layer becomes a
// single path, because a browser takes too long to repaint thousands of elements.
function joinedStamps(board, layers) {
  const movedTo = (outline, [row, column]) => outline.replace(/([\d.]+),([\d.]+)/g, (_, x, y) => `${+x + column},${+y + row}`);
  return Object.entries(layers).filter(([, cells]) => cells.length).map(([glyph, cells]) => board.glyphs[glyph].replace(
    / d="(.*?)"/,
    (_, outline) => ` class="sb-${glyph}" d="${cells.map((cell) => movedTo(outline, placeOf(board, cell))).join("")}"`,
  )).join("");
}

// Draw on each board, given its number: the puzzle's own, and then its twins.
const onEach = (board, draw) => board.offsets.map((offset, at) => `<g data-board="${at}" transform="translate(${offset.join(" ")})">${draw(at)}</g>`).join("");

// A tile in one piece. If it crosses a joined edge, there is a copy on each side.
function copiesOf(board, tile) {
  const way = (line, axis) => {
    const side = sidesOf(board)[axis], half = Math.floor(side / 2), step = line - tile[0][axis];
    return board.joins[axis] ? ((step + half + side) % side) - half : step;
  };
  const moves = tile.map((place) => place.map(way));
  const copies = tile.map((place, own) => moves.map((move) => move.map((step, axis) => place[axis] - moves[own][axis] + step)));
  return [...new Map(copies.map((copy) => [String(copy), copy])).values()];
}

// The corners of a box inside a tile, cut back from any cell that the tile lacks. A wider tile gets a line through its cells.
function cornersOf(tile) {
  const [rows, columns] = [0, 1].map((axis) => tile.map((place) => place[axis]));
  const [top, left, bottom, right] = [Math.min(...rows), Math.min(...columns), Math.max(...rows), Math.max(...columns)];
  if (bottom - top > 1 || right - left > 1) {
    const angle = ([row, column]) => Math.atan2(2 * row - top - bottom, 2 * column - left - right);
    return [...tile].sort((one, other) => angle(one) - angle(other)).map((place) => place.map((line) => line + 0.5));
  }
  const gap = 0.17 + 0.07 * ((top + left) & 1), [low, far] = [bottom + 1 - gap, right + 1 - gap];
  const has = (...place) => tile.some((own) => String(own) === String(place));
  const corners = [[top, left, top + gap, left + gap], [top, right, top + gap, far], [bottom, right, low, far], [bottom, left, low, left + gap]];
  return corners.flatMap(([row, column, y, x], turn) => {
    if (has(row, column)) return [[y, x]];
    const notch = [top + 1 + (row === top ? gap : -gap), left + 1 + (column === left ? gap : -gap)];
    const cut = [[notch[0], x], ...(tile.length > 2 ? [notch] : []), [y, notch[1]]];
    return turn % 2 ? cut.reverse() : cut;
  });
}

const tileLetter = (at) => (at < 26 ? "" : tileLetter(Math.floor(at / 26) - 1)) + String.fromCharCode(97 + (at % 26));

// Letter each tile, in a cell that as few other tiles hold as can be, and that has no mark.
function tileLetters(board, { tiles, stars, empty }) {
  const key = (tile) => tile.map((place) => String(numberOf(board, place)).padStart(5, 0)).join(), used = [];
  const times = (places, place) => places.filter((other) => String(other) === String(place)).length;
  return [...new Map(tiles.map((tile) => [key(tile), tile]))].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, tile], at) => {
    const crowding = (place) => 20 * times(used, place) + 2 * times(tiles.flat(), place) + times([...stars, ...empty], place);
    const place = tile.reduce((best, other) => (crowding(other) < crowding(best) ? other : best)), corner = 1 - (times(used, place) % 2);
    used.push(place);
    return stamps(board, { [`letter${corner}`]: [place] }).replace(">0<", `>${tileLetter(at)}<`);
  }).join("");
}

// Outline each of a step's tiles, and draw a line just inside the edge of each covering unit.
function outlines(board, { tiles, covering }, shownOn) {
  const path = (kind, moves) => `<path class="sb-${kind}" d="${moves}" fill="none" stroke="${board.inks[kind]}" stroke-width="0.05"/>`;
  const clipped = (line, axis) => Math.max(-board.overhang, Math.min(sidesOf(board)[axis] + board.overhang, line));
  const boxes = (kind, some) => some.flatMap((tile) => copiesOf(board, tile))
    .map((tile) => path(kind, `M${cornersOf(tile).map((corner) => corner.map(clipped).reverse()).join(" ")}Z`));
  const edges = [...new Set(covering.map((unit) => unit.kind))].map((kind) => {
    const places = cellsIn(board, covering.filter((unit) => unit.kind === kind), shownOn).map((cell) => placeOf(board, cell));
    const inside = new Set(places.map(String));
    const sides = places.flatMap(([row, column]) => SIDES
      .filter(([down, across]) => !inside.has(String([row + down, column + across])))
      .map(([down, across]) => (down ? `M${column},${row + 0.5 + 0.41 * down}h1` : `M${column + 0.5 + 0.41 * across},${row}v1`)));
    return path("cover", sides.join(""));
  });
  return [...edges, ...boxes("tile", tiles)].join("");
}

// Where a dot shows. One on a joined edge shows on both sides of the board.
function placesOfDot(board, dot) {
  const [rows, columns] = placeOf(board, Math.floor(dot / 3)).map((line, axis) => {
    const middle = line + SPOTS[dot % 3][axis] / 2;
    return middle > sidesOf(board)[axis] - 1 ? [middle, -0.5] : [middle];
  });
  return rows.flatMap((row) => columns.map((column) => [row, column]));
}

// The stars to ring. A conflict rings correct stars too, so none is ringed while a hint points out mistakes.
const ringed = (judged, step) => (step?.wrong.length ? [] : judged.conflicting);

// The player's marks, as the layers of each row. Only the rows that differ need to be drawn again.
function marksByRow(board, state, judged, isAutomatic) {
  const rows = Array.from({ length: board.height }, () => ({ autoNote: [], note: [], star: [] }));
  const layers = { autoNote: isAutomatic ? judged.ruledOut : [], note: cellsWhere(board, (cell) => state[cell] === NOTE), star: judged.stars };
  for (const [glyph, cells] of Object.entries(layers)) for (const cell of cells) rows[Math.floor(cell / board.width)][glyph].push(cell);
  return rows;
}

// Number the links of a what-if: each in the cells that it marks, and the contradiction where room is short.
function linkNumbers(board, chain) {
  return chain.slice(1).map((link, at) => {
    const marked = [...link.stars, ...link.empty];
    const lacking = () => (link.cells.length ? link.cells : cellsIn(board, link.units, link.units[0].board));
    const layers = marked.length ? { linkNumber: marked } : { badge: lacking().slice(0, 1) };
    return stamps(board, layers).replaceAll(">0<", `>${at + 1}<`);
  }).join("");
}

// The tints and the signs of a game and its hint; or of one link of a what-if, after those `before` it.
function playingLayers(board, state, judged, step, before = []) {
  const conflicting = ringed(judged, step), isSearch = board.searchTechniques.includes(step?.technique);
  const shown = step?.chain.at(-1) ?? step; // Of a whole what-if, only the contradiction is tinted.
  const supposed = step?.chain.length ? step.chain : before, isOutlined = step && !step.chain.length;
  const tints = (at) => ({
    overfull: cellsIn(board, conflicting.length ? judged.overfull : [], at).filter((cell) => board.regions[cell] >= 0),
    need: cellsIn(board, isSearch ? [] : shown?.units ?? [], at),
    context: cellsIn(board, shown?.covering ?? [], at),
    evidence: step?.cells,
  });
  const signs = {
    conflictingStar: conflicting,
    supposedStar: supposed.flatMap((link) => link.stars),
    supposedNote: supposed.flatMap((link) => link.empty),
    newStar: step?.stars,
    assumed: supposed[0]?.stars,
    newNote: step?.chain.length ? [] : step?.empty,
    ring: conflicting,
    mistake: step?.wrong,
    dot: dotsOf(state).flatMap((dot) => placesOfDot(board, dot)),
  };
  return [
    onEach(board, (at) => stamps(board, tints(at))),
    onEach(board, (at) => (isOutlined ? outlines(board, step, at) : "") + stamps(board, signs)
      + (isOutlined ? tileLetters(board, step) : linkNumbers(board, step?.chain ?? []))),
  ];
}

function editingLayers(board, { solution, taken = [], put = [], locked = [], strays }) {
  const padlocks = locked.filter((cell) => board.regions.lastIndexOf(board.regions[cell]) === cell);
  return [
    stamps(board, { locked }) + onEach(board, () => stamps(board, { evidence: [...taken, ...put] })),
    onEach(board, () => stamps(board, { star: solution, movingStar: taken, supposedStar: put }))
      + stamps(board, { mistake: strays, padlock: padlocks }),
  ];
}
