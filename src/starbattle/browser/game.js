// The rules and the history of a game. Cells are numbered in reading order; marks are one string.

const EMPTY = ".", STAR = "*", NOTE = "x";
const NEXT = { [EMPTY]: STAR, [STAR]: NOTE, [NOTE]: EMPTY };

const cellsWhere = (board, test) => board.regions.map((_, cell) => cell).filter(test);
const placeOf = (board, cell) => [Math.floor(cell / board.size), cell % board.size];
const numberOf = (board, [row, column]) => row * board.size + column;
const withMark = (marks, cell, mark) => marks.slice(0, cell) + mark + marks.slice(cell + 1);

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

// What the stars imply: conflicts, the X notes that need no thought, and whether that is all.
function judge(board, marks) {
  const stars = cellsWhere(board, (cell) => marks[cell] === STAR), held = new Map();
  for (const unit of stars.flatMap((star) => unitsOf(board, star))) {
    held.set(unit, (held.get(unit) ?? 0) + 1);
  }
  const fullest = (cell) => Math.max(...unitsOf(board, cell).map((unit) => held.get(unit) ?? 0));
  const touched = new Set(stars.flatMap((star) => neighbours(board, star)));
  const guilty = stars.filter((star) => touched.has(star) || fullest(star) > board.stars);
  const isOpen = (cell) => marks[cell] === EMPTY && board.regions[cell] >= 0;
  return {
    stars,
    guilty,
    crowded: cellsWhere(board, (cell) => board.regions[cell] >= 0 && fullest(cell) > board.stars),
    ruledOut: cellsWhere(board, (cell) => isOpen(cell) && (touched.has(cell) || fullest(cell) >= board.stars)),
    solved: stars.length === board.size * board.stars && !guilty.length,
  };
}

class History {
  past = [];
  future = [];

  record(state) {
    this.past.push(state);
    this.future = [];
  }

  // Step back or forward from `state`. Returns undefined if there is nowhere to go.
  travel(state, back) {
    const [from, to] = back ? [this.past, this.future] : [this.future, this.past];
    if (from.length) to.push(state);
    return from.pop();
  }
}
