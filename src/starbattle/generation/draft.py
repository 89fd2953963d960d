"""A puzzle in the making: regions that can change, round a solution that stays valid."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import InputError
from starbattle.generation.layout import Layout, measure
from starbattle.generation.template import Template
from starbattle.geometry import geometry
from starbattle.propagation.lists.position import ListPosition
from starbattle.propagation.lists.state import LINES
from starbattle.propagation.masks import MaskPosition
from starbattle.propagation.position import Position
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.regions import joined_sides, mirrored
from starbattle.rules import CLASSIC, Rules, own_rule_on, without_own_rule
from starbattle.solvers.symmetry import ASYMMETRIC, DIAGONAL, HALF_TURN
from starbattle.support.arguments import board_cell, brief
from starbattle.support.forks import cached_property
from starbattle.units import Units
from starbattle.vocabulary import (
    BLOCKED,
    LARGEST,
    WORD,
    Cell,
    Grid,
    Record,
    Size,
    Solution,
    cells_of,
    grid_of,
    shape_of,
)

_SYMMETRIES = {None: ASYMMETRIC, "half-turn": HALF_TURN, "diagonal": DIAGONAL}


@dataclass(frozen=True)
class Limits:
    """What the regions must keep to, from the end of growing on."""

    smallest: int
    largest: int
    spread: int
    """The most that region sizes may deviate from their mean, in per cent (root mean square)."""
    symmetry: str | None = None
    is_solution_symmetric: bool = True
    """Whether the stars have the regions' symmetry too."""
    least_roundness: int = 0
    """In per cent, and about as `shape` measures it."""
    most_compactness: int = 100
    """From 0 if all regions are trees to 100 if all are equal squares."""
    template: Template | None = None
    keeps_solution: bool = False
    """Whether annealing may not swap the solution for another of the same layout."""
    rules: Rules = CLASSIC
    twins: int = 0
    """How many twins are laid out, besides those that the rules give."""
    per_star: int = 0
    """The fewest cells that a region has for each of its stars."""
    is_regionless: bool = False


class Draft:
    """What the stages work on. It starts with no stars, and with no cell in any region."""

    def __init__(self, size: Size, stars: int, limits: Limits, chance: Chance) -> None:
        self.size, self.stars, self.limits, self.chance = size, stars, limits, chance
        self.height, self.width = shape_of(size)
        layout = self.layout = Layout()
        """The same draft, as kernels take it."""
        layout.height, layout.width, rules = self.height, self.width, limits.rules
        layout.joins_rows, layout.joins_columns = geometry(*shape_of(size), rules.wrap).joins
        layout.symmetry, layout.per_star = _SYMMETRIES[limits.symmetry], limits.per_star
        layout.smallest, layout.largest = limits.smallest, limits.largest
        layout.is_ordered = isinstance(rules.regions, tuple) and len(set(rules.regions)) > 1
        layout.region_of[:] = BLOCKED
        layout.family = LINES
        self.regions: Grid = layout.region_of[: self.height, : self.width]
        self.decoy: Collection[Cell] = ()
        """The cells in which the solution differs from a rival that only the constraints end."""
        self.twins: list[Draft] = []
        """A draft for each twin that is being laid out. It has the same solution."""
        if limits.twins:
            own = replace(limits, twins=0, template=limits.template and limits.template.undrawn())
            self.twins = [Draft(size, stars, own, chance) for _ in range(limits.twins)]
            for family, twin in enumerate(self.twins, LINES + 1 + len(rules.twins)):
                twin.layout.family = family
        if rule := own_rule_on(rules, self.regions.shape):
            self.bar_swaps(grid_of(rule.scope, size))

    @property
    def boards(self) -> list["Draft"]:
        return [self, *self.twins]

    def mirrored(self, grid: Grid) -> Grid:
        return mirrored(grid, self.limits.symmetry)

    def image(self, cell: Cell) -> Cell:
        """The cell to which the regions' symmetry maps this one."""
        return divmod(int(self._images[cell]), self.width)

    @cached_property
    def _images(self) -> Grid:
        return self.mirrored(np.arange(self.regions.size).reshape(self.regions.shape))

    @property
    def solution_symmetry(self) -> int:
        return self.layout.symmetry if self.limits.is_solution_symmetric else ASYMMETRIC

    def any_board(self) -> "Draft":
        return self.boards[self.chance.below(len(self.boards))] if self.twins else self

    @property
    def layouts(self) -> list[Grid]:
        """The regions of every board of the puzzle, with those of the twins that were given."""
        given = map(np.array, self.limits.rules.twins)
        return [self.regions, *given, *(twin.regions for twin in self.twins)]

    @cached_property
    def is_classic(self) -> bool:
        """Whether the board is classic, but for any rule of the user's own."""
        return without_own_rule(self.limits.rules) is CLASSIC and not self.twins

    @property
    def fits_masks(self) -> bool:
        return self.is_classic and self.height <= WORD

    def clear(self) -> None:
        """Take every cell out of its region, and seed the kernels' random numbers afresh."""
        self._reset(self._quotas())

    def _quotas(self) -> list[int]:
        """The stars of each region. Regions that are not counted share those that are left."""
        counts = self.limits.rules.regions
        if self.is_classic:
            return [self.stars] * self.height
        if not isinstance(counts, tuple):
            return [counts or self.stars] * (len(self.solution) // (counts or self.stars))
        left, takers = len(self.solution) - sum(filter(None, counts)), counts.count(None)
        shares = ((left + turn) // takers for turn in range(takers))
        return [next(shares) if count is None else count for count in counts]

    def _reset(self, quotas: Sequence[int]) -> None:
        layout = self.layout
        count = layout.regions = len(quotas)
        self.regions[:], layout.partner[:count] = BLOCKED, np.arange(count)
        layout.pinned[:] = layout.held[:count] = layout.finished[:count] = 0
        layout.quota[:count], layout.stream.state = quotas, self.chance.bits(62)

    def load(self, regions: Grid, solution: Solution, keep: Collection[Cell] = ()) -> None:
        """Start from a board. Its blocked cells, and those in `keep`, stay where they are."""
        counts = Units(regions, self.stars, self.limits.rules).families[2].counts
        held = Counter(map(regions.item, solution))
        self._reset([held[at] if count is None else count for at, count in enumerate(counts)])
        self.regions[:] = regions
        self.place(solution)
        self.pin([*keep, *cells_of(regions == BLOCKED)])
        self.measure()

    def snapshot(self) -> list[tuple[Grid, Grid]]:
        """A copy of each board's regions and stars, for `restore`."""
        rows = slice(self.height)
        return [(it.regions.copy(), it.layout.solution[rows].copy()) for it in self.boards]

    def restore(self, snapshot: list[tuple[Grid, Grid]]) -> None:
        for board, (regions, solution) in zip(self.boards, snapshot, strict=True):
            board.regions[:], board.layout.solution[: self.height] = regions, solution
            measure(board.layout)

    def shuffled(self, cells: Sequence[Cell]) -> list[Cell]:
        return [cells[index] for index in self.chance.shuffled(np.arange(len(cells))).tolist()]

    @property
    def solution(self) -> Solution:
        octets = self.layout.solution[: self.height].astype("<i8").view(np.uint8)
        return cells_of(np.unpackbits(octets, 1, self.width, bitorder="little"))

    @property
    def pinned(self) -> Grid:
        return self.layout.pinned[: self.height, : self.width] > 0

    def place(self, solution: Solution) -> None:
        """Take these stars for the solution. `measure` brings the totals up to date."""
        rows = np.packbits(grid_of(solution, (self.height, LARGEST)), 1, bitorder="little")
        for board in self.boards:
            board.layout.solution[: self.height] = rows.view("<i8")

    def pin(self, cells: Collection[Cell]) -> None:
        """Keep these cells where they are."""
        self.layout.pinned[: self.height, : self.width] |= grid_of(cells, self.size)

    def bar_swaps(self, cells: Grid) -> None:
        """Let no swap of stars change what these cells hold."""
        for board in self.boards:
            board.layout.unswapped[: self.height, : self.width] |= cells

    @contextmanager
    def pinning(self, cells: Grid) -> Iterator[None]:
        """Keep these cells where they are on every board, within the block; but not those whose
        image may move."""
        cells = cells & self.mirrored(cells)
        before = [board.layout.pinned.copy() for board in self.boards]
        for board in self.boards:
            board.layout.pinned[: self.height, : self.width] |= cells
        try:
            yield
        finally:
            for board, pinned in zip(self.boards, before, strict=True):
                board.layout.pinned[:] = pinned

    def finish(self, region: int, cells: Collection[Cell]) -> None:
        """Make a region of just these cells, which no move may change."""
        self.regions[grid_of(cells, self.size)] = region
        self.pin(cells)
        self.layout.finished[region] = True

    def limit_tell(self, most: int) -> None:
        """From now on, let stars in dead ends cost wherever the tell is over `most` per cent."""
        for board in self.boards:
            board.layout.most_tell = most
            board.measure()

    def measure(self) -> None:
        """Work out the layout's totals and limits. Call it after writing to `regions`."""
        layout, limits = self.layout, self.limits
        free = (self.regions >= 0) & (layout.finished[self.regions] == 0)
        cells, regions = int(free.sum()), len(np.unique(self.regions[free]))
        even = -(-(cells**2) // max(regions, 1))
        layout.most_squares = even + even * limits.spread**2 // 100**2
        # The borders are longest if every region is a tree, and shortest if all are squares.
        sides = joined_sides(np.where(free, 0, BLOCKED), limits.rules.wrap)
        trees = sides - cells + regions
        saving = cells + regions - math.isqrt(4 * cells * regions)
        most = limits.most_compactness
        layout.shortest = trees - saving * most // 100 if most < 100 else 0
        outline = 400 * math.isqrt(cells * regions) // max(limits.least_roundness, 1)
        layout.longest = sides - 2 * cells + outline // 2
        measure(layout)

    def position(self) -> Position:
        """A copy of the board to solve, with no cell decided."""
        if self.fits_masks:
            return MaskPosition(self.regions, self.stars, rules=self.limits.rules)
        position = ListPosition(self.puzzle(solved=False))
        position.restart(*self.layouts)  # The puzzle has numbered the regions afresh.
        return position

    def puzzle(self, recipe: Record | None = None, solved: bool = True) -> Puzzle:
        solution = self.solution if solved else None
        return Puzzle(
            self.regions, self.stars, rules=self._rules(), solution=solution, recipe=recipe
        )

    def units(self) -> Units:
        return Units(self.regions, self.stars, self._rules())

    def _rules(self) -> Rules:
        rules = self.limits.rules
        return rules.replace(twins=self.layouts[1:]) if self.twins else rules


def blank(allowed: Grid, stars: int, rules: Rules) -> Puzzle:
    """A board with no regions of its own, whose solutions are the placements in some cells."""
    rules = rules if rules.twins or rules.regions is None else rules.replace(regions=None)
    return Puzzle(np.where(allowed, 0, BLOCKED), stars, rules=rules)


def reshapable(puzzle: Puzzle) -> Puzzle:
    if a_puzzle(puzzle).regionless:
        raise InputError("a board without regions has no borders to move")
    return puzzle


def cells_to_keep(puzzle: Puzzle, keep: Iterable[Cell]) -> list[Cell]:
    if not isinstance(keep, Iterable):
        raise InputError(f"keep is a list of cells, not {brief(keep)}")
    return [board_cell(cell, puzzle.size) for cell in keep]
