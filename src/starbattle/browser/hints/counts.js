// Counting units against units.

// The argument that units which have their stars take no more.
const fullUnits = (units) => (position) => {
  const { words } = position, overfull = units.find((unit) => position.need([unit]) < 0);
  if (overfull) {
    const text = words.say(overfull.stars ? "overfull" : "unwanted", { units: [overfull], stars: words.stars(overfull.stars) });
    return { ...CONTRADICTION, need: 0, size: 1, tell: () => ({ text, units: [overfull] }) };
  }
  const full = units.filter((unit) => !position.need([unit]) && position.openOf(unit).length), total = sum(full.map((unit) => unit.stars));
  const tell = ({ empty }) => ({ empty, units: full, text: words.say(total ? "full" : "starless", { units: full, total }) });
  return full.length ? { stars: [], empty: position.openIn(full), need: -Infinity, size: 0, tell } : null;
};

// The argument that the `inner` units lie within the `outer` ones, and need all their stars or more.
const within = (inner, outer) => (position) => {
  const { words } = position, cells = position.openIn(inner), need = position.need(inner), count = position.need(outer);
  const empty = need === count ? position.openIn(outer).filter(not(isIn(inner))) : [];
  if (need < count || (need === count && !empty.length) || !cells.every(isIn(outer))) return null;
  const tell = (marks) => {
    const premise = position.saysNeed(inner), step = { ...marks, units: [...inner, ...outer], covering: outer, cells };
    if (!outer.length) return { ...step, text: words.say("no room", { premise, lack: words.say("none left", { where: "" }) }) };
    const fields = { within: words.say("within", { premise, inner, outer }), count, more: position.more(outer), outer, cells: marks.empty, which: marks.empty.length < empty.length ? ", including" : ":" };
    return { ...step, text: words.say(empty.length ? "count is met" : count ? "count is short" : "count is spent", fields) };
  };
  return { stars: [], empty, need, size: Math.max(inner.length, outer.length), tell };
};

// The stars of some units, the givers, shared out in any one way among the takers that they reach.
class Sharing {
  constructor(position, givers, takers) {
    const isTaker = new Set(takers), takerOf = (cell) => position.layout.homes[cell].find((unit) => isTaker.has(unit));
    const needy = givers.filter((giver) => position.need([giver]) > 0);
    this.reach = new Map(needy.map((giver) => [giver, distinct(position.openOf(giver).map(takerOf))]));
    this.given = new Map(takers.map((taker) => [taker, []]));
    // A cell that no taker counts has room for any number.
    this.hasRoom = (taker) => !taker || this.given.get(taker).length < position.need([taker]);
    for (const giver of needy) {
      for (let stars = position.need([giver]); stars && !this.shortage; stars--) {
        const met = [new Set([giver]), new Set()];
        if (!this.give(giver, met)) this.shortage = met.map((units) => [...units]);
      }
    }
  }

  // Give one more of a giver's stars, moving other stars if need be. `met` gets the givers and takers on the way.
  give(giver, met) {
    const reach = this.reach.get(giver), roomy = reach.findIndex(this.hasRoom);
    if (roomy >= 0) return this.given.get(reach[roomy])?.push(giver) ?? true;
    return reach.some((taker) => !met[1].has(taker) && met[1].add(taker) && this.given.get(taker).some(
      (other, place, given) => !met[0].has(other) && met[0].add(other) && this.give(other, met) && (given[place] = giver),
    ));
  }

  // The fewest takers, with this one, that some givers lie within and fill; and those givers. Null if there are none.
  filled(taker) {
    const inner = new Set(), outer = new Set([taker]);
    for (const each of outer) {
      if (this.hasRoom(each)) return null;
      for (const giver of this.given.get(each)) if (!inner.has(giver) && inner.add(giver)) for (const other of this.reach.get(giver)) outer.add(other);
    }
    return inner.size ? [[...inner], [...outer]] : null;
  }
}

// The argument that a star in a cell would leave the `inner` units too little room in the `outer` ones.
const fin = (cell, inner, outer) => (position) => {
  const { words, layout } = position, { after, filled } = withFin(position, cell);
  if (!position.isOpen(cell) || !after.openIn(inner).every(isIn(outer)) || after.need(inner) <= after.need(outer)) return null;
  const tell = () => {
    const fins = position.after({ stars: [cell] }).openIn(inner).filter(not(isIn(outer)));
    const lines = filled.filter((line) => fins.some(isIn([line]))), count = after.need(outer);
    const effects = layout.board.moves.length ? ["clears around", "clears both"] : ["clears nothing", "clears lines"];
    const text = words.say("fin", {
      cells: [cell],
      effect: words.say(effects[Math.sign(lines.length)], { around: words.around("it"), lines }),
      inner,
      stars: words.stars(after.need(inner)),
      lack: words.say(!outer.length ? "fin is closed" : count ? "fin is short" : "fin is spent", { outer, count, more: after.more(outer) }),
      empty: words.areEmpty([cell]),
    });
    const covering = distinct([...outer, ...lines]);
    return { empty: [cell], text, units: distinct([...inner, ...covering]), covering, cells: position.openIn(inner) };
  };
  return { stars: [], empty: [cell], need: after.need(inner), size: Math.max(inner.length, outer.length), tell };
};

// The position after a star in a cell has cleared its neighbours, and the lines that it fills.
function withFin(position, cell) {
  const starred = position.after({ stars: [cell] });
  const filled = position.layout.homes[cell].filter((unit) => ["row", "column"].includes(unit.kind) && !starred.need([unit]));
  return { after: starred.after({ empty: starred.openIn(filled) }), filled };
}

// For each of the `regions` that reach a band: its open cells inside and outside it, and the fewest and the most
// stars that it can put there. Null if the band has a cell that none of them counts.
function sharesOf(position, band, regions) {
  const inside = new Set(position.openIn(band)), isInside = (cell) => inside.has(cell);
  const shares = regions.filter((region) => position.openOf(region).some(isInside)).map((region) => {
    const own = position.need([region]), parts = [isInside, not(isInside)].map((test) => position.openOf(region).filter(test));
    const [most, outside] = parts.map((cells) => capacity(position.layout, cells, own));
    return { region, own, parts, most, fewest: own - outside };
  });
  return { shares, isCounted: sum(shares.map(({ parts }) => parts[0].length)) === inside.size };
}

// Say what a band needs, and how much of that some regions can or must supply.
function bandCounted(position, band, shares, isInside, who) {
  const { words } = position, premise = position.saysNeed(band, isInside ? "needs" : "takes");
  const total = (some) => sum(some.map((it) => (isInside ? it.most : it.fewest)));
  if (isInside) {
    const parts = shares.map(({ region, own, most }) => words.say(most === own ? "needs only" : "fits only", { name: region.short, count: most }));
    return words.say(parts.length ? "others fit" : "no others fit", { who, premise, shares: listed(parts), count: total(shares) });
  }
  const whole = shares.filter(({ own, fewest }) => own === fewest), parts = [
    ...(whole.length ? [words.say("lie inside", { regions: whole.map((it) => it.region), count: total(whole) })] : []),
    ...shares.filter(not(among(whole))).map(({ region, own, fewest }) => words.say("spills", { regions: [region], need: own, room: own - fewest, count: fewest })),
  ];
  return [premise, ...parts, ...(parts.length > 1 ? [words.say("in all", { count: total(shares) })] : [])].join(". ");
}

// The argument that one region must supply the stars that the others cannot put in a band, or must leave room for
// those that they have to put there. Without a region, it is that the band cannot get its stars.
const remainder = (band, regions, region, isInside) => (position, { shares, isCounted } = sharesOf(position, band, regions)) => {
  const { words } = position, share = shares.find((it) => it.region === region), end = isInside ? "most" : "fewest";
  const others = shares.filter((it) => it !== share && (isInside || it.fewest)), total = sum(others.map((it) => it[end]));
  const left = position.need(band) - total;
  if ((isInside && !isCounted) || (region && !share)) return null;
  const counted = () => {
    const who = words.say(region ? "the other regions" : "the regions", { region: [region], board: regions[0].where });
    const count = bandCounted(position, band, others, isInside, who);
    const cited = others.map((it) => it.region);
    return [count, { units: [...band, ...(region ? [region] : []), ...cited], covering: isInside ? cited : band }];
  };
  if (!region) {
    const tell = (_, [count, roles] = counted()) => ({ ...roles, text: words.say(isInside ? "too few" : "too many", { count }), cells: position.openIn(band) });
    return (isInside ? left > 0 : left < 0) ? { ...CONTRADICTION, need: position.need(band), size: band.length, tell } : null;
  }

  // The count says something only if it asks more of a part than the region's shape does.
  const need = isInside ? left : share.own - left, [cells, rest] = isInside ? share.parts : [...share.parts].reverse();
  if (need <= (isInside ? share.fewest : share.own - share.most) || need > share.own) return null;
  const forced = keepRoom(position, cells, need), emptied = need === share.own ? rest : [];
  if (forced === CONTRADICTION || !(forced || emptied.length)) return null;
  const tell = (marks) => {
    const [count, roles] = counted(), side = isInside ? "inside" : "outside", fields = { count, region: [region], lines: band, stars: words.stars(need) };
    const empty = marks.empty.filter(among(emptied));
    if (empty.length) return { ...roles, empty, cells, text: words.say(`all ${side}`, { ...fields, empty: words.areEmpty(empty) }) };
    const premise = words.say(isInside || need < share.own ? `rest ${side}` : "none inside", { ...fields, most: share.own - need });
    return { ...shortOfRoom(position, { premise, units: [region], cells, need, where: isInside ? " there" : " outside" }, marks), ...roles };
  };
  return { stars: forced?.stars ?? [], empty: distinct([...emptied, ...(forced?.empty ?? [])]), need, size: band.length, tell };
};
