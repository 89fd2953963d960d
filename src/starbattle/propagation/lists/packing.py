"""Room under any spacing, by a search for packings of stars in a patch of cells."""

from starbattle.compiled.bits import each
from starbattle.compiled.jit import routine
from starbattle.propagation.lists.board import (
    contradict,
    find_empty,
    find_star,
    is_open,
    is_unclaimed,
)
from starbattle.propagation.lists.state import Lists

_FEW_FORKS, _MOST_FORKS = 4, 5000
"""After a few forks, the patch is thinned first. After the most, the stars are taken to fit. That
is sound, and no usual board comes near it."""
_UNKNOWN = -1

_PLENTY = 4
"""With room for this many stars to spare, there is seldom anything to find."""


@routine
def clear(board: Lists) -> None:
    patch = board.patch
    for place in range(patch.size):
        patch.free[patch.cells[place]] = 0
    board.work += 4 + patch.size // 2
    patch.size = 0


@routine
def include(board: Lists, cell: int) -> None:
    """Add a cell to the patch if it is open. The search is quickest if they come in a sweep."""
    patch = board.patch
    if is_open(board, cell):
        patch.cells[patch.size], patch.places[cell], patch.free[cell] = cell, patch.size, 1
        patch.size += 1


@routine
def _bar(board: Lists, cell: int, step: int) -> None:
    """Take a star's neighbours out of the patch (`step` -1), or put them back (`step` 1)."""
    for move in range(board.degree):
        board.patch.free[board.cell[cell].neighbours[move]] += step


@routine
def _is_corner(board: Lists, place: int) -> bool:
    """Whether a cell's later free neighbours are all each other's neighbours."""
    patch, moves = board.patch, 0
    for move in range(board.degree):
        near = board.cell[patch.cells[place]].neighbours[move]
        moves |= ((patch.free[near] > 0) & (patch.places[near] > place)) << move
    loose = 0
    for move in each(moves):
        loose |= board.loose[move]
    return not loose & moves


@routine
def _thin(board: Lists) -> int:
    """Drop cells that some fullest packing does without, and return how many.

    If all of a cell's other free neighbours are also neighbours of one of them, a star in that one
    can move to the cell.
    """
    patch, dropped = board.patch, 0
    for turn in range(patch.size):
        before = dropped
        for place in range(patch.size):
            cell = patch.cells[patch.size - 1 - place if turn % 2 else place]
            moves = 0
            for move in range(board.degree if patch.free[cell] > 0 else 0):
                moves |= (patch.free[board.cell[cell].neighbours[move]] > 0) << move
            for move in each(moves):
                near = board.cell[cell].neighbours[move]
                if not board.loose[move] & moves and patch.free[near] > 0:
                    patch.free[near] -= 1
                    patch.dropped[dropped], dropped = near, dropped + 1
                    moves ^= 1 << move
        if dropped == before:
            break
    return dropped


@routine
def search_room(board: Lists, goal: int, plenty: int) -> int:
    """Count the stars that fit in the patch, stopping once `goal` do, and at most at `plenty`.

    A result below `goal` is exact. The stars that were found to fit are in `patch.packing`.
    """
    stars = _pack(board, goal, plenty, _FEW_FORKS)
    if stars == _UNKNOWN:
        dropped = _thin(board)
        stars = _pack(board, goal, plenty, _MOST_FORKS)
        for cell in board.patch.dropped[:dropped]:
            board.patch.free[cell] += 1
    return goal if stars == _UNKNOWN else stars


@routine
def _pack(board: Lists, goal: int, plenty: int, most_forks: int) -> int:
    """Search for the room. It is `_UNKNOWN` if the forks run out.

    Take the first free cell. If it is a corner, a packing has one star at most among it and its
    neighbours, and can move that star into it. So the search forks only at other cells.
    """
    patch, place, placed, best = board.patch, 0, 0, 0
    for forks in range(most_forks + 1):
        while place < patch.size and placed < plenty:
            if patch.free[patch.cells[place]] > 0:
                _bar(board, patch.cells[place], -1)
                patch.taken[placed] = place
                placed += 1
            place += 1
        best, patch.packed = max(best, placed), placed
        is_over = best >= goal or forks == most_forks
        while placed:
            placed -= 1
            place = patch.taken[placed]
            patch.packing[placed] = patch.cells[place]
            _bar(board, patch.cells[place], 1)
            may_gain = placed + patch.size - place - 1 > best
            if not is_over and may_gain and not _is_corner(board, place):
                place += 1
                break
        else:
            return _UNKNOWN if is_over and best < goal else best
    return _UNKNOWN


@routine
def _fits(board: Lists, stars: int) -> bool:
    board.work += stars
    return search_room(board, stars, stars) >= stars


@routine
def keep_room_by_search(board: Lists, need: int) -> None:
    """Find what follows from the patch taking at least `need` more stars.

    A cell is a star if the stars do not fit without it, and is empty if they do not fit with a star
    there. Only cells where that would spoil one packing, the witness, have to be tried.
    """
    patch = board.patch
    if search_room(board, need, need + _PLENTY) < need:
        contradict(board)
        return
    witnesses, spare = patch.packed, patch.packed - need
    if board.is_checking or not 0 <= spare < board.degree + 1:
        return
    for index in range(witnesses):
        star = patch.witness[index] = patch.packing[index]
        for move in range(board.degree):
            patch.displaced[board.cell[star].neighbours[move]] += 1
    for star in patch.witness[: 0 if spare else witnesses]:
        patch.free[star] -= 1
        if not _fits(board, need):
            find_star(board, star)
        patch.free[star] += 1
    for star in patch.witness[:witnesses]:
        for move in range(board.degree):
            cell = board.cell[star].neighbours[move]
            own = patch.free[cell]  # A star in the patch makes up for one that it displaces.
            if patch.displaced[cell] - own > spare and is_unclaimed(board, cell):
                _bar(board, cell, -1)
                patch.free[cell] -= 1
                if not _fits(board, need - own):
                    find_empty(board, cell)
                patch.free[cell] += 1
                _bar(board, cell, 1)
            patch.displaced[cell] = 0
