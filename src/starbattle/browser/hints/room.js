// Room: how many stars fit in some cells, what a lack of it forces, and how tiles show that.

const MOST_STATES = 50_000, MOST_CUTS = 200, AT_A_GLANCE = 2;

// Some open cells, as the bits of a number. Neighbours get nearby bits, so that the search meets few states.
class Patch {
  constructor(layout, cells) {
    const order = new Set(), isInside = new Set(cells);
    for (const first of cells) {
      const piece = new Set(order.has(first) ? [] : [first]);
      for (const cell of piece) for (const near of layout.near[cell]) if (isInside.has(near)) piece.add(near);
      for (const cell of piece) order.add(cell);
    }
    this.bits = new Map([...order].map((cell, place) => [cell, 1n << BigInt(place)]));
    this.all = this.maskOf(cells);
    this.near = new Map([...this.bits].map(([cell, bit]) => [bit, this.maskOf(layout.near[cell])]));
    this.known = new Map([[0n, 0]]);
  }

  maskOf(cells) {
    return cells.reduce((mask, cell) => mask | (this.bits.get(cell) ?? 0n), 0n);
  }

  isTile(mask) {
    for (let left = mask, bit; (bit = left & -left); left ^= bit) if (mask & ~this.near.get(bit) & ~bit) return false;
    return true;
  }

  // The most stars that fit. If the first cell's neighbours are one tile, some fullest packing holds that cell.
  // When the states run out, any number is taken to fit, so that nothing follows.
  room(mask = this.all) {
    if (!this.known.has(mask)) {
      if (this.known.size > MOST_STATES) return Infinity;
      const first = mask & -mask, near = this.near.get(first) & mask, taken = 1 + this.room(mask & ~near & ~first);
      this.known.set(mask, this.isTile(near) ? taken : Math.max(taken, this.room(mask ^ first)));
    }
    return this.known.get(mask);
  }
}

// Some cells that are apart, taken as they come.
function scattered(layout, cells) {
  const barred = new Set();
  return cells.filter((cell) => !barred.has(cell) && layout.near[cell].every((near) => barred.add(near)));
}

function remembered(layout, key, find) {
  return layout.packings.get(key) ?? layout.packings.set(key, find()).get(key);
}

// How many of `need` stars fit in some cells.
const capacity = (layout, cells, need) => (scattered(layout, cells).length >= need ? need
  : Math.min(need, remembered(layout, String(cells), () => new Patch(layout, cells).room())));

// What follows if some open cells take at least `need` stars: marks, a contradiction, or null.
function keepRoom(position, cells, need) {
  const { layout } = position;
  const marks = need > 0 && remembered(layout, `${need}:${cells}`, () => {
    const witness = scattered(layout, cells), spare = witness.length - need;
    const displaced = grouped(witness.flatMap((star) => layout.near[star]), (cell) => cell);
    const suspects = [...displaced.keys()].filter((cell) => displaced.get(cell).length > spare);
    if (spare > 0 && !suspects.length) return false;
    const patch = new Patch(layout, cells), fits = (gone, stars) => patch.room(patch.all & ~patch.maskOf(gone)) >= stars;
    if (!fits([], need)) return CONTRADICTION;
    const nearby = spare < 0 ? distinct(cells.flatMap((cell) => layout.near[cell])) : suspects;
    return {
      stars: spare > 0 ? [] : cells.filter((cell) => !fits([cell], need)),
      empty: nearby.filter((cell) => !fits([cell, ...layout.near[cell]], need - patch.bits.has(cell))).sort(ascending),
    };
  });
  if (!marks || marks === CONTRADICTION) return marks || null;
  return cellsOf(only(marks, position.isOpen)).length ? only(marks, position.isOpen) : null;
}

// Yield some ways to cut cells into at most `most` tiles, starting from either end.
function* cuts(layout, cells, most) {
  const place = (cell) => placeOf(layout.board, cell), lines = (axis) => cells.map((cell) => place(cell)[axis]);
  const [high, wide] = [0, 1].map((axis) => Math.max(...lines(axis)) - Math.min(...lines(axis))), along = Number(wide > high);
  for (const step of [1, -1]) {
    const key = (cell) => [place(cell)[along] * step, place(cell)[1 - along]];
    const waiting = [[[...cells].sort((one, other) => inOrder(key(one), key(other))), []]];
    for (let tries = 0; tries < MOST_CUTS && waiting.length; tries++) {
      const [left, tiles] = waiting.pop();
      if (!left.length) yield tiles;
      else if (tiles.length + scattered(layout, left).length <= most) {
        const parts = layout.tilesHolding(left[0]).map((tile) => tile.filter(among(left)));
        const isLargest = (tile, at) => !parts.some((other, own) => tile.every(among(other)) && (other.length > tile.length || own < at));
        const side = (tile) => Math.min(...tile.map((cell) => key(cell)[1]));
        for (const tile of parts.filter(isLargest).sort((one, other) => side(one) - side(other))) {
          waiting.push([left.filter(not(among(tile))), [...tiles, tile]]);
        }
      }
    }
  }
}

// Finish an argument whose `premise` says that some open `cells` must take `need` stars.
// If they are only part of their `units`, `where` has the words that say which part.
function shortOfRoom({ layout, words }, { premise, units, cells, need, where = "" }, marks) {
  const subject = words.say("open cells", { units, where });
  const named = words.someTiles;
  const onlyLeft = ({ length }) => words.say(["none left", "one left", "few left"][Math.min(length, 2)], { count: length, where });
  const told = (sentence, { stars, empty }, tiles = [], more = {}) => {
    const fields = { stars: stars.length && words.areStars(stars), empty: empty.length && words.areEmpty(empty), cells: [...stars, ...empty] };
    return { stars, empty, units, cells, tiles, text: words.say(sentence, { premise, subject, tiles, ...fields, ...more }) };
  };
  const lacking = (sentence, part, left, count, about = subject) => {
    const tiles = left.length < count ? [] : cuts(layout, left, count - 1).next().value ?? [];
    const lack = left.length < count ? onlyLeft(left) : words.say(tiles.length ? "few tiles" : "no packing", { subject: about, count, tiles: named(tiles) });
    return told(sentence, part, tiles, { lack, count });
  };

  if (!cellsOf(marks).length) return lacking("no room", marks, cells, need);
  const areStars = marks.stars.length > 0, part = areStars ? { stars: marks.stars, empty: [] } : marks;
  if (areStars && cells.length === need) return told("last cells", part, [], { left: onlyLeft(cells) });
  if (need === 1) return told("touches all", part);
  const shownBy = (tiles) => only(part, among(tiles.flatMap((tile) => (areStars ? tile.length === 1 && tile : layout.touching(tile)))));
  const tiles = least([...cuts(layout, cells, need)], (cut) => [-cellsOf(shownBy(cut)).length]) ?? [];
  const shown = shownBy(tiles), touched = tiles.filter((tile) => layout.touching(tile).some(among(shown.empty)));
  if (cellsOf(shown).length) return told(areStars ? "tile is a star" : "tile is touched", shown, tiles, { touched });
  const [cell] = cellsOf(part), one = only(part, among([cell])), left = cells.filter((other) => other !== cell);
  if (areStars) return lacking("cell is needed", one, left, need);
  if (need <= AT_A_GLANCE) return told("cell is in the way", part, [], { units, where });
  const isInside = cells.includes(cell);
  return lacking(isInside ? "star inside" : "star outside", one, left.filter(not(among(layout.near[cell]))), need - isInside, words.say("untouched", { subject }));
}

// The argument that one unit, or two together, must keep room for their stars.
const roomIn = (units) => (position) => {
  const cells = position.openIn(units), need = position.need(units), marks = keepRoom(position, cells, need);
  const premise = () => position.saysNeed(units, units.length > 1 ? "need together" : "needs");
  return marks && { ...marks, need, size: units.length, tell: (part) => shortOfRoom(position, { premise: premise(), units, cells, need }, part) };
};
