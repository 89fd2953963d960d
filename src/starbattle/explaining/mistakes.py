"""Finding what is wrong with marks that lead to no solution."""

from dataclasses import replace

from starbattle.explaining.paring import pared
from starbattle.explaining.step import Step
from starbattle.game import Game
from starbattle.propagation.phrases import agree, cells_named, units_named
from starbattle.propagation.sentences import say
from starbattle.puzzle import units_of, without_rule
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import Cell, Solution, Verdict, counted, listed


def what_is_wrong(game: Game, oracle: Oracle) -> Step:
    """Explain why a game's marks lead to no solution.

    A mark is wrong only if no solution has it.
    """
    marks, (verdict, witnesses) = game.givens, oracle.decide({})
    if verdict == Verdict.UNSOLVABLE:
        return Step("unsolvable", 0, say("unsolvable"))
    known = [set(solution) for solution in witnesses]
    wrong = []
    for cell, is_star in sorted(marks.items()):
        if all((cell in stars) != is_star for stars in known):
            other: Solution | None = (
                None if verdict == Verdict.UNIQUE else oracle.find({cell: is_star})
            )
            if other:
                known.append(set(other))
            else:
                wrong.append(cell)
    step = _mistake(game, wrong, marks) if wrong else _clash(marks, oracle)
    rule = units_of(game.puzzle).own_rule
    if rule and Oracle(without_rule(game.puzzle), oracle.deadline).find(marks):
        return replace(step, text=f"{step.text} {say('only the rule', rule=rule.words)}")
    return step


def _mistake(game: Game, wrong: list[Cell], marks: dict[Cell, bool]) -> Step:
    stars, notes = ([cell for cell in wrong if marks[cell] == kind] for kind in (True, False))
    sentences = [
        say(sentence, cells=cells)
        for sentence, cells in (("wrong stars", stars), ("wrong notes", notes))
        if cells
    ]
    homes = tuple(sorted(set(map(units_of(game.puzzle).home_of, wrong))))
    how_many = counted(len(wrong), "mark")
    pointer = f"{how_many} {agree(wrong, 'is', 'are')} wrong, in {units_named(homes)}."
    return Step("mistake", 0, " ".join(sentences), wrong=tuple(wrong), units=homes, pointer=pointer)


def _clash(marks: dict[Cell, bool], oracle: Oracle) -> Step:
    """Find a small set of marks that no solution has all at once."""
    cells = sorted(marks, key=lambda cell: (marks[cell], cell))
    clash = pared(cells, lambda rest: oracle.find({cell: marks[cell] for cell in rest}) is None)
    kinds = (("star", True), ("X", False))
    parts = [
        f"the {name} at {cells_named(cells)}"
        for name, kind in kinds
        if (cells := [cell for cell in clash if marks[cell] == kind])
    ]
    text = say("clash", which=f": no solution has {listed(parts)} at once. Remove one of them")
    return Step("clash", 0, text, cells=tuple(sorted(clash)), pointer=say("clash", which=""))
