"""Hints: mistakes first, and then the easiest step from the player's position."""

from dataclasses import replace

from starbattle.explaining.mistakes import what_is_wrong
from starbattle.explaining.path import Path
from starbattle.explaining.step import Step
from starbattle.explaining.techniques import RATER, TUTOR
from starbattle.game import Game, a_game
from starbattle.propagation.engine import position_for
from starbattle.propagation.position import Position
from starbattle.propagation.sentences import say
from starbattle.puzzle import Puzzle
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress

_WORK = 60_000_000
"""How much a hint may spend on each technique above level 3: under a second."""


@shows_progress("thinking")
def hint(game: Game | Puzzle, *, gentle: bool = False, time_limit: float | None = None) -> Step:
    """Point out the player's mistakes or, if there are none, argue the easiest next step.

    Args:
        game: A game; or a puzzle, for its first step.
        gentle: Say where to look, and keep the move back.
        time_limit: Seconds, after which it raises `TimeLimitError`: 20 by default.

    >>> import starbattle as sb
    >>> puzzle = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
    >>> print(sb.hint(sb.Game(puzzle).cycle(0, 0)))
    The star at r1c1 is wrong: no solution has one there.
    """
    game = a_game(game)
    step = replace(_next_step(game, Deadline.budgeted(time_limit)), game=game)
    return step.gently() if gentle else step


def _next_step(game: Game, deadline: Deadline) -> Step:
    if game.is_solved:
        return Step("solved", 0, "The puzzle is solved.")
    oracle, position = Oracle(game.puzzle, deadline), position_for(game.puzzle)
    if oracle.find(game.givens) is None:
        return what_is_wrong(game, oracle)
    techniques = RATER.techniques(position.stars, position.own_rule)
    path = Path(position, techniques, deadline, oracle, _WORK)
    step = _take_marks(position, game) or TUTOR.step(path)
    assert step, "search always has a step"
    return step


def _take_marks(position: Position, game: Game) -> Step | None:
    """Put the player's marks on the position. If Xs are missing round a star, return that step."""
    position.mark(empty=game.notes)
    before, stars = position.facts, []
    for star in game.stars:
        facts = position.facts
        position.mark([star])
        if position.facts > facts + 1:
            stars.append(star)
    if not stars:
        return None
    which = say("the stars", cells=stars)
    spacing = position.geometry.spacing
    return Step(
        "neighbours",
        1,
        say("neighbours", never=spacing.never, around=spacing.around.format(which)),
        empty=position.decided(False, before),
        cells=tuple(stars),
        pointer=f"Look around {which}.",
    )
