"""How hard a puzzle is: its level, and a finer score."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from starbattle.explaining.path import Path, Round
from starbattle.explaining.techniques import RATER
from starbattle.game import Game, a_game
from starbattle.propagation.position import Position
from starbattle.puzzle import Puzzle
from starbattle.solvers.backtrack import position_of
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.support.threads import threads
from starbattle.vocabulary import Record, Verdict


@dataclass(frozen=True)
class Rating:
    """How hard a puzzle is, as `rate` finds it.

    Only a unique puzzle is rated. For any other, the level and the effort are None.
    """

    verdict: Verdict
    """Whether the puzzle has one solution, several or none."""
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
        object.__setattr__(self, "rater", self.rater or RATER.version)

    def to_record(self) -> Record:
        """The rating as a dictionary that JSON can hold."""
        return asdict(self)

    def __str__(self) -> str:
        if self.level is None:
            return f"not rated: the verdict is {self.verdict}"
        used = ", ".join(f"{name} x{rounds}" for name, rounds in self.techniques.items())
        return f"level {self.level}, score {self.score:.1f}: {used}"


def rounds_of(position: Position, oracle: Oracle, level: int = 5) -> list[Round]:
    techniques = RATER.techniques(position.stars, position.own_rule).up_to(level)
    return list(Path(position, techniques, oracle.deadline, oracle).rounds())


@shows_progress("rating")
def rate(puzzle: Puzzle | Game, *, jobs: int = 1, time_limit: float | None = None) -> Rating:
    """Find a puzzle's level and effort.

    The puzzle is solved in rounds. In each, the easiest technique that makes progress marks all
    that it finds. No choice is made on the way, so turning or reflecting a puzzle changes nothing.

    Args:
        puzzle: A puzzle; or a game, whose marks are givens.
        jobs: How many cores a hard puzzle may use. The result is the same.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.rate(sb.generate("medium", seed=1)).level
    3
    """
    game, deadline = a_game(puzzle), Deadline(time_limit)
    oracle, position = Oracle(game, deadline), position_of(game)
    with threads(jobs):
        verdict, _ = oracle.decide({})
        if verdict != Verdict.UNIQUE or position is None:
            return Rating(verdict)
        rounds = rounds_of(position, oracle)
    effort = RATER.effort(RATER.work(rounds), position.regions.size)
    used = sorted((each.technique.level, each.technique.name) for each in rounds)
    level = used[-1][0] if used else 1
    techniques = dict(Counter(name for _, name in used))
    return Rating(verdict, level, effort, effort, techniques)
