// The rules and the history of a game. Cells are numbered in reading order. A state is one string:
// a mark for each cell, and then for each cell its three spots, which may hold a dot.

const EMPTY = ".", STAR = "*", NOTE = "x", DOT = "o";
const NEXT = { [EMPTY]: STAR, [STAR]: NOTE, [NOTE]: EMPTY };
const SPOTS = [[0, 1], [1, 0], [1, 1]]; // Towards the right edge, the lower edge, and their corner.
const MOST_MOVES = 2000;

const cellsWhere = (board, test) => board.regions.map((_, cell) => cell).filter(test);
const placeOf = (board, cell) => [Math.floor(cell / board.width), cell % board.width];
const numberOf = (board, [row, column]) => row * board.width + column;
const sidesOf = (board) => [board.height, board.width];
const withMark = (state, at, mark) => state.slice(0, at) + mark + state.slice(at + 1);

const marksOf = (state) => state.slice(0, state.length / 4);
const dotsOf = (state) => [...state.slice(state.length / 4)].flatMap((sign, dot) => (sign === DOT ? [dot] : []));

function stateOf(marks, dots) {
  const held = new Set(dots);
  return marks + Array.from({ length: 3 * marks.length }, (_, dot) => (held.has(dot) ? DOT : EMPTY)).join("");
}

// The cells of some units, as they show on one of the boards. A region shows only on its own.
function cellsIn(board, units, shownOn) {
  const key = (unit) => `${unit.kind} ${unit.index} ${unit.board}`;
  const named = new Set(units.filter((unit) => (unit.board ?? shownOn) === shownOn).map(key));
  return [...new Set(board.units.filter((unit) => named.has(key(unit))).flatMap((unit) => unit.cells))];
}

// The place that a move leads to, over a joined edge too. It may lie off the board.
const moved = (board, place, move) => place.map((line, axis) => {
  const side = sidesOf(board)[axis];
  return board.joins[axis] ? (line + move[axis] + side) % side : line + move[axis];
});

const neighbours = (board, cell) => board.moves
  .map((move) => moved(board, placeOf(board, cell), move))
  .filter((place) => place.every((line, axis) => line >= 0 && line < sidesOf(board)[axis]))
  .map((place) => numberOf(board, place));

// Work out what the stars imply: their conflicts, the cells that they rule out, and whether the puzzle is
// solved.
function judge(board, marks) {
  const stars = cellsWhere(board, (cell) => marks[cell] === STAR);
  const surpluses = board.units.map((unit) => unit.cells.filter((cell) => marks[cell] === STAR).length - unit.stars);
  const unitsWith = (least) => board.units.filter((_, at) => surpluses[at] >= least);
  const [full, crowded] = [0, 1].map((least) => new Set(unitsWith(least).flatMap((unit) => unit.cells)));
  const touched = new Set(stars.flatMap((star) => neighbours(board, star)));
  const conflicting = stars.filter((star) => touched.has(star) || crowded.has(star));
  const isOpen = (cell) => marks[cell] === EMPTY && board.regions[cell] >= 0;
  return {
    stars,
    conflicting,
    touching: stars.filter((star) => touched.has(star)),
    overfull: unitsWith(1),
    ruledOut: cellsWhere(board, (cell) => isOpen(cell) && (touched.has(cell) || full.has(cell))),
    solved: surpluses.every((surplus) => !surplus) && !conflicting.length,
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
