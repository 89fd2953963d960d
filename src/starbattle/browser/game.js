// The rules and the history of a game. Cells are numbered in reading order. A state is one string:
// a mark for each cell, and then for each cell its three spots, which may hold a dot.

const EMPTY = ".", STAR = "*", NOTE = "x", DOT = "o";
const SPOTS = [[0, 1], [1, 0], [1, 1]]; // Towards the right edge, the lower edge, and their corner.
const BLANK_STEP = { stars: [], empty: [], wrong: [], units: [], covering: [], cells: [], tiles: [], chain: [] };
const MOST_MOVES = 2000;

function cellsWhere(board, test) {
  const cells = [];
  for (let cell = 0; cell < board.regions.length; cell++) if (test(cell)) cells.push(cell);
  return cells;
}

const placeOf = (board, cell) => [Math.floor(cell / board.width), cell % board.width];
const numberOf = (board, [row, column]) => row * board.width + column;
const sidesOf = (board) => [board.height, board.width];
const withMark = (state, at, mark) => state.slice(0, at) + mark + state.slice(at + 1);

const marksOf = (state) => state.slice(0, state.length / 4);
const dotsOf = (state) => [...state.slice(state.length / 4).matchAll(DOT)].map((match) => match.index);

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

function neighbours(board, cell) {
  const { height, width, joins, moves } = board, [row, column] = placeOf(board, cell), cells = [];
  for (const [down, across] of moves) {
    const to = joins[0] ? (row + down + height) % height : row + down, along = joins[1] ? (column + across + width) % width : column + across;
    if (to >= 0 && to < height && along >= 0 && along < width) cells.push(to * width + along);
  }
  return cells;
}

let lastJudged = {};

// Work out what the stars imply: their conflicts, the cells that they rule out, and whether every unit is
// filled as it should be.
function judge(board, marks) {
  if (lastJudged.board === board && lastJudged.marks === marks) return lastJudged;
  const stars = cellsWhere(board, (cell) => marks[cell] === STAR);
  const surpluses = board.units.map((unit) => unit.cells.reduce((held, cell) => held + (marks[cell] === STAR), -unit.stars));
  const unitsWith = (least) => board.units.filter((_, at) => surpluses[at] >= least);
  const flagged = (groups) => {
    const flags = new Uint8Array(board.regions.length);
    for (const cells of groups) for (const cell of cells) flags[cell] = 1;
    return flags;
  };
  const [full, crowded] = [0, 1].map((least) => flagged(unitsWith(least).map((unit) => unit.cells)));
  const touched = flagged(stars.map((star) => neighbours(board, star)));
  const conflicting = stars.filter((star) => touched[star] || crowded[star]);
  const isOpen = (cell) => marks[cell] === EMPTY && board.regions[cell] >= 0;
  return (lastJudged = {
    board,
    marks,
    stars,
    conflicting,
    touching: stars.filter((star) => touched[star]),
    overfull: unitsWith(1),
    ruledOut: cellsWhere(board, (cell) => isOpen(cell) && (touched[cell] || full[cell])),
    filled: surpluses.every((surplus) => !surplus) && !conflicting.length,
  });
}

// Undo and redo. A move is kept as the signs that it replaced, each with its place, so that it is small to
// store.
class History {
  constructor(past = [], future = []) {
    Object.assign(this, { past, future });
  }

  // Remember a change as a move. With `joins`, it becomes part of the last move.
  record(before, after, joins) {
    const move = [];
    for (let at = 0; at < before.length; at++) if (before[at] !== after[at]) move.push([at, before[at]]);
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
