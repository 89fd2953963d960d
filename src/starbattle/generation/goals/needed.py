"""The goal that a variant needs each of its added rules, and each of its boards."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from starbattle.errors import BudgetError, InputError
from starbattle.generation.goals import Goal, Score
from starbattle.propagation.engine import position_for
from starbattle.propagation.position import Position
from starbattle.puzzle import Puzzle
from starbattle.rules import CLASSIC, Rules
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Solution, Verdict, cells_of, grid_of

_LARGE, _BAND, _BRANCHES = 30, 16, 200
"""Past this size, a search of the whole board gets lost. A second solution is then looked for in
one band of so many lines at a time, with so many branches."""
_BONUS = 9
"""The height of each rule that is needed: more than a move may give up."""


@dataclass(frozen=True)
class Needed(Goal):
    """Another goal is met, and without any one rule or board there is a second solution."""

    goal: Goal

    def fresh(self) -> Self:
        return replace(self, goal=self.goal.fresh())

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        loose = len(added_rules(position.rules)) + len(position.units.layouts)
        score = self.goal.score(position, floor - _BONUS * loose, deadline)
        if score and score.is_met:
            puzzle = position.puzzle()
            solution = (
                Oracle(puzzle, deadline).find({}) if puzzle.regions.size > _LARGE**2 else None
            )
            needed = [_is_ambiguous(*each, solution, deadline) for each in _loosened(puzzle)]
            height = score.height + _BONUS * sum(needed)
            score = score._replace(height=height, is_met=all(needed))
        return score if score and (score.height >= floor or score.is_met) else None


def added_rules(rules: Rules) -> dict[str, Rules]:
    """For each rule that only forbids more, the rules without it."""
    names: list[str] = [
        name
        for name in ("diagonals", "areas", "wrap", "constraints")
        if getattr(rules, name) != getattr(CLASSIC, name)
    ]
    if rules.apart == "knight":
        names.append("apart")
    return {name: rules.replace(**{name: getattr(CLASSIC, name)}) for name in names}


def _loosened(puzzle: Puzzle) -> Iterator[tuple[object, int, Rules]]:
    """The puzzle's regions, stars and rules, without each added rule and each board in turn."""
    rules, layouts = puzzle.rules, [puzzle.regions, *puzzle.rules.twins]
    for without in added_rules(rules).values():
        yield puzzle.regions, puzzle.stars, without
    for dropped in range(len(layouts) if rules.twins else 0):
        first, *twins = layouts[:dropped] + layouts[dropped + 1 :]
        yield first, puzzle.stars, rules.replace(twins=twins)


def _is_ambiguous(
    regions: object, stars: int, rules: Rules, solution: Solution | None, deadline: Deadline
) -> bool:
    """Whether a second solution is found. Given a `solution`, it is looked for only near that."""
    try:
        puzzle = Puzzle(regions, stars, rules=rules)
    except InputError:  # What is left asks for no star at all.
        return True
    if solution is None:
        return Oracle(puzzle, deadline).decide({})[0] == Verdict.MULTIPLE
    position, is_star = position_for(puzzle), grid_of(solution, puzzle.size)
    for lines in np.indices(is_star.shape):
        for first in range(0, lines.max(), _BAND // 2):
            is_kept = (lines < first) | (lines >= first + _BAND)
            position.rewind(0)
            position.mark(cells_of(is_star & is_kept))
            with suppress(BudgetError):
                if Backtracker(position).advance(deadline, _BRANCHES, by=2):
                    return True
    return False
