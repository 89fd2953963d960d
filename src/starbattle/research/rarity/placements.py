"""Random placements under any rules, each with a weight that makes up for the way it was drawn.

This is sequential Monte Carlo. Many placements grow side by side, row by row. After each row, those
of much weight are copied into the places of those that have met a dead end.
"""

import math
from typing import Annotated

import numpy as np

from starbattle.compiled.bits import count
from starbattle.compiled.chance import Chance, Stream, below
from starbattle.compiled.jit import by_struct, kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.errors import BudgetError
from starbattle.propagation.board import ROW, Board
from starbattle.propagation.boards import AnyBoard, cell_of, decide, is_open, rewind
from starbattle.propagation.engine import position_for, settle_board
from starbattle.propagation.lists.board import home, is_counted
from starbattle.propagation.lists.state import Lists
from starbattle.propagation.propagators import propagator_set
from starbattle.puzzle import units_of
from starbattle.research.rarity.space import Space
from starbattle.support.limits import Deadline
from starbattle.vocabulary import WORD, cells_of

_CELLS_AT_ONCE = 2**14
_HEAVIEST = 1e250
_CHOICES = np.array([[float(math.comb(n, k)) for k in range(WORD + 2)] for n in range(WORD + 2)])
_PROPAGATORS = propagator_set("full unit", "room in a line", "room in a region", "squeeze")


class _Rows(Struct):
    """The rows that are on the board."""

    stream: Stream
    width: int
    laid: int
    facts: Annotated[Array, int, WORD + 1]
    """How many facts the board had before each row."""
    stars: Annotated[Array, np.int8, WORD**2]


@routine
def _odds_on_masks(board: Board, cell: int) -> tuple[int, int]:
    """The stars that a cell's row needs, and its open cells."""
    return board.need[ROW, cell // board.size], count(board.open[ROW, cell // board.size])


@routine
def _odds_in_lists(board: Lists, cell: int) -> tuple[int, int]:
    row = home(board, cell, 0)
    return (board.units[row].need, board.units[row].left) if is_counted(board, row) else (1, 2)


_odds = by_struct({Board: _odds_on_masks, Lists: _odds_in_lists})


@routine
def _lay(board: AnyBoard, rows: _Rows, stars: Array, until: int) -> None:
    """Put some rows of stars on the board. Those that are there already stay."""
    same = 0
    while same < min(rows.laid, until) * rows.width and rows.stars[same] == stars[same]:
        same += 1
    rewind(board, rows.facts[same // rows.width], 0)
    for row in range(same // rows.width, until):
        for cell in range(row * rows.width, (row + 1) * rows.width):
            rows.stars[cell] = stars[cell]
            if is_open(board, cell):
                decide(board, cell, stars[cell] > 0)
        settle_board(board, _PROPAGATORS)
        rows.facts[row + 1] = board.committed
    rows.laid = until


@routine
def _draw_row(board: AnyBoard, rows: _Rows, stars: Array, row: int) -> float:
    """Decide a row's cells at random, and return one over the chance of that; 0 at a dead end."""
    weight = 1.0
    for cell in range(row * rows.width, (row + 1) * rows.width):
        if is_open(board, cell):
            need, left = _odds(board, cell)
            is_star = below(rows.stream, left) < need
            weight *= left / (need if is_star else left - need)
            decide(board, cell, is_star)
            if not settle_board(board, _PROPAGATORS):
                return 0.0
    for fact in range(rows.facts[row] if row else 0, board.committed):
        stars[cell_of(board, fact)] = board.facts[fact].is_star
    return weight


@kernel
def _add_row(board: AnyBoard, rows: _Rows, row: int, stars: Array, weights: Array) -> None:
    if not row:
        rewind(board, 0, -1)
        if not settle_board(board, _PROPAGATORS):
            return
        rows.facts[0] = board.committed
    for draw in range(len(weights)):
        _lay(board, rows, stars[draw], row)
        weights[draw] = _draw_row(board, rows, stars[draw], row)


def resampled(weights: Array, count: int, chance: Chance) -> Array:
    """Choose `count` places, each about as often as its weight says: systematic resampling."""
    ends = np.cumsum(weights, dtype=float)
    points = (np.arange(count) + chance.bits(31) / 2**31) / count * ends[-1]
    places: Array = np.searchsorted(ends[:-1], points, "right")
    return places


def _promise(stars: Array, counts: Array, rows: int) -> Array:
    """Guess how many ways each of some begun placements has to fill its last `rows` rows.

    It takes each column, and each strip of two, by itself. That overstates the differences, and its
    square root gives the least spread at 21/5 and 25/6. The guess only decides what is copied, so
    any that is above 0 leaves the weights fair.
    """
    needs, last = (counts - stars.sum(1)).clip(min=0), stars[:, -1:].sum(1)

    def apart(stars: Array, is_barred: Array) -> Array:
        ways: Array = _CHOICES[(rows - is_barred - stars + 1).clip(min=0), stars].clip(min=0.1)
        return ways

    alone, both = apart(needs, last), needs[:, 1:] + needs[:, :-1]
    strips = apart(both, last[:, 1:] | last[:, :-1]) * _CHOICES[both, needs[:, 1:]]
    guess: Array = np.sqrt(alone[:, 0])
    for factor in np.sqrt(strips / alone[:, :-1]).T:
        guess = guess * factor / guess.max()
    return guess


def weighted_placements(
    space: Space, draws: int, chance: Chance, deadline: Deadline
) -> tuple[Array, Array]:
    """Draw placements, as rows of 0 and 1, and their weights.

    The weights' mean is, on average, the number of placements.
    """
    board, units = position_for(space.regionless()).board, units_of(space.regionless())
    (height, width), columns, rows = space.geometry.shape, units.families[1].counts, _Rows()
    rows.stream.state, rows.width, at_once = chance.bits(62), width, _CELLS_AT_ONCE // width
    stars, weights, promise = np.zeros((draws, space.area), np.int8), np.ones(draws), np.ones(draws)
    for row in range(height):
        if space.rules.apart == "king" and None not in columns:
            begun = stars.reshape(draws, height, width)[:, :row]
            promise = _promise(begun, np.array(columns), height - row)
            promise /= promise.max()
        if not (mean := math.fsum(weights * promise) / draws):
            break
        if weights.max() > _HEAVIEST:
            raise BudgetError("this board has too many placements to estimate their number")
        chosen = resampled(weights * promise, draws, chance)
        stars, weights = stars[chosen], np.zeros(draws)
        for part in (slice(first, first + at_once) for first in range(0, draws, at_once)):
            deadline.check()
            _add_row(board, rows, row, stars[part], weights[part])
        weights *= mean / promise[chosen]
    if units.own_rule:
        found, places = np.unique(stars[weights > 0], return_inverse=True, axis=0)
        with deadline.imposed():
            kept = [units.keep_own_rule(cells_of(each.reshape(height, width))) for each in found]
        weights[weights > 0] *= np.array(kept)[places]
    return stars, weights
