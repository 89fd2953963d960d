"""One fixed form for all the ways to turn a board and its rules that leave it the same puzzle."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from starbattle.own_rule import OwnRule, references
from starbattle.regions import in_order_of_appearance, orientations
from starbattle.rules import CLASSIC, Counts, Rules, own_rule_on, simplified
from starbattle.vocabulary import BLOCKED, Grid, cells_of, grid_of

_BYTE = 255
"""A classic board below this size has a byte for each region, and one for blocked cells."""
_UNORDERED = "bool", "at_most_one", "exactly_one"


class Form(NamedTuple):
    regions: list[list[int]]
    rules: Rules
    source: Grid
    """For each cell, the number of the cell that it was on the given board."""


def least_form(regions: Grid, stars: int, rules: Rules) -> Form:
    """Return a form of the puzzle, which is the same whichever of its forms is given."""
    if rules is CLASSIC and len(regions) < _BYTE:
        return _least_classic(regions)
    return min(forms(regions, stars, rules), key=lambda form: (form.regions, repr(form.rules)))


def _least_classic(regions: Grid) -> Form:
    """Find the same form several times sooner, with a byte for each cell."""
    sources = _sources(regions.shape)
    turned = [row.tobytes() for row in (regions - BLOCKED).astype(np.uint8).take(sources)]
    numbers = bytes(range(max(turned[0]) + 1))
    orders = (bytes([0, *sorted(numbers[1:], key=cells.find)]) for cells in turned)
    spelt = [it.translate(bytes.maketrans(next(orders), numbers)) for it in turned]
    least = np.frombuffer(min(spelt), np.uint8).reshape(regions.shape).astype(int) + BLOCKED
    return Form(least.tolist(), CLASSIC, sources[spelt.index(min(spelt))])


@lru_cache(16)
def _sources(shape: tuple[int, int]) -> Any:
    turned = orientations(np.arange(math.prod(shape)).reshape(shape))
    return np.array(turned) if shape[0] == shape[1] else turned


def forms(regions: Grid, stars: int, rules: Rules, shifts: bool = True) -> Iterator[Form]:
    # A cylinder on its side has no name among the rules.
    sources = _sources(regions.shape)[: 4 if rules.wrap == "columns" else 8]
    if rule := own_rule_on(rules, regions.shape):
        sources = [source for at, source in enumerate(sources) if at in turns_under(rule)]
    layouts = [regions, *map(np.array, rules.twins)]
    for first in layouts:
        # The first board alone says which cells are blocked, so a twin must agree to be first.
        if np.array_equal(first == BLOCKED, regions == BLOCKED):
            ordered = [first, *(each for each in layouts if each is not first)]
            for source in sources:
                if shifts and rules.wrap and rules.diagonals is None and not rules.constraints:
                    yield from _shifted(ordered, stars, rules, source)
                elif form := _turned(ordered, stars, rules, source):
                    yield form


@lru_cache(16)
def turns_under(rule: OwnRule) -> list[int]:
    """The numbers of the turns that leave a rule's constraints the same, but for their order."""
    sources = _sources(rule.shape)
    spelt = [set(spellings(rule, it)) if it.shape == rule.shape else None for it in sources]
    return [at for at, spelling in enumerate(spelt) if spelling == spelt[0]]


def spellings(rule: OwnRule, source: Grid) -> Iterator[str]:
    moves = dict(enumerate(source.ravel().tolist()))
    moves |= {~cell: ~image for cell, image in moves.items()}
    constraints = rule.given["constraints"]
    for variables in references(constraints):
        variables[:] = [moves.get(each, each) for each in variables]
    for number, constraint in enumerate(constraints):
        unless = [~each for each in constraint.pop("enforcement_literal", ())]
        ((kind, parts),) = constraint.items()
        literals = sorted(parts.pop("literals", ())) if kind.startswith(_UNORDERED) else []
        if kind in ("bool_or", "bool_and"):
            clauses = [literals] if kind == "bool_or" else [[each] for each in literals]
            yield from (str(sorted(clause + unless)) for clause in clauses)
            continue
        terms = [parts.pop(key, ()) for key in ("vars", "coeffs") if kind == "linear"]
        place = number if kind == "interval" else None  # Other constraints know it by that.
        yield str([kind, place, sorted(unless), literals, sorted(zip(*terms, strict=True)), parts])


def _shifted(layouts: list[Grid], stars: int, rules: Rules, source: Grid) -> Iterator[Form]:
    """Yield some shifts across the joined edges: the same ones, however the board was shifted.

    A torus has thousands, so only those of the least rank are tried. Of those, the ones that a
    symmetry of the board makes equal are tried once.
    """
    ranks = _ranks(layouts, rules, source)[: None if rules.wrap == "both" else 1]
    symmetries, is_tried = grid_of([(0, 0)], source.shape), np.zeros(source.shape, bool)
    first, start = None, np.zeros(2, int)
    for rank in np.unique(ranks):
        for shift in np.argwhere(ranks == rank):
            if is_tried[tuple(shift)]:
                continue
            form = _turned(layouts, stars, rules, np.roll(source, -shift, (0, 1)))
            if form and first and form[:2] == first[:2]:
                for times in 2 ** np.arange(max(source.shape).bit_length() * 2):
                    for grid in symmetries, is_tried:
                        grid |= np.roll(grid, times * (shift - start), (0, 1))
            elif form:
                first, start = (first, start) if first else (form, shift)
                yield form
            is_tried |= np.roll(symmetries, shift, (0, 1))
        if first:
            return


def _ranks(layouts: list[Grid], rules: Rules, source: Grid) -> Grid:
    """Rank each cell by the walls, counts and areas that follow it, all the way round the board.

    The stretch that a rank stands for doubles in each round.
    """
    rows, columns = np.divmod(source, layouts[0].shape[1])
    first, *twins = (layout.flat[source] for layout in layouts)
    # Sums, because twins may come in any order, and rows and columns may have changed places.
    of_lines = _counts(rules.rows, rows) + _counts(rules.columns, columns)
    signs = [_walls(first), sum(map(_walls, twins)), of_lines, _counts(rules.regions, first)]
    areas = (grid_of(cells, layouts[0].shape) * (stars + 1) for cells, stars in rules.areas)
    signs.append(sum(areas, np.zeros_like(layouts[0])).flat[source])
    ranks = np.zeros_like(source)
    for sign in signs:
        ranks = _refined(ranks, sign)
    for axis, side in enumerate(source.shape):
        for step in 2 ** np.arange((side - 1).bit_length()):
            ranks = _refined(ranks, np.roll(ranks, -step, axis))
    return ranks


def _counts(counts: Counts, units: Grid) -> Grid:
    """A number for the count of each cell's unit, if the counts differ."""
    if not isinstance(counts, tuple) or units.max() == 0:
        return np.zeros_like(units)
    return np.take([0 if count is None else count + 1 for count in (*counts, None)], units)


def _walls(regions: Grid) -> Grid:
    level, upright = (regions != np.roll(regions, 1, axis) for axis in (0, 1))
    walls: Grid = level + 2 * upright + 4 * (regions == BLOCKED)
    return walls


def _refined(ranks: Grid, sign: Grid | int) -> Grid:
    pairs = ranks * (np.max(sign) + 1) + sign
    return np.unique(pairs, return_inverse=True)[1].reshape(ranks.shape)


def _turned(layouts: list[Grid], stars: int, rules: Rules, source: Grid) -> Form | None:
    """Rearrange a board. Returns None if its twins could then not share one list of counts."""
    regions = in_order_of_appearance(layouts[0].flat[source].tolist()).tolist()
    if rules == CLASSIC:
        return Form(regions, CLASSIC, source)
    shape = layouts[0].shape
    rows, columns = np.divmod(source, shape[1])
    lines = [(rules.rows, rows), (rules.columns, columns)]
    (down, of_rows), (across, of_columns) = lines[::-1] if rows[0, 0] != rows[0, 1] else lines
    _, *twins = turned = [layout.flat[source] for layout in layouts]
    counts = {following(rules.regions, layout) for layout in turned if layout.max() > 0}
    if len(counts) > 1:
        return None
    is_swapped = rows[0, 0] != columns[0, 0]
    rules = rules.replace(
        rows=following(down, of_rows),
        columns=following(across, of_columns),
        regions=counts.pop() if counts else rules.regions,
        diagonals=following(rules.diagonals, np.array([1, 0] if is_swapped else [0, 1])),
        areas=[(cells_of(grid_of(cells, shape).flat[source]), n) for cells, n in rules.areas],
        twins=twins,
    )
    return Form(regions, simplified(rules, stars), source)


def following(counts: Counts, labels: Grid) -> Counts:
    """Reorder a list of counts, for units that will be numbered in order of first appearance."""
    if not isinstance(counts, tuple):
        return counts
    order = [label for label in dict.fromkeys(labels.ravel().tolist()) if label != BLOCKED]
    is_known = all(label in range(len(counts)) for label in order)
    return tuple(counts[int(label)] for label in order) if is_known else counts
