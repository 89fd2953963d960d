// The page: progress lives in the browser's storage, and hints come from the explanation.

const page = JSON.parse(document.getElementById("puzzle").textContent);
const cellOf = (place) => numberOf(page.board, place);

// Storage may be switched off, and the game must go on without it.
function stored(change) {
  try {
    const state = { ...JSON.parse(localStorage.getItem(page.key)), ...change };
    if (change) localStorage.setItem(page.key, JSON.stringify(state));
    return state;
  } catch {
    return {};
  }
}

// A step's text, after those lemmas of earlier steps on which it rests.
function withLemmas(step) {
  const earlier = page.steps.slice(0, page.steps.indexOf(step)).flatMap((other) => other.lemmas);
  return earlier.reduceRight(
    (text, lemma, index) => (new RegExp(`lemma ${index + 1}\\b`, "i").test(text) ? `${lemma.text}\n\n${text}` : text),
    step.text,
  );
}

function hintFor(marks, ruledOut) {
  if (judge(page.board, marks).solved) return { text: "The puzzle is solved." };
  const at = (mark) => (place) => marks[cellOf(place)] === mark;
  const wrong = page.steps.flatMap((step) => [...step.stars.filter(at(NOTE)), ...step.empty.filter(at(STAR))]);
  if (wrong.length) return { wrong, text: wrong.length > 1 ? "The ringed marks are wrong." : "The ringed mark is wrong." };
  const isUnmarked = (place) => marks[cellOf(place)] === EMPTY;
  let known = 0;
  for (const step of page.steps) {
    const stars = step.stars.filter(isUnmarked);
    const empty = step.empty.filter((place) => isUnmarked(place) && !ruledOut.includes(cellOf(place)));
    if (stars.length || empty.length) {
      const isAhead = marks.replaceAll(EMPTY, "").length + ruledOut.length > known;
      const aside = isAhead ? "\n(This argument leaves some of your marks aside.)" : "";
      return { ...step, stars, empty, text: withLemmas(step) + aside };
    }
    known += step.stars.length + step.empty.length;
  }
  return { text: page.conclusion };
}

const saved = stored();
const fits = new RegExp(`^[.*x]{${page.marks.length}}$`).test(saved.marks);
const view = new BoardView(
  document.getElementById("game"),
  {
    changed: (marks) => stored({ marks }),
    options: (auto) => stored({ auto }),
    hint: (marks, ruledOut) => view.show(hintFor(marks, ruledOut)),
  },
  page.board,
  fits ? saved.marks : page.marks,
);
view.find("[data-set=auto]").checked = saved.auto === true;
view.draw();
