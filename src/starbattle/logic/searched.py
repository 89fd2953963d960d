"""The last resort for a step: ask a solver, and say that this is what happened."""

from starbattle.logic.levels import SEARCH
from starbattle.logic.phrases import are_empty, are_stars
from starbattle.logic.step import Step
from starbattle.position import Position
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import Cell, Solution, Unit, cell_name, cells_of

CHOICE = "choice"
_TRIES = 40


def take_searched(position: Position, solution: Solution, oracle: Oracle) -> Step:
    """A move that holds in every solution from this position; failing that, one of `solution`."""
    marks = dict.fromkeys(position.decided(False), False) | dict.fromkeys(
        position.decided(True), True
    )
    stars, left = set(solution), position.board.left
    cells = sorted(
        cells_of(position.open_grid()), key=lambda c: (c not in stars, left[position.regions[c]])
    )
    free: set[Cell] = set()
    for _ in range(_TRIES):
        cell = next((cell for cell in cells if cell not in free), None)
        if cell is None:
            break
        other = oracle.find(marks | {cell: cell not in stars})
        if other is None:
            claim = (are_stars if cell in stars else are_empty)([cell])
            text = f"No short argument was found here. A backtracking search shows that {claim}"
            return _take(
                position, SEARCH, text + ": every other choice fails.", cell, cell in stars
            )
        free |= stars ^ set(other)
    text = "There is more than one solution from here, and search found no move that all of them "
    text += f"share. One of them has a star at {cell_name(cells[0])}."
    return _take(position, CHOICE, text, cells[0], True)


def _take(position: Position, technique: str, text: str, cell: Cell, is_star: bool) -> Step:
    before, home = position.facts, Unit("region", int(position.regions[cell]))
    position.mark(stars=[cell] * is_star, empty=[cell] * (not is_star))
    stars, empty = position.decided(True, before), position.decided(False, before)
    pointer = f"No short argument was found here. Try the ways to fill {home}."
    return Step(technique, 5, text, stars, empty, units=(home,), pointer=pointer)
