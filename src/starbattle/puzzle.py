"""A puzzle: a grid of regions, a number of stars, and any rules of a variant."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np

from starbattle import fingerprints
from starbattle.canonical import following, least_form
from starbattle.errors import InputError
from starbattle.geometry import Geometry, geometry
from starbattle.regions import (
    as_classic,
    in_order_of_appearance,
    labelled,
    labels_of,
    numbered,
    rectangle,
    region_count,
    square,
)
from starbattle.rules import (
    CLASSIC,
    Rules,
    check_regions_listed,
    fitted,
    has_usual_counts,
    simplified,
    some_rules,
    without_own_rule,
)
from starbattle.support.arguments import board_cell, brief, whole
from starbattle.support.showing import Drawable, views
from starbattle.units import Units, is_placement
from starbattle.vocabulary import (
    LARGEST,
    Cell,
    Grid,
    Labels,
    Record,
    Size,
    Solution,
    cells_of,
    grid_of,
    letters,
    shape_of,
    size_named,
)

_as_json = json.JSONEncoder(allow_nan=False).encode

USUAL_STARS = {4: 1, 5: 1, 6: 1, 7: 1, 8: 1, 10: 2, 14: 3, 17: 4, 21: 5, 25: 6}


def usual_stars(size: Size, rules: Rules = CLASSIC) -> int:
    """The stars in a row: as the rules say, or else as published puzzles of this size have."""
    if isinstance(rules.rows, int) and rules.rows:
        return rules.rows
    if isinstance(size, tuple) or size not in USUAL_STARS:
        raise InputError(
            f"a board of {size_named(size)} has no usual number of stars: "
            "give one with --stars, or stars= in Python"
        )
    return USUAL_STARS[size]


class Puzzle(Drawable):
    """An N by N grid in N regions, where each row, column and region takes `stars` stars.

    Two puzzles are equal when they have the same stars, rules and regions, whatever the labels.

    Args:
        regions: Rows of any labels: nested lists, strings, a numpy array or a DataFrame. A cell
            labelled -1, `#` or `@` is blocked. If all other cells share one label, the board
            has no regions. Labels that are text are kept as `labels`.
        stars: The stars in each row, column and region. By default, the usual number for the size.
        rules: The `Rules` of a variant. With counts for the rows, columns or regions, the grid may
            be a rectangle, and have any number of regions.
        solution, recipe, fields: What is known about the puzzle, to be kept with it.

    >>> import starbattle as sb
    >>> sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"]).to("line")
    '4x1.AAABACBBCCDDCCDD'
    """

    __slots__ = (
        "_cells",
        "_labels",
        "_own_fields",
        "_recipe",
        "_rules",
        "_size",
        "_solution",
        "_stars",
    )

    def __init__(
        self,
        regions: Any,
        stars: int | None = None,
        *,
        rules: Rules | None = None,
        solution: Iterable[Iterable[int]] | None = None,
        recipe: Mapping[str, Any] | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> None:
        rules = some_rules(rules)
        is_usual = without_own_rule(rules) is CLASSIC
        rows = square(regions) if is_usual else rectangle(regions)
        grid = in_order_of_appearance(rows)
        if is_usual:
            as_classic(grid)
        if labels := labels_of(rows):
            self._labels = labels
        height, width = grid.shape
        self._size: Size = height if height == width else (height, width)
        self._cells = grid.tobytes()
        self._stars = (
            usual_stars(self._size, rules) if stars is None else whole("stars", stars, 1, LARGEST)
        )
        if rules is not CLASSIC:
            self._rules = fitted(rules, (height, width))
        if not is_usual:
            _check_variant(grid, self._stars, self._rules)
        self._solution = None if solution is None else self._checked(solution)
        try:
            self._recipe = None if recipe is None else _as_json({**recipe})
        except (TypeError, ValueError):
            raise InputError(f"a recipe is a JSON object, not {brief(recipe)}") from None
        if not isinstance(fields, Mapping | None):
            raise InputError(f"fields are a mapping of names to values, not {brief(fields)}")
        self._own_fields = dict(fields) if fields else None

    def _checked(self, solution: Iterable[Iterable[int]]) -> Solution:
        if not isinstance(solution, Iterable):
            raise InputError(f"a solution is a list of cells, not {brief(solution)}")
        stars = tuple(sorted(map(board_cell, solution, repeat(shape_of(self._size)))))
        if not units_of(self).are_met_by(stars):
            raise InputError("the given solution breaks the rules")
        return stars

    @property
    def size(self) -> Size:
        """The number of cells along a side of the board; for a rectangle, `(rows, columns)`."""
        return self._size

    @property
    def stars(self) -> int:
        """The number of stars that each row, column and region takes, unless `rules` differ."""
        return self._stars

    @property
    def rules(self) -> Rules:
        """The rules of the variant; `Rules()` for the classic game."""
        return getattr(self, "_rules", CLASSIC)

    @property
    def regions(self) -> Grid:
        """A read-only array of each cell's region number, with -1 for a blocked cell.

        Regions are numbered from 0, in order of first appearance.
        """
        return np.ndarray(shape_of(self._size), np.int64, self._cells)

    @property
    def labels(self) -> Labels:
        """What hints and pictures call regions 0, 1, 2 and so on.

        They are those of the text that the board came from, and otherwise A, B, C and so on.
        """
        return given_labels(self)[0] or letters(region_count(self.regions))

    @property
    def regionless(self) -> bool:
        """Whether the board has no regions, so that only rows and columns take stars.

        `regions` then holds only 0 and -1.
        """
        return not region_count(self.regions)

    @property
    def solution(self) -> Solution | None:
        """The solution that came with the puzzle, or None.

        It is valid, but may not be the only one.
        """
        return self._solution

    @property
    def solution_grid(self) -> Grid | None:
        """The solution as an array of Booleans, which are true at the stars.

        If no `solution` came with the puzzle, it is solved; and this is None unless it is unique.
        """
        solution = self._solution or views().only_solution(self)
        return grid_of(solution, self._size) if solution else None

    @property
    def fingerprint(self) -> str:
        """Sixteen characters that name the puzzle, and stay the same in every release.

        A turned, mirrored or relabelled copy has the same ones.
        """
        return fingerprints.of_puzzle(self.regions, self._stars, self.rules)

    @property
    def solution_fingerprint(self) -> str | None:
        """The same for the stars of `solution_grid` alone, whatever the regions and the rules."""
        is_star = self.solution_grid
        return None if is_star is None else fingerprints.of_answer(is_star)

    @property
    def recipe(self) -> Record | None:
        """The settings from which `regenerate` makes this puzzle again; None if it has none."""
        return None if self._recipe is None else dict(json.loads(self._recipe))

    @property
    def fields(self) -> Record:
        """The other values in the puzzle's record or CSV row, such as a `grade`."""
        return dict(getattr(self, "_own_fields", None) or {})  # Older pickles have none.

    def with_regions(
        self, regions: Any, *, solution: Iterable[Iterable[int]] | None = None
    ) -> "Puzzle":
        """Return a puzzle with other regions, and the same stars and rules.

        Each label follows its region's number, and so does each count if the rules list them.
        """
        rules = self.rules
        if isinstance(rules.regions, tuple) and not self.regionless:
            counts = following(rules.regions, np.array(rectangle(regions), object))
            if not can_take(self, regions):
                raise InputError(
                    "regions cannot change order while twins share their list of counts"
                )
            rules = rules.replace(regions=counts)
        regions = labelled(regions, given_labels(self)[0])
        return Puzzle(regions, self._stars, rules=rules, solution=solution)

    def canonical(self) -> "Puzzle":
        """Return one fixed representative of the puzzle's eight rotations and reflections.

        All eight give the same result, so comparing results finds duplicates. So do twins in any
        order, and a board that is shifted across a joined edge. The solution is turned with the
        board. The labels, recipe and fields are not kept. A rule of your own allows only the turns
        that leave its constraints as they are.
        """
        regions, rules, source = least_form(self.regions, self._stars, self._key[-1])
        solution = self._solution and cells_of(grid_of(self._solution, self._size).flat[source])
        return Puzzle(regions, self._stars, rules=rules, solution=solution)

    def to(self, format: str, *, keep_fields: bool = False) -> str:
        """Write the puzzle as text: json, grid, line, task, puzzlink, pzprv3 or sbn; or as a model
        for another solver: minizinc, dimacs or cpsat.

        With `keep_fields`, a JSON record has the puzzle's `fields` too. Raises `FormatError` if the
        format cannot hold this board or its rules.
        """
        return str(views().write(self, format, keep_fields))

    @property
    def _key(self) -> tuple[int, Size, bytes, Rules]:
        return self._stars, self._size, self._cells, simplified(self.rules, self._stars)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Puzzle):
            return NotImplemented
        return self._key == other._key

    def __hash__(self) -> int:
        return hash((self._stars, self._cells))

    def __repr__(self) -> str:
        rules = "" if is_classic(self) else f", rules={self.rules!r}"
        return f"Puzzle({self.regions.tolist()}, stars={self._stars}{rules})"

    def __str__(self) -> str:
        return str(views().board_text(self))


def _check_variant(regions: Grid, stars: int, rules: Rules) -> None:
    layouts = [regions, *map(np.array, rules.twins)]
    check_regions_listed(rules, list(map(region_count, layouts)))
    if has_usual_counts(simplified(rules, stars)):
        for number, layout in enumerate(layouts):
            try:
                numbered(layout)
            except InputError as error:
                twin = f"twin {number}: " if number else ""
                raise InputError(
                    f"{twin}{error}; other boards need rules with counts for their rows, columns "
                    "or regions"
                ) from None
    if regions.max() < 0:
        raise InputError("every cell of the board is blocked")
    if not any(Units(regions, stars, rules).counts.values()):
        raise InputError("the rules ask for no star at all")


def unchecked(layouts: Grid, stars: int) -> Iterator[Puzzle]:
    """Yield a classic puzzle for each of some grids, which are numbered as `regions` is."""
    for layout in np.ascontiguousarray(layouts, np.int64):
        puzzle = Puzzle.__new__(Puzzle)
        puzzle._size, puzzle._cells, puzzle._stars = len(layout), layout.tobytes(), stars
        puzzle._solution = puzzle._recipe = None
        yield puzzle


def with_solution(puzzle: Puzzle, solution: Solution) -> Puzzle:
    """The same puzzle, with all that is known about it, and with this as its solution."""
    solved = copy(puzzle)
    solved._solution = puzzle._checked(solution)
    return solved


def stacked(puzzles: Collection[Puzzle]) -> Grid:
    """The regions of some puzzles of one size, as a row for each."""
    cells = np.frombuffer(b"".join([puzzle._cells for puzzle in puzzles]), np.int64)
    return cells.reshape(len(puzzles), -1)


def can_take(puzzle: Puzzle, regions: Any) -> bool:
    """Whether the puzzle's regions could become these. Twins that share a list of counts with them
    keep them from changing order."""
    counts = puzzle.rules.regions
    if not (puzzle.rules.twins and isinstance(counts, tuple)):
        return True
    return following(counts, np.array(rectangle(regions), object)) == counts


def is_classic(puzzle: Puzzle) -> bool:
    return not puzzle.rules.constraints and has_classic_units(puzzle)


def has_classic_units(puzzle: Puzzle) -> bool:
    """Whether the puzzle is classic, but for any rule of the user's own."""
    if (rules := without_own_rule(puzzle.rules)) is CLASSIC:
        return True
    return not (rules.twins or rules.areas) and simplified(rules, puzzle.stars) == CLASSIC


def without_rule(puzzle: Puzzle) -> Puzzle:
    """The same board without the rule of the user's own."""
    return Puzzle(puzzle.regions, puzzle.stars, rules=without_own_rule(puzzle.rules))


def given_labels(puzzle: Puzzle) -> tuple[Labels, ...]:
    """The labels that each of the puzzle's boards came with: its own, and then its twins."""
    labels: tuple[Labels, ...] = (getattr(puzzle, "_labels", ()),)
    for twin in puzzle.rules.twins:
        labels += (getattr(twin, "labels", ()),)
    return labels


def units_of(puzzle: Puzzle) -> Units:
    return _units(puzzle._cells, puzzle._size, puzzle._stars, puzzle.rules, given_labels(puzzle))


@lru_cache(8)
def _units(cells: bytes, size: Size, stars: int, rules: Rules, names: tuple[Labels, ...]) -> Units:
    return Units(np.ndarray(shape_of(size), np.int64, cells), stars, rules, names)


def geometry_of(puzzle: Puzzle) -> Geometry:
    return geometry(*shape_of(puzzle.size), puzzle.rules.wrap, puzzle.rules.apart)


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
    if not is_placement(cells, size):
        raise InputError(
            "a placement has equally many stars in every row and column, none touching"
        )
    return Puzzle(np.zeros((size, size), int), len(cells) // size, solution=cells)
