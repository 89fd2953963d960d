// A board partly solved. A position never changes: `after` gives a new one.

// What all the positions of a board share.
class Layout {
  constructor(board, reasoning) {
    const units = board.units.map((unit, at) => ({ ...unit, ...reasoning.names[at], at, has: new Set(unit.cells) }));
    const ofKind = (...kinds) => units.filter((unit) => kinds.includes(unit.kind));
    Object.assign(this, { board, reasoning, units, ofKind, words: new Words(board, reasoning), packings: new Map() });
    this.lines = [ofKind("row"), ofKind("column")];
    this.regions = [...grouped(ofKind("region"), (unit) => unit.board).values()];
    this.homes = board.regions.map(() => []);
    for (const unit of units) for (const cell of unit.cells) this.homes[cell].push(unit);
    this.near = board.regions.map((_, cell) => neighbours(board, cell));
  }

  unit = ({ kind, index, board }) => this.units.find((unit) => unit.kind === kind && unit.index === index && unit.board === board);

  // The cells where a star would keep all of a tile empty.
  touching = ([first, ...others]) => this.near[first].filter((cell) => others.every((other) => this.near[other].includes(cell)));

  // The largest tiles that hold a cell.
  tilesHolding(cell) {
    const { board } = this, isOnBoard = (place) => place.every((line, axis) => line >= 0 && line < sidesOf(board)[axis]);
    const placed = (shape) => shape.map((move) => moved(board, placeOf(board, cell), move)).filter(isOnBoard);
    return this.reasoning.tileShapes.map((shape) => placed(shape).map((place) => numberOf(board, place)).sort(ascending));
  }

  // The position with exactly these marks.
  position(marks) {
    const open = Uint8Array.from(this.board.regions, (region, cell) => region >= 0 && marks[cell] === EMPTY);
    return new Position(this, open, this.units.map((unit) => unit.stars - unit.cells.filter((cell) => marks[cell] === STAR).length));
  }
}

class Position {
  // `known` has the open cells of some units. `changed` has the units that need a new look; without it, all do.
  constructor(layout, open, needs, known = [], changed = null) {
    Object.assign(this, { layout, words: layout.words, open, needs, known, changed });
  }

  isOpen = (cell) => this.open[cell] === 1;
  isChanged = (unit) => this.changed?.has(unit) ?? true;
  settled = () => new Position(this.layout, this.open, this.needs, this.known, new Set());
  need = (units) => units.reduce((total, unit) => total + this.needs[unit.at], 0);
  openCells = () => cellsWhere(this.layout.board, this.isOpen);
  openOf = (unit) => (this.known[unit.at] ??= unit.cells.filter(this.isOpen));
  openIn = (units) => (units.length === 1 ? this.openOf(units[0]) : distinct(units.flatMap(this.openOf)).sort(ascending));

  // Make those of these marks whose cells are open. A star also closes its neighbours.
  after({ stars = [], empty = [] }) {
    const { layout } = this, open = this.open.slice(), needs = [...this.needs], known = [...this.known];
    const changed = this.changed && new Set(this.changed);
    const close = (cell) => {
      for (const unit of open[cell] ? layout.homes[cell] : []) {
        known[unit.at] = null;
        changed?.add(unit);
      }
      open[cell] = 0;
    };
    empty.forEach(close);
    for (const star of stars) {
      if (!open[star]) continue;
      for (const unit of layout.homes[star]) needs[unit.at]--;
      [star, ...layout.near[star]].forEach(close);
    }
    return new Position(layout, open, needs, known, changed);
  }

  // The word that follows a number of stars, if these units have some already.
  more = (units, need = this.need(units)) => (need < sum(units.map((unit) => unit.stars)) ? " more" : "");

  saysNeed = (units, sentence = "needs") => this.words.say(sentence, { units, count: this.need(units), more: this.more(units) });
}

// An argument is a function from a position to a finding, or to null if it says nothing there. A finding has the
// `stars` and the `empty` cells that it decides, and with neither it is a contradiction. It also has its `need`, its
// `size` in units, and `tell(marks)`, which gives a step for at least one of those marks.

const CONTRADICTION = { stars: [], empty: [] };
const cellsOf = ({ stars, empty }) => [...stars, ...empty];
const only = ({ stars, empty }, test) => ({ stars: stars.filter(test), empty: empty.filter(test) });
const isIn = (units) => (cell) => units.some((unit) => unit.has.has(cell));
const not = (test) => (thing) => !test(thing);
const among = (things) => (thing) => things.includes(thing);
