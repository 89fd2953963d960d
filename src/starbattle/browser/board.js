// The playable board. Its `host` keeps the marks and answers requests for hints:
// changed(marks) and hint(marks, ruledOut). It may also have options(auto, edit) and, if regions
// can be edited, paint(cell, like) and travel(back).

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MARK_KEYS = { s: STAR, "*": STAR, x: NOTE, Backspace: EMPTY, Delete: EMPTY };

const FRAME = `
  <div class="sb-tools">
    <button data-do="undo">Undo</button><button data-do="redo">Redo</button>
    <button data-do="reset">Reset</button><button data-do="ask">Hint</button>
    <button data-do="apply" hidden>Apply hint</button>
    <label><input type="checkbox" data-set="auto"> Automatic X</label>
    <label hidden><input type="checkbox" data-set="edit"> Edit regions</label>
  </div>
  <div class="sb-board" tabindex="0" role="application" data-lm-suppress-shortcuts="true"></div>
  <p class="sb-status" role="status"></p>
  <p class="sb-help"></p>`;
const PLAY_HELP = "Click: star, X, empty. Drag: X notes. Keys: arrows, Space, S, X, Delete, H for a hint, Z and Y to undo and redo.";
const EDIT_HELP = "Drag from a region over the cells that should join it, or hold Shift with the arrow keys.";

class BoardView {
  history = new History();
  cursor = 0;
  step = null;
  verdict = null;
  drag = null;

  constructor(root, host, board, marks) {
    Object.assign(this, { root, host });
    root.classList.add("starbattle");
    root.innerHTML = FRAME;
    this.surface = this.find(".sb-board");
    this.find("[data-set=edit]").parentNode.hidden = !host.paint;
    for (const button of root.querySelectorAll("[data-do]")) button.onclick = () => this[button.dataset.do]();
    for (const box of root.querySelectorAll("[data-set]")) box.onchange = () => this.switched();
    this.surface.onpointerdown = (event) => this.press(event);
    this.surface.onpointermove = (event) => this.move(event);
    this.surface.onpointerup = () => this.release();
    this.surface.onpointercancel = () => (this.drag = null);
    this.surface.onkeydown = (event) => this.key(event);
    this.load(board, marks);
  }

  find = (selector) => this.root.querySelector(selector);
  isOn = (option) => this.find(`[data-set=${option}]`).checked;

  switched() {
    this.step = null;
    this.host.options?.(this.isOn("auto"), this.isOn("edit"));
    this.draw();
  }

  load(board, marks) {
    if (board.size !== this.board?.size || !this.isOn("edit")) this.history = new History();
    Object.assign(this, { board, marks, step: null, cursor: Math.min(this.cursor, marks.length - 1) });
    this.surface.innerHTML = board.svg;
    this.svg = this.surface.firstChild;
    this.svg.insertAdjacentHTML("beforeend", '<g class="sb-tints"></g><g class="sb-signs"></g>');
    this.draw();
  }

  // Moves

  set(marks, { remember = true, tell = true } = {}) {
    if (marks === undefined || marks === this.marks) return;
    if (remember) this.history.record(this.marks);
    Object.assign(this, { marks, step: null });
    if (tell) this.host.changed(marks);
    this.draw();
  }

  put(cell, mark, options) {
    if (this.board.regions[cell] >= 0) this.set(withMark(this.marks, cell, mark), options);
  }

  undo() {
    if (this.isOn("edit")) this.host.travel(true);
    else this.set(this.history.travel(this.marks, true), { remember: false });
  }

  redo() {
    if (this.isOn("edit")) this.host.travel(false);
    else this.set(this.history.travel(this.marks, false), { remember: false });
  }

  reset() {
    this.set(EMPTY.repeat(this.marks.length));
  }

  ask() {
    this.show({ text: "Thinking..." });
    this.host.hint(this.marks, this.isOn("auto") ? judge(this.board, this.marks).ruledOut : []);
  }

  show(step) {
    this.step = { stars: [], empty: [], wrong: [], units: [], covering: [], cells: [], tiles: [], chain: [], ...step };
    this.draw();
  }

  apply() {
    let marks = this.marks;
    for (const [places, mark] of [[this.step.wrong, EMPTY], [this.step.stars, STAR], [this.step.empty, NOTE]]) {
      for (const place of places) marks = withMark(marks, numberOf(this.board, place), mark);
    }
    this.set(marks);
    this.surface.focus();
  }

  // Pointer and keyboard

  cellAt({ x, y }) {
    const point = new DOMPoint(x, y).matrixTransform(this.svg.getScreenCTM().inverse());
    const place = [Math.floor(point.y), Math.floor(point.x)];
    return place.every((line) => line >= 0 && line < this.board.size) ? numberOf(this.board, place) : null;
  }

  press(event) {
    const cell = this.cellAt(event);
    if (cell === null || event.button !== 0) return;
    this.surface.setPointerCapture(event.pointerId);
    this.cursor = cell;
    const [from, to] = this.marks[cell] === NOTE ? [NOTE, EMPTY] : [EMPTY, NOTE];
    this.drag = { start: cell, last: cell, x: event.x, y: event.y, from, to, moved: false, before: this.marks };
  }

  // A fast pointer skips cells, so the way from its last position is walked in small steps.
  move({ x, y }) {
    const drag = this.drag;
    if (!drag) return;
    const steps = Math.ceil(Math.hypot(x - drag.x, y - drag.y) / 3);
    for (let step = 1; step <= steps; step++) {
      const cell = this.cellAt({ x: drag.x + ((x - drag.x) * step) / steps, y: drag.y + ((y - drag.y) * step) / steps });
      if (cell !== null && cell !== drag.last) this.dragOver(cell);
    }
    Object.assign(drag, { x, y });
  }

  dragOver(cell) {
    const drag = this.drag;
    if (this.isOn("edit")) {
      this.host.paint(cell, drag.start);
    } else {
      for (const painted of [drag.start, cell]) {
        if (this.marks[painted] === drag.from) this.put(painted, drag.to, { remember: this.marks === drag.before });
      }
    }
    Object.assign(drag, { last: cell, moved: true });
  }

  release() {
    const drag = this.drag;
    this.drag = null;
    if (drag && !drag.moved && !this.isOn("edit")) this.put(drag.start, NEXT[this.marks[drag.start]]);
  }

  key(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key, cell = this.cursor;
    if (key === "z" || key === "y") this[key === "z" && !event.shiftKey ? "undo" : "redo"]();
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (key in ARROWS) this.walk(ARROWS[key], event.shiftKey);
    else if (this.isOn("edit")) return;
    else if (key === " " || key === "Enter") this.put(cell, NEXT[this.marks[cell]]);
    else if (key in MARK_KEYS) this.put(cell, MARK_KEYS[key]);
    else if (key === "h") this.ask();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  walk(steps, paints) {
    const from = this.cursor, within = (line) => Math.max(0, Math.min(this.board.size - 1, line));
    this.cursor = numberOf(this.board, placeOf(this.board, from).map((line, axis) => within(line + steps[axis])));
    if (paints && this.isOn("edit")) this.host.paint(this.cursor, from);
    this.draw();
  }

  // Drawing

  stamps(layers) {
    const stamp = (glyph, cell) => {
      const [row, column] = Array.isArray(cell) ? cell : placeOf(this.board, cell);
      const shape = this.board.glyphs[glyph] ?? '<rect x=".1" y=".1" width=".8" height=".8"/>';
      return `<g class="sb-${glyph}" transform="translate(${column} ${row})">${shape}</g>`;
    };
    return Object.entries(layers).flatMap(([glyph, cells]) => (cells ?? []).map((cell) => stamp(glyph, cell))).join("");
  }

  // A box inside each of a step's tiles, and a line within the edge of each unit that covers.
  outlines({ tiles, covering }) {
    const path = (kind, moves) => `<path class="sb-${kind}" d="${moves}" fill="none" stroke="${this.board.inks[kind]}" stroke-width=".05"/>`;
    const boxes = tiles.map((tile) => {
      const [rows, columns] = [0, 1].map((axis) => tile.map((place) => place[axis]));
      const [top, left] = [Math.min(...rows), Math.min(...columns)], gap = 0.17 + 0.07 * ((top + left) % 2);
      return path("tile", `M${left + gap},${top + gap}H${Math.max(...columns) + 1 - gap}V${Math.max(...rows) + 1 - gap}H${left + gap}Z`);
    });
    const edges = ["row", "column", "region"].map((kind) => {
      const places = cellsIn(this.board, covering.filter((unit) => unit.kind === kind)).map((cell) => placeOf(this.board, cell)), inside = new Set(places.map(String));
      const sides = places.flatMap(([row, column]) => Object.values(ARROWS)
        .filter(([down, across]) => !inside.has(String([row + down, column + across])))
        .map(([down, across]) => (down ? `M${column},${row + 0.5 + 0.41 * down}h1` : `M${column + 0.5 + 0.41 * across},${row}v1`)));
      return path("cover", sides.join(""));
    });
    return [...edges, ...boxes].join("");
  }

  draw() {
    const { board, marks, step } = this, state = judge(board, marks), editing = this.isOn("edit");
    const isSearch = step?.level > 4 && !step.cells.length;
    const [one, other] = (editing && this.verdict?.solutions) || [];
    this.find(".sb-tints").innerHTML = this.stamps(editing ? { evidence: this.verdict?.difference } : {
      trouble: state.crowded,
      need: cellsIn(board, isSearch ? [] : step?.units ?? []),
      context: cellsIn(board, step?.covering ?? []),
      evidence: step?.cells,
    });
    this.find(".sb-signs").innerHTML = this.stamps(editing ? { supposedStar: other, star: one, cursor: [this.cursor] } : {
      autoNote: this.isOn("auto") ? state.ruledOut : [],
      note: cellsWhere(board, (cell) => marks[cell] === NOTE),
      star: state.stars,
      guiltyStar: state.guilty,
      supposedStar: step?.chain.flatMap((link) => link.stars),
      supposedNote: step?.chain.flatMap((link) => link.empty),
      newStar: step?.stars,
      newNote: step?.empty,
      ring: [...state.guilty, ...(step?.wrong ?? [])],
      cursor: [this.cursor],
    });
    // The regions' colours are the first paths. They fade, so that a hint's tints stand out.
    for (const fill of [...this.svg.querySelectorAll(":scope > path")].slice(0, board.fills)) {
      fill.style.fillOpacity = step?.units.length && !editing ? 0.25 : 1;
    }
    if (step && !editing) this.find(".sb-signs").insertAdjacentHTML("afterbegin", this.outlines(step));
    this.describe(state, editing);
  }

  describe(state, editing) {
    const { board, step, cursor } = this, [row, column] = placeOf(board, cursor);
    const progress = `${state.stars.length} of ${board.size * board.stars} stars.`;
    const status = state.solved ? "Solved!" : state.guilty.length ? `${progress} The ringed stars break a rule.` : progress;
    const mark = { [STAR]: "star", [NOTE]: "X", [EMPTY]: "empty" }[this.marks[cursor]];
    this.root.classList.toggle("sb-solved", state.solved && !editing);
    const said = editing ? this.verdict?.text ?? "Checking..." : step?.text ?? status;
    const line = this.find(".sb-status");
    if (line.textContent !== said) Object.assign(line, { textContent: said, scrollTop: 0 });
    this.find(".sb-help").textContent = editing ? EDIT_HELP : `${board.rules}\n${PLAY_HELP}`;
    this.surface.ariaLabel = `Row ${row + 1}, column ${column + 1}, region ${board.names[board.regions[cursor]] ?? "none"}: ${mark}`;
    this.find("[data-do=apply]").hidden = !step || !(step.stars.length + step.empty.length + step.wrong.length);
    this.find("[data-do=undo]").disabled = !editing && !this.history.past.length;
    this.find("[data-do=redo]").disabled = !editing && !this.history.future.length;
    this.find("[data-do=reset]").disabled = this.find("[data-do=ask]").disabled = editing;
  }
}
