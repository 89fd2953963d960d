"""A puzzle: a square of regions and a number of stars."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from starbattle import rules
from starbattle.errors import InputError
from starbattle.regions import numbered, orientations
from starbattle.support.arguments import board_cell, brief, whole
from starbattle.support.showing import Drawable, views
from starbattle.vocabulary import LARGEST, Cell, Grid, Record, Solution

USUAL_STARS = {4: 1, 5: 1, 6: 1, 7: 1, 8: 1, 10: 2, 14: 3, 17: 4, 21: 5, 25: 6}


def usual_stars(size: int) -> int:
    """The number of stars that published puzzles of this size have."""
    if size not in USUAL_STARS:
        raise InputError(
            f"a {size} by {size} board has no usual number of stars: "
            "give one with --stars, or stars= in Python"
        )
    return USUAL_STARS[size]


class Puzzle(Drawable):
    """An N by N grid in N regions, where each row, column and region takes `stars` stars.

    Two puzzles are equal when they take the same number of stars and have the same regions,
    whatever the labels.

    Args:
        regions: Rows of any labels: nested lists, strings, a numpy array or a DataFrame. A cell
            labelled -1, `#` or `@` is blocked. If all other cells share one label, the board
            has no regions.
        stars: The stars in each row, column and region. By default, the usual number for the size.
        solution, recipe, fields: What is known about the puzzle, to be kept with it.

    >>> import starbattle as sb
    >>> sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"]).to("line")
    '4x1.AAABACBBCCDDCCDD'
    """

    __slots__ = ("_cells", "_own_fields", "_recipe", "_size", "_solution", "_stars")

    def __init__(
        self,
        regions: Any,
        stars: int | None = None,
        *,
        solution: Iterable[Iterable[int]] | None = None,
        recipe: Mapping[str, Any] | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> None:
        grid = numbered(regions)
        self._size, self._cells = len(grid), grid.tobytes()
        self._stars = (
            usual_stars(self._size) if stars is None else whole("stars", stars, 1, LARGEST)
        )
        self._solution = None if solution is None else self._checked(solution)
        try:
            self._recipe = None if recipe is None else json.dumps({**recipe}, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(f"a recipe is a JSON object, not {brief(recipe)}") from None
        if not isinstance(fields, Mapping | None):
            raise InputError(f"fields are a mapping of names to values, not {brief(fields)}")
        self._own_fields = dict(fields) if fields else None

    def _checked(self, solution: Iterable[Iterable[int]]) -> Solution:
        if not isinstance(solution, Iterable):
            raise InputError(f"a solution is a list of cells, not {brief(solution)}")
        stars = tuple(sorted(board_cell(cell, self._size) for cell in solution))
        if not rules.is_solution(self.regions, self._stars, stars):
            raise InputError("the given solution breaks the rules")
        return stars

    @property
    def size(self) -> int:
        """The number of cells along a side of the board."""
        return self._size

    @property
    def stars(self) -> int:
        """The number of stars that each row, column and region takes."""
        return self._stars

    @property
    def regions(self) -> Grid:
        """A read-only array of each cell's region number, with -1 for a blocked cell.

        Regions are numbered from 0, in order of first appearance.
        """
        return np.frombuffer(self._cells, np.int64).reshape(self._size, self._size)

    @property
    def regionless(self) -> bool:
        """Whether the board has no regions, so that only rows and columns take stars.

        `regions` then holds only 0 and -1.
        """
        return not rules.region_count(self.regions)

    @property
    def solution(self) -> Solution | None:
        """The solution that came with the puzzle, or None.

        It is valid, but may not be the only one.
        """
        return self._solution

    @property
    def recipe(self) -> Record | None:
        """The settings from which `regenerate` makes this puzzle again; None if it has none."""
        return None if self._recipe is None else dict(json.loads(self._recipe))

    @property
    def fields(self) -> Record:
        """The other values in the puzzle's record or CSV row, such as a `grade`."""
        return dict(getattr(self, "_own_fields", None) or {})  # Older pickles have none.

    def canonical(self) -> "Puzzle":
        """Return one fixed representative of the puzzle's eight rotations and reflections.

        All eight give the same result, so comparing results finds duplicates. The solution, recipe
        and fields are not kept.
        """
        turned = (Puzzle(grid, self._stars) for grid in orientations(self.regions))
        return min(turned, key=lambda puzzle: puzzle.regions.tolist())

    def to(self, format: str, *, keep_fields: bool = False) -> str:
        """Write the puzzle as text: json, grid, line, task, puzzlink, pzprv3 or sbn.

        With `keep_fields`, a JSON record has the puzzle's `fields` too. Raises `FormatError` if the
        format cannot hold this board.
        """
        return str(views().write(self, format, keep_fields))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Puzzle):
            return NotImplemented
        return (self._stars, self._cells) == (other._stars, other._cells)

    def __hash__(self) -> int:
        return hash((self._stars, self._cells))

    def __repr__(self) -> str:
        return f"Puzzle({self.regions.tolist()}, stars={self._stars})"

    def __str__(self) -> str:
        return str(views().board_text(self))


def a_puzzle(puzzle: object) -> Puzzle:
    """Return the argument if it is a puzzle, and otherwise raise `InputError`."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(
            f"expected a Puzzle, not {type(puzzle).__name__}: "
            "make one with starbattle.Puzzle, parse, load or generate"
        )
    return puzzle


def placed(placement: Iterable[Cell]) -> Puzzle:
    """Return a board without regions that has this placement as its solution."""
    if not isinstance(placement, Iterable):
        raise InputError(
            f"a placement is a list of cells, such as a solution, not {brief(placement)}"
        )
    cells = tuple(sorted({board_cell(cell, LARGEST) for cell in placement}))
    size = cells[-1][0] + 1 if cells else 0
    if not rules.is_placement(cells, size):
        raise InputError(
            "a placement has equally many stars in every row and column, none touching"
        )
    return Puzzle(np.zeros((size, size), int), len(cells) // size, solution=cells)
