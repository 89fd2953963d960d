// What a mouse, a pen or a finger means: a tap, a drag, or nothing. A finger drags only after it
// has been held still, so that swipes and pinches are left to the browser.

const HOLD_MILLISECONDS = 400;
const SLIP = { touch: 10, pen: 8, mouse: 6 }; // The pixels that a tap may move.

class Pointer {
  press = null;

  // `on` has tap(point, event), start(cell) and enter(cell). Points are [row, column], with fractions,
  // on any of the boards that `board().offsets` lists.
  constructor(surface, board, on) {
    Object.assign(this, { surface, board, on });
    surface.onpointerdown = (event) => this.down(event);
    surface.onpointermove = (event) => this.move(event);
    surface.onpointerup = (event) => this.up(event);
    surface.onpointercancel = () => this.end();
    surface.oncontextmenu = (event) => void (this.press?.isTouch && event.preventDefault());
    surface.addEventListener("touchmove", (event) => this.press?.isDrag && event.cancelable && event.preventDefault(), { passive: false });
  }

  pointAt({ x, y }) {
    const point = new DOMPoint(x, y).matrixTransform(this.surface.firstChild.getScreenCTM().inverse());
    const isInside = (place) => place.every((line, axis) => line >= 0 && line < sidesOf(this.board())[axis]);
    return this.board().offsets.map(([across, down]) => [point.y - down, point.x - across]).find(isInside) ?? null;
  }

  cellAt(event) {
    const point = this.pointAt(event);
    return point && numberOf(this.board(), point.map(Math.floor));
  }

  // Whether the pointer is on the visible board. A cell may be hidden under a ruler or a scroll bar, or lie
  // outside the frame of a zoomed board.
  isOnBoard = (element) => element?.closest("svg, .sb-rulers") === this.surface.firstChild;
  isSeen = ({ x, y }) => this.isOnBoard(this.surface.getRootNode().elementFromPoint(x, y));

  down(event) {
    this.end();
    const point = this.pointAt(event);
    if (!point || !this.isOnBoard(event.target) || event.button !== 0 || !event.isPrimary) return;
    this.surface.setPointerCapture(event.pointerId);
    this.press = { point, cell: this.cellAt(event), x: event.x, y: event.y, isTouch: event.pointerType === "touch", isDrag: false };
    if (this.press.isTouch) this.timer = setTimeout(() => this.begin(), HOLD_MILLISECONDS);
  }

  begin() {
    this.press.isDrag = true;
    this.on.start(this.press.cell);
  }

  // A fast pointer skips cells, so the way from its last position is walked in small steps.
  move({ x, y, pointerType }) {
    const press = this.press, way = press && Math.hypot(x - press.x, y - press.y);
    if (!press || (!press.isDrag && way <= (SLIP[pointerType] ?? SLIP.mouse))) return;
    if (press.isTouch && !press.isDrag) return this.end();
    const steps = Math.ceil(way / 3);
    for (let step = 1; step <= steps; step++) {
      const at = { x: press.x + ((x - press.x) * step) / steps, y: press.y + ((y - press.y) * step) / steps }, cell = this.cellAt(at);
      if (cell === null || cell === press.cell || !this.isSeen(at) || !(press.isDrag || this.isWellOutside({ x, y }))) continue;
      if (!press.isDrag) this.begin();
      this.on.enter((press.cell = cell));
    }
    if (press.isDrag) Object.assign(press, { x, y });
  }

  // Whether the pointer has clearly left the pressed cell. A click may slip a little over its edge.
  isWellOutside(pointer) {
    const [row, column] = this.pointAt(pointer) ?? [], [top, left] = this.press.point.map(Math.floor);
    return !(Math.max(top - row, row - top - 1, left - column, column - left - 1) < 0.25);
  }

  up(event) {
    if (this.press && !this.press.isDrag) this.on.tap(this.press.point, event);
    this.end();
  }

  end() {
    clearTimeout(this.timer);
    this.press = null;
  }
}
