"""A whole solution, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from textwrap import indent

from starbattle.errors import TimeLimitError
from starbattle.game import Game
from starbattle.limits import Deadline
from starbattle.logic.direct import CONTRADICTION, take_easiest, take_full_units
from starbattle.logic.phrases import cells_named
from starbattle.logic.searched import take_searched
from starbattle.logic.step import Step
from starbattle.logic.tallies.reckoner import Reckoner
from starbattle.logic.whatif import take_what_if
from starbattle.position import Position
from starbattle.progress import shows_progress
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import Record, Solution, Verdict, counted


@dataclass(frozen=True)
class Explanation:
    """Steps in order, each of which holds in every solution."""

    steps: tuple[Step, ...]
    solved: bool
    verdict: Verdict
    conclusion: str
    """That the puzzle is solved, or why the steps stop."""
    game: Game = field(repr=False)
    """The position after the last step."""

    def to_record(self) -> Record:
        steps = [step.to_record() for step in self.steps]
        return {
            "steps": steps,
            "solved": self.solved,
            "verdict": self.verdict,
            "conclusion": self.conclusion,
        }

    def __str__(self) -> str:
        steps = (
            f"{number:>3}. [{step.technique}] " + indent(step.text, " " * 7).lstrip()
            for number, step in enumerate(self.steps, 1)
        )
        return "\n".join([*steps, self.conclusion])

    def _repr_html_(self) -> str:
        from starbattle.render.stepper import stepper_html

        return stepper_html(self)


@shows_progress("explaining")
def explain(puzzle: Puzzle, *, time_limit: float | None = None) -> Explanation:
    """Solve a puzzle by the easiest step each time. If it is not unique, stop where logic does."""
    return explained(a_puzzle(puzzle), Deadline(time_limit), in_part=False)


def explained(puzzle: Puzzle, deadline: Deadline, in_part: bool) -> Explanation:
    """With `in_part`, the deadline ends the steps and raises nothing."""
    oracle, position = Oracle(puzzle, deadline), Position(puzzle.regions, puzzle.stars)
    verdict, game, steps = Verdict.UNKNOWN, Game(puzzle), []
    try:
        verdict, witnesses = oracle.decide({})
        for step in _steps(position, witnesses[0] if verdict == Verdict.UNIQUE else None, oracle):
            steps.append(replace(step, game=game))
            game = step.apply(game)
    except TimeLimitError:
        if not in_part:
            raise
        return Explanation(tuple(steps), False, verdict, "No further step was found in time.", game)
    stop = f"Logic stops here, with {counted(position.open_cells, 'cell')} open"
    if verdict == Verdict.UNIQUE:
        conclusion = "The puzzle is solved."
    elif verdict == Verdict.MULTIPLE:
        one, other = (sorted(set(a) - set(b)) for a, b in (witnesses, witnesses[::-1]))
        conclusion = f"{stop}, and the puzzle has more than one solution: where one has stars at "
        conclusion += f"{cells_named(one)}, another has them at {cells_named(other)}."
    elif steps and steps[-1].technique == CONTRADICTION:
        conclusion = "That is a contradiction, so the puzzle has no solution."
    else:
        conclusion = f"{stop}. A search shows that the puzzle has no solution."
    return Explanation(tuple(steps), verdict == Verdict.UNIQUE, verdict, conclusion, game)


def _steps(position: Position, solution: Solution | None, oracle: Oracle) -> Iterator[Step]:
    """Level 5 is used only if there is one `solution`, which only search is shown."""
    deadline = oracle.deadline
    reckoner = Reckoner(position, deadline)
    for _ in range(position.open_cells + 1):
        deadline.check()
        step = take_easiest(position) or take_what_if(position, deadline) or reckoner.take()
        if step is None and solution and position.open_cells:
            step = take_what_if(position, deadline, is_long=True) or take_searched(
                position, solution, oracle
            )
        if step is None:
            return
        after = take_full_units(position) if step.stars else None
        if after and after.technique != CONTRADICTION:
            empty = tuple(sorted(step.empty + after.empty))
            step, after = replace(step, text=f"{step.text} {after.text}", empty=empty), None
        yield from filter(None, [step, after])
        if (after or step).technique == CONTRADICTION:
            return
