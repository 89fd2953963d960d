"""Random placements under any rules, each with a weight that makes up for the way it was drawn."""

import numpy as np

from starbattle.compiled.chance import Chance, Stream, below
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.propagation.engine import settle_board
from starbattle.propagation.lists.board import decide, home, is_counted, is_open, rewind
from starbattle.propagation.lists.position import ListPosition
from starbattle.propagation.lists.state import Lists
from starbattle.propagation.propagators import propagator_set
from starbattle.puzzle import units_of
from starbattle.research.rarity.space import Space
from starbattle.support.limits import Deadline
from starbattle.vocabulary import cells_of

_CELLS_AT_ONCE = 2**14
_PROPAGATORS = propagator_set("full unit", "room in a line", "room in a region", "squeeze")


@routine
def _descend(board: Lists, stream: Stream) -> float:
    """Decide the cells at random, and return one over the chance of that; 0 at a dead end."""
    weight = 1.0
    rewind(board, 0, -1)
    for cell in range(board.cells):
        if not settle_board(board, _PROPAGATORS):
            return 0.0
        if is_open(board, cell):
            row = home(board, cell, 0)
            need, left = 1, 2
            if is_counted(board, row):
                need, left = board.units[row].need, board.units[row].left
            is_star = below(stream, left) < need
            weight *= left / (need if is_star else left - need)
            decide(board, cell, is_star)
    return weight if settle_board(board, _PROPAGATORS) else 0.0


@kernel
def _draw(board: Lists, stream: Stream, stars: Array, weights: Array) -> None:
    for draw in range(len(weights)):
        weights[draw] = _descend(board, stream)
        for fact in board.facts[: board.committed]:
            stars[draw, fact.cell] = fact.is_star


def weighted_placements(
    space: Space, draws: int, chance: Chance, deadline: Deadline
) -> tuple[Array, Array]:
    """Draw placements, as rows of 0 and 1, and their weights.

    This is Knuth's estimator of a search tree: the weights' mean is, on average, the number of
    placements.
    """
    board, stream = ListPosition(space.regionless()).board, Stream()
    stream.state, at_once = chance.bits(62), _CELLS_AT_ONCE // space.area
    stars, weights = np.zeros((draws, space.area), np.int8), np.zeros(draws)
    for first in range(0, draws, at_once):
        deadline.check()
        _draw(board, stream, stars[first : first + at_once], weights[first : first + at_once])
    units = units_of(space.regionless())
    for draw in np.flatnonzero(weights).tolist() if units.own_rule else ():
        deadline.check()
        weights[draw] *= units.keep_own_rule(cells_of(stars[draw].reshape(space.geometry.shape)))
    return stars, weights
