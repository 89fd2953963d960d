// Filling in the library's sentences. `propagation/sentences.py` has them, and says how their fields are written.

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
  constructor(board, { sentences, spacing, mostCells }) {
    Object.assign(this, { board, sentences, spacing, mostCells });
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
  tiles = (tiles, conjunction) => listed([...tiles].sort(inOrder).map(this.tile), conjunction);
  shortened = (names, most, conjunction) => listed(names.length > most ? [...names.slice(0, most - 2), `${names.length - most + 2} more`] : names, conjunction);

  tile = (tile) => {
    const lines = [0, 1].map((axis) => tile.map((cell) => placeOf(this.board, cell)[axis]));
    const corners = [Math.min, Math.max].map((end) => lines.map((line) => end(...line)));
    const [high, wide] = corners[1].map((line, axis) => line - corners[0][axis] + 1);
    return tile.length === high * wide ? distinct(corners.map((corner) => this.cell(numberOf(this.board, corner)))).join("-") : tile.map(this.cell).join("/");
  };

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
