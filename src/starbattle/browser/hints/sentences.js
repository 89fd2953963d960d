// Filling in the library's sentences. `propagation/sentences.py` has them, and says how their fields are written.

const TILE_MARK = "\x01";
const listed = (words, conjunction = "and") => [words.slice(0, -1).join(", "), words.at(-1)].filter(Boolean).join(` ${conjunction} `);
const ascending = (one, other) => one - other;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const distinct = (things) => [...new Set(things)];

// Compare two lists of numbers as a dictionary compares words.
function inOrder(one, other) {
  const at = one.findIndex((number, place) => number !== other[place]);
  return at < 0 ? one.length - other.length : at < other.length ? one[at] - other[at] : 1;
}

const least = (things, key) => things.reduce((best, thing) => (best && inOrder(key(best), key(thing)) <= 0 ? best : thing), null);

function grouped(things, key) {
  const groups = new Map();
  for (const thing of things) (groups.get(key(thing)) ?? groups.set(key(thing), []).get(key(thing))).push(thing);
  return groups;
}

class Words {
  constructor(board, { sentences, spacing, mostCells, repeats, fewCells, ownOpenings }) {
    Object.assign(this, { board, sentences, spacing, mostCells, repeats, fewCells, ownOpenings });
  }

  say(sentence, fields = {}) {
    return this.sentences[sentence].replace(/\{(\w+)(?::([^}]*))?\}/g, (_, name, form = "") => {
      const text = this.written(fields[name.toLowerCase()] ?? this.spacing[name], form);
      return name === name.toLowerCase() ? text : text[0].toUpperCase() + text.slice(1);
    });
  }

  written(value, form) {
    const count = value.length ?? value;
    if (form.includes("|")) return form.split("|")[Number(count !== 1)];
    if (!Array.isArray(value) || form === "#") return String(form ? count : value);
    const [first] = value;
    if (form === "those" && value.every((unit) => unit.kind === first.kind)) return count === 1 ? `that ${first.kind}` : `those ${first.kind}s`;
    return first.kind ? this.units(value) : Array.isArray(first) ? this.tiles(value, form || "and") : this.cells(value, form || "and");
  }

  stars = (count) => this.say("stars", { count });
  someTiles = (tiles) => (tiles.length ? this.say(tiles.length > 1 ? "tiles" : "one tile", { tiles }) : "");
  areStars = (cells) => this.say("are stars", { cells });
  areEmpty = (cells) => this.say("are empty", { cells });
  around = (what) => this.spacing.around.replace("{}", what);
  cell = (cell) => placeOf(this.board, cell).map((line, axis) => "rc"[axis] + (line + 1)).join("");
  cells = (cells, conjunction) => this.shortened([...cells].sort(ascending).map(this.cell), this.mostCells, conjunction);
  tiles = (tiles, conjunction) => listed([...tiles].sort(inOrder).map((tile) => TILE_MARK + this.box(tile) + TILE_MARK), conjunction);
  shortened = (names, most, conjunction) => listed(names.length > most ? [...names.slice(0, most - 2), `${names.length - most + 2} more`] : names, conjunction);

  box = (tile) => {
    const lines = [0, 1].map((axis) => tile.map((cell) => placeOf(this.board, cell)[axis]));
    const corners = [Math.min, Math.max].map((end) => lines.map((line) => end(...line)));
    const [high, wide] = corners[1].map((line, axis) => line - corners[0][axis] + 1);
    return tile.length === high * wide ? distinct(corners.map((corner) => this.cell(numberOf(this.board, corner)))).join("-") : tile.map(this.cell).join("/");
  };

  // Name every one of some cells. Among many, those side by side go together.
  all(cells) {
    if (cells.length <= this.mostCells) return this.cells(cells);
    const ways = [0, 1].map((axis) => {
      const key = (cell) => [axis, 1 - axis].map((line) => placeOf(this.board, cell)[line]), ordered = [...cells].sort((one, other) => inOrder(key(one), key(other)));
      return [...grouped(ordered, (cell) => String([key(cell)[0], key(cell)[1] - ordered.indexOf(cell)])).values()];
    });
    return listed(least(ways, (runs) => [runs.length]).sort(inOrder).map(this.box));
  }

  // Call each of a step's tiles by its letter. Its cells follow where it is first named.
  lettered(step) {
    const names = distinct([...step.tiles].sort(inOrder).map(this.box)), seen = new Set();
    const called = (name) => tileLetter(names.indexOf(name)) + (seen.size < seen.add(name).size ? ` (${name})` : "");
    return { ...step, text: step.text.split(TILE_MARK).map((part, at) => (at % 2 ? called(part) : part)).join("") };
  }

  // Begin a step with the marks that its argument gives, and say if it is hard.
  concluded(step) {
    const marks = Object.entries({ stars: step.stars, empty: step.told ?? step.empty }).filter(([, cells]) => cells.length && !this.ownOpenings.includes(step.technique));
    let { text } = step;
    for (const [kind, cells] of marks.length === 1 && !step.chain.length ? marks : []) {
      const many = cells.length > this.fewCells ? this.cells(cells, "or") : TILE_MARK;
      const fields = { claim: this.say(`are ${kind}`, { cells }), again: this.say(`${kind} again`, { cells }), cells: this.cells(cells), many };
      const filled = (phrase) => phrase.replace(/\{(\w+)\}/, (_, name) => fields[name]);
      for (const phrases of Object.entries(this.repeats)) text = text.replaceAll(...phrases.map(filled));
    }
    const claims = marks.map(([kind, cells]) => this.say(`${kind} first`, { names: this.all(cells), cells }));
    return { ...step, text: [...claims, step.isHard ? this.say("hard", { text }) : text].join(" ") };
  }

  units(units) {
    const families = grouped([...units].sort((one, other) => one.order - other.order), (unit) => unit.kind + unit.where);
    return listed([...families.values()].map((some) => {
      const [{ kind, index, label, where, name }, last] = [some[0], some.at(-1)];
      if (some.length === 1) return name;
      if (kind === "diagonal") return "the two diagonals";
      const isRun = kind !== "region" && some.length > 2 && last.index - index === some.length - 1;
      return isRun ? `${kind}s ${label} to ${last.label}` : `${kind}s ${listed(some.map((unit) => unit.label))}${where}`;
    }));
  }
}
