"""A whole solution, step by step."""

from dataclasses import dataclass, field, replace
from textwrap import indent
from typing import Any

from starbattle.errors import TimeLimitError
from starbattle.explaining.covers.lemmas import with_lemmas
from starbattle.explaining.path import Path
from starbattle.explaining.rating import rounds_of
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.explaining.techniques import RATER, TUTOR
from starbattle.game import Game, a_game
from starbattle.propagation.phrases import agree, cells_named
from starbattle.puzzle import Puzzle, geometry_of
from starbattle.solvers.backtrack import position_of
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import named
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.support.showing import views
from starbattle.support.threads import threads
from starbattle.vocabulary import BLOCKED, Mark, Record, Solution, Verdict, cells_of, counted


@dataclass(frozen=True)
class Explanation:
    """A puzzle solved step by step, as `explain` gives it. Print it to read the steps."""

    steps: tuple[Step, ...]
    """The steps in order. Each holds in every solution."""
    solved: bool
    """Whether the steps place every star."""
    verdict: Verdict
    """Whether the puzzle has one solution, several or none."""
    conclusion: str
    """A sentence that says that the puzzle is solved, or why the steps stop."""
    game: Game = field(repr=False)
    """The position after the last step."""

    def to_record(self) -> Record:
        """The explanation as a dictionary that JSON can hold."""
        steps = [step.to_record() for step in self.steps]
        return {
            "steps": steps,
            "solved": self.solved,
            "verdict": self.verdict,
            "conclusion": self.conclusion,
        }

    def efforts(self, *, time_limit: float | None = None) -> tuple[float, ...]:
        """The effort spent by the end of each step. The last is the puzzle's whole effort.

        It is what `rate` has counted by the time that it leaves as few cells open as the step does.
        """
        games = [*(step.game for step in self.steps if step.game), self.game]
        if (position := position_of(games[0])) is None:
            return ()
        oracle = Oracle(games[0], Deadline(time_limit))
        rounds, board = rounds_of(position, oracle, _top_level(self.verdict)), self.game.puzzle
        cells = {*cells_of(board.regions != BLOCKED)}
        return tuple(
            RATER.effort(
                RATER.work(it for it in rounds if it.open_cells > left), board.regions.size
            )
            for left in (len(cells.difference(game.givens)) for game in games[1:])
        )

    def plot(self, ax: Any = None, *, time_limit: float | None = None) -> Any:
        """Plot the `efforts`, with each step's level, on a matplotlib axis; and return that."""
        return views().plot_efforts(self.steps, self.efforts(time_limit=time_limit), ax)

    def __str__(self) -> str:
        steps = (
            f"{number:>3}. [{step.technique}] " + indent(step.text, " " * 7).lstrip()
            for number, step in enumerate(self.steps, 1)
        )
        return "\n".join([*steps, self.conclusion])

    def _repr_html_(self) -> str:
        return str(views().stepper_html(self.steps, self.game, self.conclusion, str(self)))


@shows_progress("explaining")
def explain(
    puzzle: Puzzle | Game, *, jobs: int = 1, time_limit: float | None = None
) -> Explanation:
    """Solve a puzzle by the easiest step each time. If it is not unique, stop where logic does.

    Args:
        puzzle: A puzzle; or a game, whose marks are givens.
        jobs: How many cores a hard puzzle may use. The result is the same.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> explanation = sb.explain(sb.generate("easy", seed=4))
    >>> explanation.solved, explanation.steps[0].technique
    (True, 'room in a region')
    """
    with threads(jobs):
        return explained(a_game(puzzle), Deadline(time_limit), in_part=False)


def explained(game: Game, deadline: Deadline, in_part: bool) -> Explanation:
    """Explain a game. With `in_part`, return the steps found so far when the time runs out."""
    oracle, position = Oracle(game, deadline), position_of(game)
    if position is None:
        never = geometry_of(game.puzzle).spacing.never
        text = f"Two of the stars {never}, so the puzzle has no solution with these marks."
        return Explanation((), False, Verdict.UNSOLVABLE, text, game)
    puzzle = named(game.givens)
    verdict, steps = Verdict.UNKNOWN, []
    game = game.mark(position.decided(False), Mark.X)
    try:
        verdict, witnesses = oracle.decide({})
        techniques = RATER.techniques(position.stars, position.own_rule)
        path = Path(position, techniques.up_to(_top_level(verdict)), deadline, oracle)
        for step in TUTOR.steps(path):
            steps.append(replace(step, game=game))
            game = step.apply(game)
    except TimeLimitError:
        if not in_part:
            raise
        return Explanation(tuple(steps), False, verdict, "No further step was found in time.", game)
    steps = list(with_lemmas(steps, path))
    stop = f"Logic stops here, with {counted(position.open_cells, 'cell')} open"
    if verdict == Verdict.UNIQUE:
        conclusion = "The puzzle is solved."
    elif verdict == Verdict.MULTIPLE:
        conclusion = f"{stop}, and {puzzle} has more than one solution: {_compared(*witnesses)}."
    elif steps and steps[-1].technique == CONTRADICTION:
        conclusion = f"That is a contradiction, so {puzzle} has no solution."
    else:
        conclusion = f"{stop}. A search shows that {puzzle} has no solution."
    return Explanation(tuple(steps), verdict == Verdict.UNIQUE, verdict, conclusion, game)


def _compared(first: Solution, second: Solution) -> str:
    one, other = sorted(set(first) - set(second)), sorted(set(second) - set(first))
    if not (one and other):
        added = one + other
        return (
            f"one is another with {agree(added, 'a star', 'stars')} more, at {cells_named(added)}"
        )
    return f"where one has stars at {cells_named(one)}, another has them at {cells_named(other)}"


def _top_level(verdict: Verdict) -> int:
    return 5 if verdict == Verdict.UNIQUE else 4
