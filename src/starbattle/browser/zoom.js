// Zooming a board within its frame, and scrolling what matters into view.

const ZOOM_STEP = 1.5, LARGEST_CELL = 56;

class Zoom {
  factor = 1;

  // `onChange` is called whenever the board has changed its size.
  constructor(root, surface, onChange) {
    Object.assign(this, { root, surface, onChange });
  }

  canEnlarge = () => this.surface.firstChild.getScreenCTM().a < LARGEST_CELL;

  // Zoom about the middle of the frame.
  to(factor) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.surface, growth = Math.max(1, factor) / this.factor;
    this.factor = factor < 1.01 ? 1 : factor;
    this.root.style.setProperty("--sb-zoom", this.factor);
    this.root.classList.toggle("sb-zoomed", this.factor > 1);
    this.surface.scrollTo(...[[scrollLeft, clientWidth], [scrollTop, clientHeight]].map(([at, room]) => (at + room / 2) * growth - room / 2));
    this.onChange();
  }

  // For each axis: where some signs start and end, measured from the edge of the frame, and the frame's length.
  // Of twins, only the first board counts.
  spans(selector) {
    const boxes = [...this.surface.querySelectorAll(`[data-board="0"] > :is(${selector})`)].map((sign) => sign.getBoundingClientRect());
    const frame = this.surface.getBoundingClientRect();
    return boxes.length ? [["left", "right", "clientWidth"], ["top", "bottom", "clientHeight"]].map(([start, end, room]) => [
      boxes.reduce((least, box) => Math.min(least, box[start]), Infinity) - frame[start],
      boxes.reduce((most, box) => Math.max(most, box[end]), -Infinity) - frame[start],
      this.surface[room],
    ]) : [];
  }

  // Zoom out, if need be, until some signs fit in the frame.
  fit(selector) {
    const fits = () => this.spans(selector).every(([start, end, room]) => end - start <= room - 2 * RULER.thickness);
    while (this.factor > 1 && !fits()) this.to(this.factor / ZOOM_STEP);
  }

  // Scroll some signs into view, with a margin where there is room for one. Of too many, the middle is shown.
  reveal(selector) {
    const cell = this.surface.firstChild.getScreenCTM()?.a ?? 0;
    this.surface.scrollBy(...this.spans(selector).map(([start, end, room]) => {
      const margin = Math.min(cell, (room - RULER.thickness - (end - start)) / 2);
      return Math.min(0, start - RULER.thickness - margin) || Math.max(0, end + margin - room);
    }));
    this.onChange();
  }
}
