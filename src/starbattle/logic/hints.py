"""Hints: mistakes first, and then the easiest step from the player's position."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from starbattle.errors import BudgetError
from starbattle.game import Game, a_game
from starbattle.limits import Deadline
from starbattle.logic.direct import take_easiest
from starbattle.logic.mistakes import what_is_wrong
from starbattle.logic.phrases import agree, cells_named
from starbattle.logic.searched import take_searched
from starbattle.logic.step import Step
from starbattle.logic.tallies.reckoner import Reckoner
from starbattle.logic.whatif import take_what_if
from starbattle.position import Position
from starbattle.progress import shows_progress
from starbattle.puzzle import Puzzle
from starbattle.solvers.oracle import Oracle

_WORK = 100_000_000
"""How much a hint may spend on looking for a what-if: about a second."""
_TALLY_WORK = 3 * _WORK
"""Tallies have a budget of their own."""


@shows_progress("thinking")
def hint(game: Game | Puzzle, *, gentle: bool = False, time_limit: float | None = None) -> Step:
    """The player's mistakes, if there are any; else the easiest next step, with its argument.

    With `gentle`, the step says where to look and keeps the move to itself. Without a
    `time_limit`, it gives up after 20 seconds.
    """
    game = a_game(game)
    step = replace(_next_step(game, Deadline.budgeted(time_limit)), game=game)
    return step.gently() if gentle else step


def _next_step(game: Game, deadline: Deadline) -> Step:
    if game.is_solved:
        return Step("solved", 0, "The puzzle is solved.")
    puzzle, stars, notes = game.puzzle, game.stars, game.notes
    marks = dict.fromkeys(notes, False) | dict.fromkeys(stars, True)
    oracle = Oracle(puzzle, deadline)
    solution = oracle.find(marks)
    if solution is None:
        return what_is_wrong(game, marks, oracle)
    position = Position(puzzle.regions, puzzle.stars)
    return (
        take_marks(position, game)
        or take_easiest(position)
        or _what_if(position, deadline)
        or take_searched(position, solution, oracle)
    )


def take_marks(position: Position, game: Game) -> Step | None:
    """Put the player's marks on the position. The step is the X notes missing round the stars."""
    position.mark(empty=game.notes)
    before, stars = position.facts, []
    for star in game.stars:
        facts = position.facts
        position.mark([star])
        stars += [star] * (position.facts > facts + 1)
    if not stars:
        return None
    which = f"the {agree(stars, 'star', 'stars')} at {cells_named(stars)}"
    return Step(
        "neighbours",
        1,
        f"Stars never touch, so the cells around {which} are empty.",
        empty=position.decided(False, before),
        cells=tuple(stars),
        pointer=f"Look around {which}.",
    )


def _what_if(position: Position, deadline: Deadline) -> Step | None:
    """Short and long what-ifs on a star share one budget."""
    position.most_work = position.board.work + _WORK
    for take in take_what_if, _take_tallies, partial(take_what_if, is_long=True):
        with suppress(BudgetError):
            if step := take(position, deadline):
                return step
    return None


def _take_tallies(position: Position, deadline: Deadline) -> Step | None:
    left = position.most_work - position.board.work
    position.most_work = position.board.work + _TALLY_WORK
    try:
        return Reckoner(position, deadline).take()
    finally:
        position.most_work = position.board.work + left
