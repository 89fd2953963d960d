// The page: the game and its history live in the browser's storage, which all tabs share.

const page = JSON.parse(document.getElementById("puzzle").textContent);
const hints = new Hints(page);
let lastSeen = null;

function save({ state, history, isOn, notify }) {
  const game = { marks: marksOf(state), dots: dotsOf(state), auto: isOn("auto") };
  for (const record of [{ ...game, ...history }, game]) {
    try {
      const text = JSON.stringify(record);
      localStorage.setItem(page.key, text);
      lastSeen = text;
      return notify("");
    } catch {} // Storage may be full, or switched off, and the game must go on.
  }
  notify("This browser cannot save the game, so keep the page open.");
}

// Return the game that another tab or an earlier visit has stored, if it changed since this tab last looked.
function news() {
  try {
    const text = localStorage.getItem(page.key);
    return text === lastSeen ? null : JSON.parse((lastSeen = text));
  } catch {
    return null;
  }
}

// Load the stored game if it is newer. The first release stored only `marks` and `auto`.
function catchUp() {
  const { marks = page.marks, dots, auto, past, future } = news() ?? { marks: null };
  if (!new RegExp(`^[.*x]{${page.marks.length}}$`).test(marks)) return;
  const isChange = (change) => Number.isInteger(change?.[0]) && view.state[change[0]] && [EMPTY, STAR, NOTE, DOT].includes(change[1]);
  const list = (items, test) => (Array.isArray(items) && items.every(test) ? items : []);
  const moves = (items) => list(items, (move) => list(move, isChange).length);
  view.history = new History(moves(past), moves(future));
  view.option("auto").checked = auto === true;
  view.step = null;
  view.become(stateOf(marks, list(dots, Number.isInteger)));
}

// The page cannot work a rule of the author's own out, but it holds the solutions unless they are many.
function solves(stars) {
  if (page.solutions) return page.solutions.some((solution) => String(solution) === String(stars));
  return page.verdict === "unsolvable" ? false : undefined;
}

const view = new BoardView(
  document.getElementById("game"),
  { changed: save, options: () => save(view), hint: (marks, ruledOut) => view.show(hints.hint(marks, ruledOut)), solves },
  page.board,
  stateOf(page.marks, []),
);
// A tab that was asleep gets no storage event, so it also checks before each move.
for (const event of ["storage", "pageshow", "focus", "pointerdown", "keydown"]) addEventListener(event, catchUp, true);
// The page holds nothing but the board, so the board gets every key, wherever the focus is.
addEventListener("keydown", (event) => view.root.contains(event.target) || view.key(event));
catchUp();
view.focus();
