// The rules and the history of a game. Cells are numbered in reading order. A state is one string:
// a mark for each cell, and then for each cell its three spots, which may hold a dot.

const EMPTY = ".", STAR = "*", NOTE = "x", DOT = "o";
const NEXT = { [EMPTY]: STAR, [STAR]: NOTE, [NOTE]: EMPTY };
const SPOTS = [[0, 1], [1, 0], [1, 1]]; // Towards the right edge, the lower edge, and their corner.
const MOST_MOVES = 2000;

const cellsWhere = (board, test) => board.regions.map((_, cell) => cell).filter(test);
const placeOf = (board, cell) => [Math.floor(cell / board.size), cell % board.size];
const numberOf = (board, [row, column]) => row * board.size + column;
const withMark = (state, at, mark) => state.slice(0, at) + mark + state.slice(at + 1);

const marksOf = (state) => state.slice(0, state.length / 4);
const dotsOf = (state) => [...state.slice(state.length / 4)].flatMap((sign, dot) => (sign === DOT ? [dot] : []));

function stateOf(marks, dots) {
  const held = new Set(dots);
  return marks + Array.from({ length: 3 * marks.length }, (_, dot) => (held.has(dot) ? DOT : EMPTY)).join("");
}

function unitsOf(board, cell) {
  const [row, column] = placeOf(board, cell);
  const lines = [`row ${row}`, `column ${column}`];
  return board.names.length ? [...lines, `region ${board.regions[cell]}`] : lines;
}

function cellsIn(board, units) {
  const named = new Set(units.map((unit) => `${unit.kind} ${unit.index}`));
  return cellsWhere(board, (cell) => unitsOf(board, cell).some((unit) => named.has(unit)));
}

function neighbours(board, cell) {
  const [row, column] = placeOf(board, cell), steps = [-1, 0, 1];
  return steps
    .flatMap((down) => steps.map((across) => [row + down, column + across]))
    .filter((place) => place.every((line) => line >= 0 && line < board.size))
    .map((place) => numberOf(board, place))
    .filter((near) => near !== cell);
}

// Work out what the stars imply: their conflicts, the cells that they rule out, and whether the puzzle is
// solved.
function judge(board, marks) {
  const stars = cellsWhere(board, (cell) => marks[cell] === STAR), held = new Map();
  for (const unit of stars.flatMap((star) => unitsOf(board, star))) {
    held.set(unit, (held.get(unit) ?? 0) + 1);
  }
  const fullest = (cell) => Math.max(...unitsOf(board, cell).map((unit) => held.get(unit) ?? 0));
  const touched = new Set(stars.flatMap((star) => neighbours(board, star)));
  const conflicting = stars.filter((star) => touched.has(star) || fullest(star) > board.stars);
  const isOpen = (cell) => marks[cell] === EMPTY && board.regions[cell] >= 0;
  return {
    stars,
    conflicting,
    touching: stars.filter((star) => touched.has(star)),
    overfull: [...held.keys()].filter((unit) => held.get(unit) > board.stars),
    crowded: cellsWhere(board, (cell) => board.regions[cell] >= 0 && fullest(cell) > board.stars),
    ruledOut: cellsWhere(board, (cell) => isOpen(cell) && (touched.has(cell) || fullest(cell) >= board.stars)),
    solved: stars.length === board.size * board.stars && !conflicting.length,
  };
}

// Undo and redo. A move is kept as the signs that it replaced, each with its place, so that it is small to
// store.
class History {
  constructor(past = [], future = []) {
    Object.assign(this, { past, future });
  }

  // Remember a change as a move. With `joins`, it becomes part of the last move.
  record(before, after, joins) {
    const move = [...before].flatMap((sign, at) => (sign === after[at] ? [] : [[at, sign]]));
    this.past.push([...move, ...(joins ? this.past.pop() ?? [] : [])]);
    this.past = this.past.slice(-MOST_MOVES);
    this.future = [];
  }

  // Return the state one move back or forward, or the same state if there is no such move.
  travel(state, back) {
    const [from, to] = back ? [this.past, this.future] : [this.future, this.past], move = from.pop();
    if (move) to.push(move.map(([at]) => [at, state[at]]));
    return (move ?? []).reduce((now, [at, sign]) => withMark(now, at, sign), state);
  }
}
