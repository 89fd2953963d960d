// What-ifs from the player's position: those of the stored explanation played again, and new ones.

const WHAT_IFS_COMPARED = 6;

// A supposed star, and the links that have been played from it. A link is a finding, cut down to the marks it made.
class Supposition {
  links = [];

  constructor(position, cell) {
    const text = position.words.say("suppose", { cells: [cell] });
    [this.assumption, this.start] = withFullUnits(position.settled(), { ...BLANK_STEP, stars: [cell], empty: clearedBy(position, [cell]), text });
    this.position = this.start;
  }

  // Make those of a finding's marks that pass a test.
  follow(finding, test) {
    const link = { ...finding, ...only(finding, (cell) => this.position.isOpen(cell) && test(cell)) };
    if (!cellsOf(link).length) return;
    this.links.push(link);
    this.position = cleared(this.position.after(link), link.stars);
  }

  // Make the marks that these techniques find and that pass a test. Returns a contradiction, if they find one.
  play(techniques, test) {
    const found = techniques.flatMap((technique) => findingsOf(this.position, technique));
    const ends = found.filter((finding) => !cellsOf(finding).length), gain = (finding) => cellsOf(only(finding, test)).length;
    if (ends.length) return least(ends, ({ size, need }) => [size, need]);
    for (const finding of found.sort((one, other) => gain(other) - gain(one) || one.size - other.size)) this.follow(finding, test);
    return null;
  }

  ending({ argument }) {
    const isEnd = (position) => argument(position) && !cellsOf(argument(position)).length;
    return this.told(isEnd, (position) => stepOf(position, { ...argument(position), technique: "contradiction" }));
  }

  // Drop each link, and then each mark, that the end can do without, and tell the rest. Null if that loses the end.
  told(isEnd, end) {
    const confirmed = (position, link) => {
      const marks = only(link, among(cellsOf(link.argument(position) ?? CONTRADICTION)));
      return cleared(position.after(marks), marks.stars);
    };
    const needed = (links) => links.reduceRight((kept, link, at) => (isEnd([...links.slice(0, at), ...kept].reduce(confirmed, this.start)) ? kept : [link, ...kept]), []);
    const links = needed(this.links), marks = needed(links.flatMap((link) => cellsOf(link).map((cell) => ({ ...link, ...only(link, among([cell])) }))));
    const chain = [this.assumption];
    let position = this.start;
    for (const link of links) {
      const wanted = among(marks.flatMap(cellsOf).filter(among(cellsOf(link))));
      for (let finding; !isEnd(position) && (finding = link.argument(position)) && cellsOf(only(finding, wanted)).length;) {
        // A reader who follows with a pencil would make every mark that the argument plainly gives.
        const told = (marks) => stepOf(position, { ...finding, technique: link.technique }, marks), part = told(only(finding, wanted));
        const whole = told(part.stars.length ? finding : { ...finding, stars: [] });
        const step = withLoneCells(position, cellsOf(part).every(among(cellsOf(whole))) ? whole : part, finding.need);
        [chain[chain.length], position] = withFullUnits(position, step);
      }
    }
    return isEnd(position) ? whatIf(position.words, [...chain, end(position)]) : null;
  }
}

// Add to a step the cells that its stars clear, and the words for them.
function withNeighbours(position, { told, ...step }) {
  const { words } = position, own = told ?? step.empty, empty = distinct([...own, ...clearedBy(position, step.stars)]);
  if (empty.length === own.length) return step;
  const stars = own.length ? words.cells(step.stars) : step.stars.length > 1 ? "them" : "it";
  return { ...step, empty, text: `${step.text} ${words.say("cleared", { around: words.around(stars) })}` };
}

// Where each tile holds a star, a cell that is alone in its tile is one.
function withLoneCells(position, step, need) {
  const { words } = position, after = position.after(step), lone = step.tiles.filter((tile) => tile.filter(after.isOpen).length === 1).flat();
  if (step.tiles.length !== need || !lone.length) return step;
  const [stars, lost] = [after.isOpen, not(after.isOpen)].map((test) => lone.filter(test));
  const text = `${step.text} ${words.say(lost.length ? "tile is left" : "tile is single", { cells: stars, lost, stars: words.areStars(stars) })}`;
  return withLoneCells(position, { ...step, text, stars: [...step.stars, ...stars], empty: [...step.empty, ...clearedBy(after, stars)] }, need);
}

const filledBy = (position, stars) => distinct(stars.flatMap((star) => position.layout.homes[star]))
  .filter((unit) => !position.need([unit]) && position.openOf(unit).length);
const cleared = (position, stars) => (stars.length ? position.after({ empty: position.openIn(filledBy(position, stars)) }) : position);

// Add to a link the clearing of the units that it fills. Returns it, and the position after it.
function withFullUnits(position, link) {
  const after = position.after(link), units = filledBy(after, link.stars), empty = after.openIn(units);
  const text = units.length ? `${link.text} ${position.words.say("fills", { units })}` : link.text;
  return [{ ...link, text, units: distinct([...link.units, ...units]), empty: [...link.empty, ...empty] }, after.after({ empty })];
}

function whatIf(words, chain) {
  const [{ stars, text }, ...links] = chain, all = (part) => distinct(chain.flatMap((link) => link[part]));
  const lines = [text, ...links.map((link, at) => `${at + 1}. ${link.text}`), words.say("refuted", { empty: words.areEmpty(stars) })];
  return { ...BLANK_STEP, technique: "what-if", text: lines.join("\n"), empty: stars, units: all("units"), tiles: all("tiles"), cells: links.at(-1).cells, chain };
}

// Play a stored what-if again. The player's marks may spare it some links, or end it sooner.
function replayed(position, stored) {
  const [{ stars: [cell] }, ...links] = stored.chain, { levels } = position.layout.reasoning, end = links.pop();
  if (!position.isOpen(cell)) return null;
  const supposition = new Supposition(position, cell);
  for (const link of links) {
    const sooner = supposition.play(distinct([...levels[1], link.technique]), among(link.stars.length ? link.stars : link.empty));
    if (sooner) return supposition.ending(sooner);
  }
  const isShort = (after) => coverStep(after, end)?.technique === "contradiction";
  for (let level = 1; level <= (end.weights.length ? 2 : end.level); level++) {
    const contradiction = supposition.play(levels[level].filter((name) => name !== "finned count"), () => false);
    if (contradiction) return supposition.ending(contradiction);
  }
  return end.weights.length && isShort(supposition.position) ? supposition.told(isShort, (after) => coverStep(after, end)) : null;
}

// A few of the what-ifs that take the fewest rounds, by level 1 and squeezes.
function newWhatIfs(position) {
  const { levels, mostLinks } = position.layout.reasoning, cells = position.openCells();
  const suppositions = cells.length > MANY_CELLS / 2 ? [] : cells.map((cell) => new Supposition(position, cell));
  for (let round = 1; round < mostLinks; round++) {
    const ended = suppositions.map((each) => [each, each.play([...levels[1], "squeeze"], () => true)]).filter(([, end]) => end);
    ended.sort(([one], [other]) => one.links.length - other.links.length);
    if (ended.length) return ended.slice(0, WHAT_IFS_COMPARED).map(([each, end]) => each.ending(end));
  }
  return [];
}
