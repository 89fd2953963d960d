"""How hard a puzzle is: its level, and a finer score."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field

import numpy as np

from starbattle.kernels import codes
from starbattle.limits import Deadline
from starbattle.logic.levels import (
    SEARCH,
    TALLIES,
    TECHNIQUES,
    WHAT_IF,
    easiest_rule,
    soonest_refuted,
    what_if_rounds,
)
from starbattle.logic.tallies.reckoner import Reckoner
from starbattle.position import Position
from starbattle.progress import shows_progress
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import Record, Verdict

RATER = 2
"""Goes up whenever a level or a score changes."""

_COSTS = {1: 0, 2: 1, 3: 3, 4: 5, 5: 200}
"""What a round of each level costs on an empty board. A what-if costs this for each round.

Tallies count as their longest allowed what-if. Search grows with the rounds allowed, too.
"""

_WINDING = 6
"""The one fitted weight: the least whole number at which the score follows published grades."""


@dataclass(frozen=True)
class Rating:
    """All but `verdict` and `rater` is None or empty unless the puzzle is unique."""

    verdict: Verdict
    level: int | None = None
    """The puzzle can be solved with this level, 1 to 5, and not with the one below."""
    score: float | None = None
    """`effort`, plus a term for how far the region borders wind. Compare within one size."""
    effort: float | None = None
    """The reasoning alone: 0 for level 1, and one more each time that the work doubles."""
    techniques: Mapping[str, int] = field(default_factory=dict, hash=False)
    """In how many rounds each technique was the easiest one left."""
    rater: int = RATER

    def to_record(self) -> Record:
        return asdict(self)

    def __str__(self) -> str:
        if self.level is None:
            return f"not rated: the verdict is {self.verdict}"
        used = ", ".join(f"{name} x{rounds}" for name, rounds in self.techniques.items())
        return f"level {self.level}, score {self.score:.1f}: {used}"


@shows_progress("rating")
def rate(puzzle: Puzzle, *, time_limit: float | None = None) -> Rating:
    """Solve the puzzle in rounds, each being all that the easiest useful technique finds.

    No choice is made along the way, so rotating or reflecting a puzzle changes nothing.
    """
    deadline = Deadline(time_limit)
    verdict, _ = Oracle(a_puzzle(puzzle), deadline).decide({})
    if verdict != Verdict.UNIQUE:
        return Rating(verdict)
    rounds = sorted(_rounds(Position(puzzle.regions, puzzle.stars), deadline))
    effort = math.log2(1 + sum(cost for *_, cost in rounds) / puzzle.size**2)
    score = effort + _WINDING * max(0, _winding(puzzle) - 1)
    used = dict(Counter(technique for _, technique, _ in rounds))
    return Rating(verdict, rounds[-1][0], round(score, 2), round(effort, 2), used)


def _rounds(position: Position, deadline: Deadline) -> Iterator[tuple[int, str, int]]:
    """The level, technique and cost of each round. A step is harder to find among more cells."""
    reckoner = Reckoner(position, deadline)
    while open_cells := position.open_cells:
        deadline.check()
        if (rule := easiest_rule(position, codes.LEVEL_3)) is not None:
            technique, level = TECHNIQUES[rule]
            yield level, technique, _COSTS[level] * open_cells
            continue
        most = what_if_rounds(position.board.stars)
        cells, taken, _ = soonest_refuted(position, codes.LEVEL_3, most, deadline)
        if cells:
            position.mark(empty=cells)
            yield 4, WHAT_IF, _COSTS[4] * (1 + taken) * open_cells
        elif reckoner.advance():
            yield 4, TALLIES, _COSTS[4] * (1 + reckoner.rounds) * open_cells
        else:
            yield 5, SEARCH, _COSTS[5] * most * open_cells
            return


def _winding(puzzle: Puzzle) -> float:
    """The length of the borders, over what it would be if the regions were equal squares."""
    regions, size = puzzle.regions, puzzle.size
    length = np.count_nonzero(np.diff(regions, axis=0)) + np.count_nonzero(np.diff(regions, axis=1))
    return float(length / (2 * size * (math.sqrt(size) - 1)))
