// The page: the game and its history live in the browser's storage, which all tabs share.

const page = JSON.parse(document.getElementById("puzzle").textContent);
const hints = new Hints(page);
const LIKINGS = "starbattle-likings", LIKED = ["xFirst", "clock"]; // These options hold for every puzzle.
let lastSeen = null;

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {} // `save` tells the player.
}

// The clock runs while the page is in sight and the puzzle is not solved.
const clock = {
  key: `${page.key}-seconds`,
  seconds: 0,
  set(seconds) {
    const whole = Math.floor((clock.seconds = seconds)), twoDigits = (number) => String(number % 60).padStart(2, 0), minutes = Math.floor(whole / 60);
    view.find(".sb-clock").textContent = `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes)}`}:${twoDigits(whole)}`;
    store(clock.key, seconds);
  },
  add(seconds) {
    const kept = stored(clock.key);
    clock.set((Number.isFinite(kept) && kept >= 0 ? kept : clock.seconds) + seconds);
  },
};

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

function options() {
  store(LIKINGS, Object.fromEntries(LIKED.map((name) => [name, view.isOn(name)])));
  save(view);
}

const hint = (marks, ruledOut) => view.show(hints.hint(marks, ruledOut));
const host = { changed: save, options, hint, solves, hasClock: true, restart: () => clock.set(0) };
const view = new BoardView(document.getElementById("game"), host, page.board, stateOf(page.marks, []));
for (const name of LIKED) view.option(name).checked = stored(LIKINGS)?.[name] ?? view.isOn(name);
// A tab that was asleep gets no storage event, so it also checks before each move.
for (const event of ["storage", "pageshow", "focus", "pointerdown", "keydown"]) addEventListener(event, catchUp, true);
// The page holds nothing but the board, so the board gets every key, wherever the focus is.
addEventListener("keydown", (event) => view.root.contains(event.target) || view.key(event));
setInterval(() => document.hidden || view.isSolved() || clock.add(1), 1000);
clock.add(0);
catchUp();
view.draw();
view.focus();
