// The techniques of levels 1 to 3. Each lists the arguments that may say something about a position.

const ENOUGH = 40, MANY_CELLS = 400;

const roomInEach = (...kinds) => (position) => position.layout.ofKind(...kinds).filter(position.isChanged)
  .sort((one, other) => position.need([one]) - position.need([other])).map((unit) => roomIn([unit]));

// The runs of this many adjacent lines, over a joined edge too.
function bandsOf({ board, lines }, axis, width) {
  const side = sidesOf(board)[axis], byIndex = new Map(lines[axis].map((line) => [line.index, line]));
  const from = (first) => Array.from({ length: width }, (_, place) => byIndex.get(board.joins[axis] ? (first + place) % side : first + place));
  return width < side ? [...byIndex.keys()].map(from).filter((band) => band.every(Boolean)) : [];
}

const TECHNIQUES = {
  "full unit": ({ layout, isChanged }) => [fullUnits(layout.units.filter(isChanged))],
  "room in a line": roomInEach("row", "column", "diagonal"),
  "room in a region": roomInEach("region", "area"),

  confinement: (position) => position.layout.units.filter((unit) => position.need([unit]) > 0).flatMap((inner) => {
    const isPartner = (outer) => outer !== inner && [inner, outer].some(position.isChanged) && outer.has.has(position.openOf(inner).at(-1));
    return (position.layout.homes[position.openOf(inner)[0]] ?? []).filter(isPartner).map((outer) => within([inner], [outer]));
  }),

  squeeze: ({ layout, isChanged }) => (layout.board.moves.length ? [0, 1] : []).flatMap((axis) => bandsOf(layout, axis, 2))
    .filter((band) => band.some(isChanged)).map(roomIn),

  *counting(position) {
    const { lines, regions } = position.layout;
    for (const pair of regions.flatMap((family, at) => [...lines, ...regions.slice(0, at)].map((other) => [family, other]))) {
      for (const [givers, takers] of [pair, [...pair].reverse()]) {
        const sharing = new Sharing(position, givers, takers);
        const counts = sharing.shortage ? [sharing.shortage] : takers.map((taker) => sharing.filled(taker)).filter(Boolean);
        yield* counts.map((sides) => within(...sides));
      }
    }
  },

  *crowding({ layout, openOf, isOpen }) {
    for (const region of layout.regions.flat()) {
      const near = openOf(region).flatMap((cell) => layout.near[cell]).filter(isOpen).flatMap((cell) => layout.homes[cell]);
      const isPartner = (other) => other.kind === "region" && other.board === region.board && other.at < region.at;
      yield* distinct(near).filter(isPartner).map((other) => roomIn([other, region]));
    }
  },

  *remainder(position) {
    const { layout } = position, isUnfinished = (unit) => position.openOf(unit).length;
    for (let width = 1; width < Math.max(...sidesOf(layout.board)); width++) {
      for (const regions of layout.regions) {
        const others = width > 1 ? [] : layout.ofKind("region", "diagonal", "area").filter(not(among(regions))).map((unit) => [unit]);
        for (const band of [...bandsOf(layout, 0, width), ...bandsOf(layout, 1, width), ...others]) {
          const measured = isUnfinished(band[0]) && isUnfinished(band.at(-1)) && sharesOf(position, band, regions);
          for (const region of measured ? [null, ...measured.shares.map((it) => it.region)] : []) {
            for (const argument of [true, false].map((isInside) => remainder(band, regions, region, isInside))) {
              if (argument(position, measured)) yield argument;
            }
          }
        }
      }
    }
  },

  *"finned count"(position) {
    const { lines, regions } = position.layout;
    for (const cell of regions.length ? position.openCells() : []) {
      const { after } = withFin(position, cell);
      for (const [family, axis] of regions.flatMap((family) => lines.map((axis) => [family, axis]))) {
        const { shortage } = new Sharing(after, family, axis), otherSide = shortage && new Sharing(after, axis, family).shortage;
        yield* [shortage, otherSide].filter(Boolean).map((sides) => fin(cell, ...sides));
      }
    }
  },
};

// What a technique finds. Each finding keeps its argument, so that it can be tried in another position.
function findingsOf(position, technique, most = Infinity) {
  const found = [];
  for (const argument of TECHNIQUES[technique](position)) {
    const finding = argument(position);
    if (finding && found.push({ ...finding, argument, technique }) >= most) break;
  }
  return found;
}

// Contradictions come first, and then arguments about few stars and units that decide much.
function costOf(finding) {
  const { stars, need, size } = finding, decided = cellsOf(finding).length;
  return [Math.sign(decided), need + size - (stars.length ? 2 : 0), Number(!stars.length), -decided];
}

// Put a finding into words, for some of its marks. The step also has the cells that its stars clear.
function stepOf(position, finding, marks = finding) {
  const step = position.words.lettered({ ...BLANK_STEP, technique: finding.technique, ...finding.tell(only(marks, position.isOpen)) });
  return { ...step, empty: distinct([...step.empty, ...clearedBy(position, step.stars)]), told: step.empty };
}

const clearedBy = (position, stars) => distinct(stars.flatMap((star) => position.layout.near[star])).filter(position.isOpen);

// The easiest step of levels 1 to 3. Among many open cells, the first technique that has one gives it.
function easyStep(position) {
  const isLarge = position.openCells().length > MANY_CELLS;
  for (const [level, techniques] of Object.entries(position.layout.reasoning.levels)) {
    const found = [];
    for (const technique of techniques) if (!(isLarge && found.length)) found.push(...findingsOf(position, technique, isLarge ? 1 : ENOUGH));
    if (found.length) return { ...stepOf(position, least(found, costOf)), level: Number(level) };
  }
  return null;
}
