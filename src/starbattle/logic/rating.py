"""How hard a puzzle is: its level, and a finer score."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field

from starbattle.deduction.position import Position
from starbattle.game import Game, a_game
from starbattle.logic.path import Path, Round
from starbattle.logic.techniques import techniques_for
from starbattle.puzzle import Puzzle
from starbattle.solvers.backtrack import position_of
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Record, Verdict

RATER = 3
"""Goes up whenever a level or a score changes."""


@dataclass(frozen=True)
class Rating:
    """All but `verdict` and `rater` is None or empty unless the puzzle is unique."""

    verdict: Verdict
    level: int | None = None
    """The puzzle can be solved with this level, 1 to 5, and not with the one below."""
    score: float | None = None
    """The same as `effort`."""
    effort: float | None = None
    """How much reasoning it takes: one more each time that the work doubles."""
    techniques: Mapping[str, int] = field(default_factory=dict, hash=False)
    """In how many rounds each technique was the easiest one left."""
    rater: int | None = None
    """The version of the rater. If none is given, it is today's."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rater", self.rater or RATER)

    def to_record(self) -> Record:
        return asdict(self)

    def __str__(self) -> str:
        if self.level is None:
            return f"not rated: the verdict is {self.verdict}"
        used = ", ".join(f"{name} x{rounds}" for name, rounds in self.techniques.items())
        return f"level {self.level}, score {self.score:.1f}: {used}"


def work_of(rounds: Iterable[Round]) -> int:
    """Among more open cells there are more places to look, and more to see in each."""
    return sum(each.effort * each.open_cells**2 for each in rounds)


def effort_of(work: int, size: int) -> float:
    return round(math.log2(1 + work / size**4), 2)


def effort_bounds(
    size: int, stars: int, level: int, fewest_open: int, most_open: int
) -> tuple[float, float]:
    """No puzzle with so many open cells, of this level or a lower one, has an effort outside these.

    Only a full unit costs nothing, and an empty board has none, so the first round costs at least
    1. Every round decides a cell, so at worst the dearest technique decides them one at a time.
    """
    dearest = max(each.most_effort for each in techniques_for(stars).up_to(level).techniques)
    most = sum(dearest * cells**2 for cells in range(most_open + 1))
    return effort_of(fewest_open**2, size), effort_of(most, size)


def rounds_of(position: Position, oracle: Oracle, level: int = 5) -> list[Round]:
    techniques = techniques_for(position.stars).up_to(level)
    return list(Path(position, techniques, oracle.deadline, oracle).rounds())


@shows_progress("rating")
def rate(puzzle: Puzzle | Game, *, time_limit: float | None = None) -> Rating:
    """A puzzle's level and effort.

    It is solved in rounds, each being all that the easiest useful technique finds. No choice is
    made along the way, so rotating or reflecting a puzzle changes nothing.

    Args:
        puzzle: A puzzle; or a game, whose marks are givens.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.rate(sb.generate("medium", seed=1)).level
    3
    """
    game, deadline = a_game(puzzle), Deadline(time_limit)
    oracle, position = Oracle(game, deadline), position_of(game)
    verdict, _ = oracle.decide({})
    if verdict != Verdict.UNIQUE or position is None:
        return Rating(verdict)
    rounds = rounds_of(position, oracle)
    effort = effort_of(work_of(rounds), position.size)
    used = sorted((each.technique.level, each.technique.name) for each in rounds)
    level = used[-1][0] if used else 1
    techniques = dict(Counter(name for _, name in used))
    return Rating(verdict, level, effort, effort, techniques)
