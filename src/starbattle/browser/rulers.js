// Keeps the coordinates in view on a zoomed board. Once those in the drawing have slid out of the
// board's frame, or out of a pinched screen, a ruler lies along that edge.

const RULER = { thickness: 20, font: 12 }; // In pixels of the screen, at any zoom.

class Rulers {
  // `board()` returns the board that the surface shows. Aborting `signal` removes the listeners.
  constructor(surface, board, signal) {
    Object.assign(this, { surface, board });
    for (const source of [surface, window, visualViewport]) {
      for (const type of ["scroll", "resize"]) source.addEventListener(type, () => this.draw(), { signal });
    }
  }

  // The top left corner of what is seen of the surface, in the window's coordinates.
  corner() {
    const { x, y } = this.surface.getBoundingClientRect(), { scale, pageLeft, pageTop } = visualViewport;
    if (scale <= 1) return new DOMPoint(x, y);
    // Browsers differ on where a pinched window starts, but agree on the page.
    const page = document.documentElement.getBoundingClientRect();
    return new DOMPoint(Math.max(x, page.x + pageLeft), Math.max(y, page.y + pageTop));
  }

  draw() {
    const svg = this.surface.firstChild, matrix = svg.getScreenCTM();
    if (!this.surface.clientWidth || !matrix) return;
    const { height, width, offsets, inks } = this.board(), paper = svg.viewBox.baseVal, pixel = 1 / (matrix.a * visualViewport.scale);
    const corner = this.corner().matrixTransform(matrix.inverse()), thickness = RULER.thickness * pixel;
    const font = Math.min(RULER.font * pixel, 0.7), lines = (length) => Array.from({ length }, (_, line) => line);
    const starts = (axis) => [...new Set(offsets.map((offset) => offset[axis]))];
    // Browsers raise very small font sizes, so text is set large and then scaled down.
    const label = (line, x, y) => `<text transform="translate(${x} ${y + 0.35 * font}) scale(${font / 16})">${line + 1}</text>`;
    const cover = (right, bottom) => `<path d="M${paper.x},${paper.y}H${right}V${bottom}H${paper.x}Z" fill="${inks.paper}"/>`;
    // A ruler reaches at least to the board's border, to cover what is left of the drawn numbers.
    const [right, bottom] = ["x", "y"].map((axis) => corner[axis] > paper[axis] + 2 * pixel && Math.max(corner[axis] + thickness, paper[axis] / 8));
    const [hasRows, hasColumns] = [right !== false, bottom !== false], end = paper.x + Math.max(paper.width, paper.height);
    svg.querySelector(".sb-rulers").innerHTML = `<g fill="${inks.coordinates}" text-anchor="middle">${[
      hasRows ? cover(right, end) + starts(1).flatMap((offset) => lines(height).map((row) => label(row, right - thickness / 2, offset + row + 0.5))).join("") : "",
      hasColumns ? cover(end, bottom) + starts(0).flatMap((offset) => lines(width).map((column) => label(column, offset + column + 0.5, bottom - thickness / 2))).join("") : "",
      hasRows && hasColumns ? cover(right, bottom) : "",
    ].join("")}</g>`;
  }
}
