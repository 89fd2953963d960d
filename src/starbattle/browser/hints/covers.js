// A cover of the stored explanation, added up and told again for another position.

// The step that a stored cover gives; null if it no longer covers, or decides nothing.
function coverStep(position, stored) {
  const { layout } = position, isLive = ([unit]) => position.need([unit]) || position.openOf(unit).length;
  const units = stored.units.map((unit, at) => [layout.unit(unit), stored.weights[at]]).filter(isLive);
  const isCovering = ([unit]) => stored.covering.map(layout.unit).includes(unit);
  const [needing, covering] = [not(isCovering), isCovering].map((test) => new Map(units.filter(test)));
  const parts = stored.tiles.map((tile, at) => [tile.filter(position.isOpen), stored.weights[stored.units.length + at]]);
  const alike = grouped(parts.filter(([tile]) => tile.length), ([tile]) => String(tile));
  const tiles = new Map([...alike.values()].map((same) => [same[0][0], sum(same.map(([, weight]) => weight))]));

  const weigh = (things, worth) => sum([...things].map(([thing, weight]) => weight * worth(thing)));
  const [need, taken] = [needing, covering].map((side) => weigh(side, (unit) => position.need([unit])));
  const spare = taken + weigh(tiles, () => 1) - need;
  const cells = position.openCells().map((cell) => {
    const [needed, inUnits] = [needing, covering].map((side) => weigh(side, (unit) => unit.has.has(cell)));
    const inTiles = weigh(tiles, (tile) => tile.includes(cell)), surplus = inUnits + inTiles - needed;
    const emptied = surplus > spare ? [] : [...tiles.keys()].filter((tile) => tile.every(among(layout.near[cell])));
    return { cell, needed, inTiles, surplus, emptied, wasted: sum(emptied.map((tile) => tiles.get(tile))) };
  });
  if (!needing.size || cells.some(({ surplus }) => surplus < 0)) return null;
  const stars = [...tiles.keys()].filter((tile) => tile.length === 1 && spare >= 0 && tiles.get(tile) > spare).flat();
  const isDecided = among([...stars, ...clearedBy(position, stars)]);
  const wastes = cells.filter(({ cell, surplus, wasted }) => spare >= 0 && surplus + wasted > spare && !isDecided(cell));
  if (spare >= 0 && !stars.length && !wastes.length) return null;

  const isOnce = [needing, covering, tiles].every((things) => [...things.values()].every((weight) => weight === 1));
  const isSimple = isOnce && cells.every(({ needed, inTiles, surplus }) => needed <= 2 && !(inTiles && surplus));
  const cover = { needing, covering, tiles, need, taken, spare, stars, wastes, shared: cells.filter(({ needed }) => needed > 1).map(({ cell }) => cell) };
  return position.words.lettered({
    ...BLANK_STEP,
    technique: spare < 0 ? "contradiction" : stored.technique,
    text: [...(isSimple ? simplyTold : weighed)(position, cover)].join(" "),
    stars,
    empty: wastes.map(({ cell }) => cell),
    units: [...needing.keys(), ...covering.keys()],
    covering: [...covering.keys()],
    cells: cells.filter(({ needed }) => needed).map(({ cell }) => cell),
    tiles: [...tiles.keys()],
    weights: [needing, covering, tiles].flatMap((things) => [...things.values()]),
    isHard: !isSimple || units.length > layout.reasoning.mostUnits,
    isCrossing: cover.shared.length > 0,
    spare: Math.max(0, spare),
  });
}

// Tell a cover in a solver's order: what is needed, what room there is, and what follows.
function* simplyTold(position, { need, taken, spare, stars, wastes, shared, ...sides }) {
  const { words } = position, [needing, covering, tiles] = [sides.needing, sides.covering, sides.tiles].map((things) => [...things.keys()]);
  const say = (sentence, fields) => words.say(sentence, { needing, covering, ...fields }), premise = position.saysNeed(needing);
  const means = !covering.length ? "tiles" : tiles.length ? "units and tiles" : "units";
  if (!covering.length && !tiles.length) return yield say("no room", { premise, lack: say("none left", { where: "" }) });
  const room = { taken, tiles: words.someTiles(tiles) };
  yield say(`in ${means}`, { premise: shared.length ? say("crossing", { premise, cells: shared }) : premise, ...room });
  const added = (inUnits, inTiles) => (means === "units and tiles" ? say("sum", { taken: inUnits, tiles: inTiles, count: inUnits + inTiles }) : inUnits + inTiles);
  yield say(["too little", "just enough", "more than enough"][Math.sign(spare) + 1], { count: added(taken, tiles.length) });
  if (spare > 0) {
    for (const some of grouped(wastes, ({ surplus, needed, emptied }) => `${surplus} ${needed} ${emptied}`).values()) {
      const [{ surplus, needed, emptied, wasted }] = some;
      const ways = [surplus && say(needed ? "lost inside" : taken > surplus ? "lost outside" : "lost all", { count: taken - surplus }), wasted && say("lost tiles", { tiles: emptied })].filter(Boolean);
      yield say("loss", { cells: some.map(({ cell }) => cell), ways: listed(ways), need, count: added(taken - surplus, tiles.length - wasted) });
    }
    return yield say("losers", { empty: words.areEmpty(wastes.map(({ cell }) => cell)) });
  }
  if (stars.length) yield say("lone cells", { stars: words.areStars(stars) });
  const cases = grouped(wastes, ({ surplus, needed }) => (!surplus ? "tile is emptied" : needed ? "covered twice" : "outside"));
  for (const name of ["outside", "covered twice", "tile is emptied"].filter((name) => cases.has(name))) {
    const cells = cases.get(name).map(({ cell }) => cell), touched = distinct(cases.get(name).map(({ emptied }) => emptied[0]));
    yield say(name, { cells, empty: words.areEmpty(cells), touched });
  }
}

// Tell any cover, by adding up its weights and the room that a star would waste.
function* weighed({ words }, { needing, covering, tiles, need, taken, spare, stars, wastes }) {
  const named = (weights) => distinct(weights.values()).sort(ascending).map((count) => {
    const things = [...weights.keys()].filter((thing) => weights.get(thing) === count);
    return words.say(["once", "twice", "times"][Math.min(count, 3) - 1], { names: words.written(things, ""), things, count });
  }).join(" plus ");
  const sides = { needing: named(needing), units: [...needing.keys()], covering: named(covering) }, count = sum([...tiles.values()]);
  yield words.say(covering.size ? "count against" : "count", { ...sides, stars: words.stars(need), taken });
  yield words.say(count ? "covered" : "covered already", { count, more: covering.size ? "more " : "", tiles: named(tiles) });
  yield words.say(spare > 0 ? "spare" : spare ? "too little" : "no spare", { count: need + spare, spare });
  if (stars.length) yield words.say(spare ? "heavy tiles" : "every tile", { stars: words.areStars(stars) });
  const waysOf = ({ surplus, needed, emptied, wasted }) => listed([
    ...(surplus ? [words.say(needed ? "waste inside" : "waste outside", { count: surplus })] : []),
    ...(wasted ? [words.say("waste tiles", { count: wasted, tiles: emptied })] : []),
  ]);
  for (const [ways, some] of grouped(wastes, waysOf)) yield words.say("waste", { cells: some.map(({ cell }) => cell), ways });
  if (wastes.length) yield words.say("wasteful", { cells: wastes });
}
