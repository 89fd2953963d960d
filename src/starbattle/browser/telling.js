// The words of a hint, beside the board. Each link of a what-if gets a small picture of its own.

// A line for the reader who sees the lettered tiles.
const besidePicture = (board, text) => board.withPicture.reduce((line, [pattern, shorter]) => line.replace(new RegExp(pattern, "g"), shorter), text);

// The lines of a large board that a link is about, as [first, count] for the rows and for the columns.
function windowOf(board, link) {
  const own = [...link.cells, ...link.stars], places = own.length ? own : cellsIn(board, link.units, 0).map((cell) => placeOf(board, cell));
  return sidesOf(board).map((side, axis) => {
    const lines = places.map((place) => place[axis]), first = Math.max(0, Math.min(...lines) - board.around);
    return [first, Math.min(side, Math.max(...lines) + board.around + 1) - first];
  });
}

// Show only some lines of a drawing, and number them.
function cutDown(board, svg, [[top, height], [left, width]]) {
  const label = (line, x, y) => `<text transform="translate(${x} ${y}) scale(0.03)">${line + 1}</text>`;
  const lines = (first, length) => Array.from({ length }, (_, at) => first + at);
  const cover = `<path d="M${left - 1},${top - 1}h${width + 1}v1H${left}v${height}h-1Z" fill="${board.inks.paper}"/>`;
  const numbers = [...lines(top, height).map((row) => label(row, left - 0.5, row + 0.67)), ...lines(left, width).map((column) => label(column, column + 0.5, top - 0.3))];
  svg.insertAdjacentHTML("beforeend", `${cover}<g fill="${board.inks.coordinates}" text-anchor="middle">${numbers.join("")}</g>`);
  svg.setAttribute("viewBox", [left - 1, top - 1, width + 1, height + 1].join(" "));
}

// One link of a what-if, and those before it.
const linkAt = (step, number) => [{ ...BLANK_STEP, ...step.chain[number] }, step.chain.slice(0, number)];

// A copy of the board's drawing, with one link in the place of the hint.
function linkPicture(board, drawing, step, number) {
  const svg = drawing.cloneNode(true), [link, before] = linkAt(step, number);
  const layers = playingLayers(board, step.state, judge(board, step.state), link, before);
  [".sb-tints", ".sb-signs"].forEach((layer, at) => (svg.querySelector(layer).innerHTML = layers[at]));
  svg.querySelector(".sb-rulers").remove();
  if (Math.max(...sidesOf(board)) > board.wholeBoard && board.offsets.length === 1) cutDown(board, svg, windowOf(board, link));
  svg.querySelector(".sb-tints").style.mixBlendMode = "multiply";
  for (const side of ["width", "height"]) svg.setAttribute(side, Math.round(24 * svg.viewBox.baseVal[side]));
  return Object.assign(new Image(), { alt: "", src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}` });
}

// Fill an element with a hint's words. `drawing` is the SVG of the board that shows it.
// Pressing the picture of a link calls `onLink` with its number.
function tell(element, board, drawing, step, onLink) {
  const lines = besidePicture(board, step?.text ?? "").split("\n");
  element.replaceChildren(...lines.flatMap((line, at) => {
    const words = Object.assign(document.createElement("span"), { textContent: line, title: step?.text.split("\n")[at] ?? "" });
    if (!at || at >= step.chain.length) return [words];
    const button = Object.assign(document.createElement("button"), { className: "sb-link", title: `Show step ${at} on the board`, onclick: () => onLink(at) });
    button.append(linkPicture(board, drawing, step, at));
    return [words, button];
  }));
  element.parentNode.scrollTop = 0;
}
