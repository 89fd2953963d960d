// The page's hints: mistakes first, and then the easiest step from the player's position.
// Levels 1 to 3 and short what-ifs are worked out here. The page also holds the hard steps of the puzzle's
// explanation. An argument stays true as more cells are decided, so the first of those that is still open applies.

const STORED_STEPS_TRIED = 6;

class Hints {
  constructor(page) {
    this.page = page;
  }

  // The hint for some marks, as the board shows it. The cells that are `ruledOut` have automatic X notes.
  hint(marks, ruledOut) {
    const { board, reasoning, verdict } = this.page, layout = (this.layout ??= new Layout(board, reasoning));
    const noted = [...marks];
    for (const cell of ruledOut) noted[cell] = NOTE;
    layout.packings.clear();
    if (verdict === "unsolvable") return { ...BLANK_STEP, text: layout.words.say("unsolvable") };
    return withCells(this.mistakes(marks) ?? this.clash(marks) ?? this.nextStep(noted), (cell) => placeOf(board, cell));
  }

  mistakes(marks) {
    const { board, decided, solutions } = this.page, { words } = this.layout;
    const sets = solutions?.map((solution) => new Set(solution)), inAll = (cell, isStar) => sets?.every((stars) => stars.has(cell) === isStar);
    const stars = cellsWhere(board, (cell) => marks[cell] === STAR && (decided[cell] === NOTE || inAll(cell, false)));
    const notes = cellsWhere(board, (cell) => marks[cell] === NOTE && (decided[cell] === STAR || inAll(cell, true)));
    const sentences = Object.entries({ "wrong stars": stars, "wrong notes": notes }).filter(([, cells]) => cells.length);
    const said = sentences.map(([name, cells]) => words.say(name, { cells }));
    if (board.ownRule && judge(board, marks).filled) said.push(words.say("only the rule", { rule: board.ownRule }));
    return sentences.length ? { text: said.join(" "), wrong: [...stars, ...notes] } : null;
  }

  // Find marks that cannot all be right. With several solutions, that can happen though each is fine by itself.
  clash(marks) {
    const { words, unit } = this.layout, { touching, overfull } = judge(this.page.board, marks);
    if (touching.length) return { text: words.say("touching", { cells: touching }) };
    if (overfull.length) return { text: words.say("too many stars", { units: overfull.map(unit) }) };
    return this.fitting(marks)?.length === 0 ? { text: words.say("clash", { which: "" }) } : null;
  }

  // The solutions that have these marks, if the page knows them all.
  fitting(marks) {
    const { board, solutions } = this.page, stars = cellsWhere(board, (cell) => marks[cell] === STAR);
    return solutions?.filter((solution) => stars.every(among(solution)) && solution.every((cell) => marks[cell] !== NOTE));
  }

  nextStep(marks) {
    const position = this.layout.position(marks), { words } = position;
    const stars = cellsWhere(this.page.board, (cell) => marks[cell] === STAR && clearedBy(position, [cell]).length);
    if (stars.length) {
      const text = words.say("neighbours", { around: words.around(words.say("the stars", { cells: stars })) });
      return { technique: "neighbours", level: 1, text, empty: clearedBy(position, stars), cells: stars };
    }
    const easy = easyStep(position), ruled = this.ruleStep(position, marks);
    const usual = easy ?? (ruled?.level < 4 ? null : this.hardStep(position));
    if (ruled && !(usual?.level <= ruled.level)) return ruled;
    const step = usual ?? this.bareStep(position, marks);
    if (!step) return { text: words.say(this.page.verdict === "multiple" ? "no shared step" : "no step") };
    return withNeighbours(position, cellsOf(step).length ? words.concluded(step) : { ...step, text: words.say("dead end", step) });
  }

  // The first of the explanation's steps by a rule of the author's own that is open, and has the marks that it needs.
  ruleStep(position, marks) {
    const { board, ruleSteps } = this.page, number = (place) => numberOf(board, place);
    const applies = (step) => cellsOf(step).some(position.isOpen) && step.after.every(([place, mark]) => marks[number(place)] === mark);
    return ruleSteps.map((step) => withCells(step, number)).find(applies);
  }

  // The lightest step above level 3, and a plain one if there is any.
  hardStep(position) {
    const { board, steps, reasoning: { levels, mostLinks, burden } } = this.page;
    const numbered = steps.map((step) => withCells(step, (place) => numberOf(board, place)));
    const stored = numbered.filter((step) => cellsOf(step).some(position.isOpen)).slice(0, STORED_STEPS_TRIED);
    const retold = stored.map((step) => (step.chain.length ? replayed(position, step) : coverStep(position, step)));
    const found = [...retold, ...newWhatIfs(position)].filter(Boolean).map((step) => {
      const links = step.chain.slice(1), isHard = links.length > mostLinks || [step, ...links].some((part) => part.isHard);
      const ofLink = ({ units: { length }, tiles, technique, spare = 0 }) => length + burden.tile * tiles.length + burden.many_units * Math.max(0, length - 4)
        + (levels[3].includes(technique) ? burden.level_3 : 0) + burden.spare * spare;
      return { ...step, level: 4, isHard, weight: links.length ? burden.assumption + sum(links.map((link) => burden.link + ofLink(link))) : ofLink(step) };
    });
    return least(found, ({ isHard, isCrossing, chain, weight }) => [Number(isHard), Number(Boolean(isCrossing ?? chain.at(-1)?.isCrossing)), weight]);
  }

  // A mark with no argument: one that all the solutions from here share, or else a star of one of them.
  bareStep(position, marks) {
    const { words } = position, { decided } = this.page, fitting = this.fitting(marks), cells = position.openCells();
    const isShared = (mark) => (cell) => decided[cell] === mark || fitting?.every((solution) => solution.includes(cell) === (mark === STAR));
    const [stars, empty] = [STAR, NOTE].map((mark) => cells.filter(isShared(mark)).slice(0, 1));
    const step = { ...BLANK_STEP, technique: "search", level: 5, isHard: true };
    if (stars.length) return { ...step, stars, text: words.say("search", { claim: words.areStars(stars) }) };
    if (empty.length) return { ...step, empty, text: words.say("search", { claim: words.areEmpty(empty) }) };
    const chosen = cells.filter(among(fitting?.[0] ?? [])).slice(0, 1);
    return chosen.length ? { ...step, technique: "choice", isHard: false, stars: chosen, text: words.say("choice", { cells: chosen }) } : null;
  }
}

// A step with each of its cells written in another way.
function withCells(partial, write) {
  const step = { ...BLANK_STEP, ...partial }, lists = ["stars", "empty", "wrong", "cells"].map((part) => [part, step[part].map(write)]);
  return { ...step, ...Object.fromEntries(lists), tiles: step.tiles.map((tile) => tile.map(write)), chain: step.chain.map((link) => withCells(link, write)) };
}
