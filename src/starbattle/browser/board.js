// The playable board. Its `host` keeps the game and answers requests for hints, through the methods
// changed(view), options(auto, edit) and hint(marks, ruledOut). Under a rule of the author's own, solves(stars)
// says whether a filled board keeps it, or gives undefined if the host does not know. A host that can edit regions also has
// edit(request), and one that has a clock says so in `hasClock`. A host that may remove the board has an abort `signal`, which fires when it does.

const FRAME = `
  <div class="sb-tools">
    <button data-do="undo">Undo</button><button data-do="redo">Redo</button>
    <button data-do="reset" class="sb-play">Reset</button><button data-do="ask" class="sb-play">Hint</button>
    <button data-do="apply" class="sb-play">Apply hint</button>
    <button data-do="complete" class="sb-edit">Complete the rest</button>
    <button data-do="shrink" class="sb-zoom" aria-label="Zoom out">&minus;</button>
    <button data-do="enlarge" class="sb-zoom" aria-label="Zoom in">+</button>
    <label class="sb-play"><input type="checkbox" data-set="dots"> Dots</label>
    <label class="sb-play"><input type="checkbox" data-set="xFirst"> X first</label>
    <label class="sb-play"><input type="checkbox" data-set="auto"> Automatic X</label>
    <label><input type="checkbox" data-set="edit"> Edit regions</label>
    <label><input type="checkbox" data-set="clock" checked> Clock <span class="sb-clock" role="timer"></span></label>
  </div>
  <div class="sb-main">
    <div class="sb-board" tabindex="0" role="application"></div>
    <div class="sb-side">
      <p class="sb-status" role="status"></p>
      <p class="sb-warning sb-edit" role="status"></p>
      <p class="sb-notice" role="alert"></p>
      <div aria-live="polite">
        <div class="sb-hint" hidden><button data-do="close" aria-label="Close hint">Close</button><p></p></div>
      </div>
      <div class="sb-help sb-play">
        <p class="sb-rules"></p>
        <p>In a hint, r2c5 is row 2, column 5, and an open cell has no mark yet. A tile, drawn as a box with a letter, is a few cells that all touch. Orange marks follow from a supposed star: each star rules out its neighbours, and the rest of what it fills. Their numbers are those of the steps, and a disc is where the last step fails. Press a step's picture to see it on the board.</p>
        <p class="sb-mouse">Click: <span class="sb-order"></span>. Drag: X notes. Shift-click an edge or a corner: a dot, for one star among its cells.</p>
        <p class="sb-mouse">Keys: arrows, Space, S, X and Delete. R, B and C put a dot right, below and on that corner. H gives a hint, A applies it and Esc closes it. Z and Y undo and redo.</p>
        <p class="sb-touch">Tap: <span class="sb-order"></span>. Hold, then drag: X notes. With Dots on, tap an edge or a corner, for one star among its cells.</p>
      </div>
      <div class="sb-help sb-edit">
        <p class="sb-mouse">Drag from a region over the cells that should join it, or hold Shift with the arrow keys. Click a region, or press Space or L, to lock it.</p>
        <p class="sb-touch">Hold a region, then drag over the cells that should join it. Tap a region to lock it.</p>
        <p class="sb-twins">Only the first board is edited. Each other board is fixed, and counts in the verdict.</p>
        <p>Complete the rest makes a unique puzzle round the locked regions.</p>
      </div>
    </div>
  </div>`;

const KEYS = {
  ArrowUp: (view, event) => view.walk([-1, 0], event.shiftKey),
  ArrowDown: (view, event) => view.walk([1, 0], event.shiftKey),
  ArrowLeft: (view, event) => view.walk([0, -1], event.shiftKey),
  ArrowRight: (view, event) => view.walk([0, 1], event.shiftKey),
  z: (view, event) => view.travel(!event.shiftKey),
  y: (view) => view.redo(),
  "+": (view) => view.enlarge(),
  "-": (view) => view.shrink(),
};
const PLAYING_KEYS = {
  ...KEYS,
  " ": (view) => view.cycle(),
  Enter: (view) => view.cycle(),
  s: (view) => view.put(view.cursor, STAR),
  "*": (view) => view.put(view.cursor, STAR),
  x: (view) => view.put(view.cursor, NOTE),
  Backspace: (view) => view.put(view.cursor, EMPTY),
  Delete: (view) => view.put(view.cursor, EMPTY),
  r: (view) => view.dot(view.cursor, 0),
  b: (view) => view.dot(view.cursor, 1),
  c: (view) => view.dot(view.cursor, 2),
  h: (view) => view.ask(),
  a: (view) => view.apply(),
  Escape: (view) => view.close(),
};
const lock = (view) => view.host.edit({ do: "lock", cell: view.cursor });
const EDITING_KEYS = { ...KEYS, l: lock, " ": lock, Enter: lock };
const DECIDED = ".sb-mistake, .sb-newStar, .sb-newNote, .sb-assumed", HINTED = `${DECIDED}, .sb-evidence, .sb-supposedStar`;
const NARROW = "(max-width: 40em) and (orientation: portrait)", LEAST_WORDS = 100; // In pixels: about five lines.

class BoardView {
  history = new History();
  cursor = 0;
  step = null;
  link = 0;
  isHintWanted = false; // An answer may come after its question has been closed.
  verdict = {};
  narrow = matchMedia(NARROW);

  constructor(root, host, board, state) {
    Object.assign(this, { root, host });
    Object.assign(root, { innerHTML: FRAME, tabIndex: -1, onkeydown: (event) => this.key(event) });
    root.classList.add("starbattle");
    this.surface = this.find(".sb-board");
    this.option("edit").parentNode.hidden = !host.edit;
    this.option("clock").parentNode.hidden = !host.hasClock;
    for (const button of root.querySelectorAll("[data-do]")) button.onclick = () => this[button.dataset.do]();
    for (const box of root.querySelectorAll("[data-set]")) box.onchange = () => this.switched();
    this.find(".sb-tools").addEventListener("click", (event) => event.detail && setTimeout(() => this.focus()));
    this.surface.addEventListener("pointerdown", this.focus);
    // Only the first board's regions are edited.
    new Pointer(this.surface, () => (this.isOn("edit") ? { ...this.board, offsets: [[0, 0]] } : this.board), this);
    this.rulers = new Rulers(this.surface, () => this.board, host.signal);
    this.zoom = new Zoom(root, this.surface, () => this.rulers.draw());
    this.narrow.addEventListener("change", () => this.load(this.given, this.state), { signal: host.signal });
    this.load(board, state);
  }

  find = (selector) => this.root.querySelector(selector);
  option = (name) => this.find(`[data-set=${name}]`);
  isOn = (name) => this.option(name).checked;
  focus = () => this.surface.focus({ preventScroll: true });
  notify = (text) => (this.find(".sb-notice").textContent = text);

  switched() {
    this.host.options(this.isOn("auto"), this.isOn("edit"));
    this.draw();
  }

  // On a narrow screen, twins stand one below the other.
  load(given, state) {
    const board = { ...given, ...given.layouts.at(this.narrow.matches ? -1 : 0) }, isResized = this.board && String(sidesOf(board)) !== String(sidesOf(this.board));
    Object.assign(this, { given, board, state, step: null, cursor: Math.min(this.cursor, board.regions.length - 1) });
    const { scrollLeft, scrollTop } = this.surface;
    this.surface.innerHTML = board.svg;
    this.svg = this.surface.firstChild;
    this.svg.insertAdjacentHTML("beforeend", '<g class="sb-tints"></g><g class="sb-marks"></g><g class="sb-signs"></g><g class="sb-rulers"></g>');
    this.find(".sb-marks").innerHTML = "<g></g>".repeat(board.height);
    this.root.style.setProperty("--sb-width", `${this.svg.getAttribute("width")}px`);
    this.root.style.setProperty("--sb-ratio", this.svg.viewBox.baseVal.width / this.svg.viewBox.baseVal.height);
    this.root.classList.toggle("sb-small", board.offsets.length === 1 && Math.max(...sidesOf(board)) <= 10);
    this.find(".sb-twins").hidden = board.offsets.length === 1;
    this.find(".sb-rules").textContent = board.rules;
    this.surface.scrollTo(scrollLeft, scrollTop);
    this.zoom.to(isResized || this.root.classList.contains("sb-small") ? 1 : this.zoom.factor);
    this.draw();
  }

  // Moves

  set(state, joins = false) {
    if (state === this.state) return;
    this.history.record(this.state, state, joins);
    this.become(state);
    this.host.changed(this);
  }

  become(state) {
    this.state = state;
    const { step } = this, rest = this.rest();
    if (step && (!this.isAsking(rest) || this.isSolved() || this.isOutdated())) this.step = null;
    this.draw();
    if (this.step && rest.wrong.length < step.wrong.length) this.ask(); // Its words name mistakes that are mended.
  }

  put(cell, mark, joins) {
    if (this.board.regions[cell] >= 0) this.set(withMark(this.state, cell, mark), joins);
  }

  cycle() {
    const order = this.isOn("xFirst") ? [EMPTY, NOTE, STAR] : [EMPTY, STAR, NOTE];
    this.put(this.cursor, order[(order.indexOf(this.state[this.cursor]) + 1) % 3]);
  }

  dot(cell, spot) {
    const at = this.board.regions.length + 3 * cell + spot;
    const isInside = placeOf(this.board, cell).every((line, axis) => this.board.joins[axis] || line + SPOTS[spot][axis] < sidesOf(this.board)[axis]);
    if (isInside) this.set(withMark(this.state, at, this.state[at] === DOT ? EMPTY : DOT));
  }

  travel(back) {
    if (this.isOn("edit")) return this.host.edit({ do: "travel", back });
    this.step = null;
    this.become(this.history.travel(this.state, back));
    this.host.changed(this);
  }

  undo = () => this.travel(true);
  redo = () => this.travel(false);
  complete = () => this.host.edit({ do: "complete" });

  reset() {
    this.close();
    this.host.restart?.();
    this.set(EMPTY.repeat(this.state.length));
  }

  // Hints

  ruledOut = () => (this.isOn("auto") ? judge(this.board, this.state).ruledOut : []);
  keepsOwnRule = (stars) => !this.board.ownRule || this.host.solves(stars);

  isSolved() {
    const { filled, stars } = judge(this.board, this.state);
    return filled && this.keepsOwnRule(stars) === true;
  }

  ask() {
    if (this.isSolved()) return;
    this.isHintWanted = true;
    this.show({ text: "Thinking..." });
    this.host.hint(marksOf(this.state), this.ruledOut());
  }

  close() {
    this.isHintWanted = false;
    this.show(null);
  }

  show(step) {
    this.step = step && { ...BLANK_STEP, ...step, state: this.state, ruledOut: this.ruledOut() };
    this.showLink(0);
    // Where the words are below the screen, bring in as much of them as leaves the board in view.
    const words = this.find(".sb-hint");
    if (words.getBoundingClientRect().top > innerHeight - LEAST_WORDS) for (const part of [words, this.surface]) part.scrollIntoView({ block: "nearest" });
  }

  // Draw one link of a what-if on the board. With 0, or the same link again, the whole hint is drawn.
  showLink(number) {
    this.link = number === this.link ? 0 : number;
    this.draw();
    this.root.querySelectorAll(".sb-link").forEach((button, at) => (button.ariaPressed = at + 1 === this.link));
    this.zoom.fit(HINTED);
    this.zoom.reveal(HINTED);
  }

  // Whether a mark that the hint rests on has changed since it was given. Its own cells may change as they will.
  isOutdated() {
    const { board, state, step } = this, numbers = (places) => places.map((place) => numberOf(board, place));
    if (step.wrong.length) return false;
    const own = new Set(numbers([...step.stars, ...step.empty])), ruledOut = new Set(this.ruledOut());
    const reopened = new Set(step.ruledOut.filter((cell) => !ruledOut.has(cell)));
    const grounds = [...numbers(step.cells), ...board.offsets.flatMap((_, at) => cellsIn(board, step.units, at))];
    return grounds.some((cell) => !own.has(cell) && (state[cell] !== step.state[cell] || reopened.has(cell)));
  }

  // The current hint, reduced to the marks that are still to be made. The hint stays open while any remain.
  rest() {
    if (!this.step) return null;
    const { board, state, step } = this, ruledOut = new Set(this.ruledOut());
    const where = (places, test) => places.filter((place) => test(numberOf(board, place)));
    return {
      ...step,
      stars: where(step.stars, (cell) => state[cell] !== STAR),
      empty: where(step.empty, (cell) => state[cell] !== NOTE && !ruledOut.has(cell)),
      wrong: where(step.wrong, (cell) => state[cell] === step.state[cell]),
    };
  }

  isAsking(step = this.rest()) {
    return Boolean(step && step.stars.length + step.empty.length + step.wrong.length);
  }

  apply() {
    const { wrong = [], stars = [], empty = [] } = this.rest() ?? {};
    let state = this.state;
    for (const [places, mark] of [[wrong, EMPTY], [stars, STAR], [empty, NOTE]]) {
      for (const place of places) state = withMark(state, numberOf(this.board, place), mark);
    }
    this.set(state);
  }

  // The pointer

  tap(point, event) {
    this.cursor = numberOf(this.board, point.map(Math.floor));
    if (this.isOn("edit")) this.host.edit({ do: "lock", cell: this.cursor });
    else if (this.isOn("dots") || event.shiftKey) this.dotNear(point);
    else this.cycle();
    this.draw();
  }

  dotNear(point) {
    const sides = sidesOf(this.board), inner = (line, axis) => Math.max(1, Math.min(sides[axis] - 1, line));
    const lines = point.map((at, axis) => (this.board.joins[axis] ? Math.round(at) : inner(Math.round(at), axis)));
    const gaps = point.map((at, axis) => Math.abs(at - lines[axis]));
    const spot = Math.max(...gaps) < 0.27 ? 2 : Number(gaps[0] < gaps[1]), before = (axis) => (lines[axis] + sides[axis] - 1) % sides[axis];
    this.dot(numberOf(this.board, point.map((at, axis) => (SPOTS[spot][axis] ? before(axis) : Math.floor(at)))), spot);
  }

  start(cell) {
    const [from, to] = this.state[cell] === NOTE ? [NOTE, EMPTY] : [EMPTY, NOTE];
    this.cursor = cell;
    this.stroke = { from, to, before: this.state, isBegun: false };
    this.enter(cell);
  }

  enter(cell) {
    const { from, to, before, isBegun } = this.stroke;
    if (this.isOn("edit")) this.host.edit({ do: "paint", cell, like: this.cursor, joins: isBegun });
    else if (this.state[cell] === from) this.put(cell, to, this.state !== before);
    this.stroke.isBegun = true;
  }

  // The keyboard

  // Whether the board handles this key. Other combinations belong to the browser or the notebook.
  wants({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return !altKey && /^[zy]$/i.test(key);
    return !(key === "Enter" && shiftKey);
  }

  key(event) {
    if (!this.wants(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = (this.isOn("edit") ? EDITING_KEYS : PLAYING_KEYS)[key];
    if (!action || ([" ", "Enter"].includes(key) && event.target.matches("button, input"))) return;
    event.preventDefault();
    action(this, event);
  }

  walk(steps, paints) {
    const from = this.cursor, within = (line, axis) => Math.max(0, Math.min(sidesOf(this.board)[axis] - 1, line));
    this.cursor = numberOf(this.board, moved(this.board, placeOf(this.board, from), steps).map(within));
    if (paints && this.isOn("edit")) this.host.edit({ do: "paint", cell: this.cursor, like: from, joins: false });
    this.focus();
    this.draw();
    this.zoom.reveal(".sb-cursor");
    this.find(".sb-cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // What is seen

  enlarge = () => this.zoom.canEnlarge() && this.zoomBy(ZOOM_STEP);
  shrink = () => this.zoomBy(1 / ZOOM_STEP);

  // Keep the hint in view, and above all its marks; or else the cursor, if that is in view now.
  zoomBy(growth) {
    const seesCursor = this.zoom.spans(".sb-cursor").every(([start, end, room]) => end > 0 && start < room);
    this.zoom.to(this.zoom.factor * growth);
    for (const signs of this.isAsking() ? [HINTED, DECIDED] : seesCursor && this.cursor ? [".sb-cursor"] : []) this.zoom.reveal(signs);
  }

  draw() {
    const focused = this.root.getRootNode().activeElement;
    const { board, state } = this, judged = judge(board, state), editing = this.isOn("edit"), step = editing ? null : this.rest();
    const [tints, signs] = editing ? editingLayers(board, this.verdict) : playingLayers(board, state, judged, ...(step && this.link ? linkAt(step, this.link) : [step]));
    const rows = this.find(".sb-marks").children;
    marksByRow(board, editing ? "" : state, editing ? { stars: [], ruledOut: [] } : judged, this.isOn("auto")).forEach((layers, row) => {
      const drawn = Object.values(layers).join(" ");
      if (rows[row].drawn !== drawn) Object.assign(rows[row], { drawn, innerHTML: onEach(board, () => joinedStamps(board, layers)) });
    });
    this.find(".sb-tints").innerHTML = tints;
    this.find(".sb-signs").innerHTML = signs + onEach(board, () => stamps(board, { cursor: [this.cursor] }));
    // The regions' colours are the first paths. They fade, so that a hint's tints stand out.
    for (const fill of [...this.svg.querySelectorAll(":scope > path")].slice(0, board.fills)) {
      fill.style.fillOpacity = step?.units.length || step?.wrong.length ? 0.25 : 1;
    }
    this.root.classList.toggle("sb-editing", editing);
    this.root.classList.toggle("sb-solved", this.isSolved() && !editing);
    this.describe(editing ? this.verdict.text ?? "Checking..." : this.progress(judged, step));
    this.write(".sb-warning", this.verdict.warning ?? "");
    this.find(".sb-hint").hidden = !step;
    if (this.told !== (step && this.step)) tell(this.find(".sb-hint p"), board, this.svg, (this.told = step && this.step), (number) => this.showLink(number));
    for (const words of this.root.querySelectorAll(".sb-order")) words.textContent = this.isOn("xFirst") ? "X, star, empty" : "star, X, empty";
    const { past, future } = this.history;
    const uses = { ask: !this.isSolved(), apply: this.isAsking(step), undo: editing || past.length, redo: editing || future.length };
    for (const [name, isUseful] of Object.entries(uses)) {
      this.find(`[data-do=${name}]`).ariaDisabled = !isUseful; // A disabled button would drop the focus.
    }
    // Hiding the focused button would drop the focus too, and the next key would go to the notebook.
    if (this.root.contains(focused) && !focused.getClientRects().length) this.focus();
  }

  progress(judged, step) {
    const { stars, filled } = judged, verdict = filled && this.keepsOwnRule(stars);
    if (filled && !verdict) {
      return `${verdict === false ? "The stars break this rule" : "The counts are right. This rule has not been checked"}: ${this.board.ownRule}`;
    }
    const count = this.board.total ? `${stars.length} of ${this.board.total} stars.` : `Stars placed: ${stars.length}.`;
    return filled ? "Solved!" : ringed(judged, step).length ? `${count} The ringed stars break a rule.` : count;
  }

  // Set a line's text only if it has changed: otherwise a screen reader would repeat it, and it would lose
  // its scroll position.
  write(selector, text) {
    const line = this.find(selector);
    if (line.textContent !== text) Object.assign(line, { textContent: text, scrollTop: 0 });
  }

  describe(text) {
    const { board, cursor } = this, [row, column] = placeOf(board, cursor);
    const mark = { [STAR]: "star", [NOTE]: "X", [EMPTY]: "empty" }[this.state[cursor]];
    this.write(".sb-status", text);
    this.surface.ariaLabel = `Row ${row + 1}, column ${column + 1}, region ${board.names[board.regions[cursor]] ?? "none"}: ${mark}`;
  }
}
