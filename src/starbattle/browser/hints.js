// The page's hints. They come from the explanation, and the solutions, that the `page` holds.
// Their wording is in `page.sentences`, which Python writes.

const listed = (words) => [words.slice(0, -1).join(", "), words.at(-1)].filter(Boolean).join(" and ");
const named = (board, cells) => listed(cells.map((cell) => placeOf(board, cell)).map(([row, column]) => `r${row + 1}c${column + 1}`));

// A step's text, preceded by the lemmas from earlier steps that it relies on.
function withLemmas(steps, step) {
  const earlier = steps.slice(0, steps.indexOf(step)).flatMap((other) => other.lemmas);
  return earlier.reduceRight(
    (text, lemma, index) => (new RegExp(`lemma ${index + 1}\\b`, "i").test(text) ? `${lemma.text}\n\n${text}` : text),
    step.text,
  );
}

function mistakes({ board, steps, solutions, sentences }, marks) {
  const decided = (kind) => new Set(steps.flatMap((step) => step[kind]).map((place) => numberOf(board, place)));
  const [never, always] = [decided("empty"), decided("stars")];
  const inAll = (cell, isStar) => solutions?.every((solution) => solution.includes(cell) === isStar);
  const stars = cellsWhere(board, (cell) => marks[cell] === STAR && (never.has(cell) || inAll(cell, false)));
  const notes = cellsWhere(board, (cell) => marks[cell] === NOTE && (always.has(cell) || inAll(cell, true)));
  const sentence = (cells, one, many) => (cells.length ? [(cells.length > 1 ? many : one).replace("{cells}", named(board, cells))] : []);
  const text = [...sentence(stars, sentences.star, sentences.stars), ...sentence(notes, sentences.note, sentences.notes)].join(" ");
  return text && { text, wrong: [...stars, ...notes].map((cell) => placeOf(board, cell)) };
}

// Find marks that cannot all be right. With several solutions, that can happen though each is fine by itself.
function clash({ board, solutions, sentences }, marks) {
  const { touching, overfull, stars } = judge(board, marks), notes = cellsWhere(board, (cell) => marks[cell] === NOTE);
  const fits = (solution) => stars.every((cell) => solution.includes(cell)) && !notes.some((cell) => solution.includes(cell));
  if (touching.length) return { text: sentences.touching.replace("{cells}", named(board, touching)) };
  if (overfull.length) return { text: sentences.overfull.replace("{units}", listed(overfull.map((unit) => unit.name))) };
  if (solutions && !solutions.some(fits)) return { text: sentences.clash };
}

function nextStep({ board, steps, conclusion, sentences }, marks, ruledOut) {
  const isUnmarked = (place) => marks[numberOf(board, place)] === EMPTY;
  const isRuledOut = new Set(ruledOut);
  let known = 0;
  for (const step of steps) {
    const stars = step.stars.filter(isUnmarked);
    const empty = step.empty.filter((place) => isUnmarked(place) && !isRuledOut.has(numberOf(board, place)));
    if (stars.length || empty.length) {
      const isAhead = marks.replaceAll(EMPTY, "").length + ruledOut.length > known;
      const aside = isAhead ? `\n${sentences.aside}` : "";
      return { ...step, stars, empty, text: withLemmas(steps, step) + aside };
    }
    known += step.stars.length + step.empty.length;
  }
  return { text: conclusion };
}

function hintFor(page, marks, ruledOut) {
  if (page.verdict === "unsolvable") return { text: page.sentences.unsolvable };
  return mistakes(page, marks) || clash(page, marks) || nextStep(page, marks, ruledOut);
}
