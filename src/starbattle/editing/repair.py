"""Making a drawn board unique, by moving few cells to neighbouring regions.

An unsolvable board first gets a solution. Then each move is the one, among those that end the most
known rivals, that leaves the fewest. Of several such runs, the one that moves fewest cells wins.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.compiled.jit import kernel
from starbattle.editing.results import Repair
from starbattle.errors import BudgetError, NotUniqueError, TimeLimitError
from starbattle.generation.draft import Draft, Limits, cells_to_keep, reshapable
from starbattle.generation.job import Job
from starbattle.generation.layout import Layout, ShapeCosts, shift, undo
from starbattle.generation.options import Seed, a_seed
from starbattle.generation.pipeline import certified
from starbattle.generation.planner.reshaping import annealing
from starbattle.generation.request import Request
from starbattle.generation.stages.grow import walk
from starbattle.generation.stages.place import Place
from starbattle.propagation.engine import position_for
from starbattle.puzzle import Puzzle, geometry_of, is_classic, units_of
from starbattle.rules import CLASSIC
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.oracle import in_reading_order
from starbattle.support.limits import Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, Cell, Grid, Solution, cells_of, grid_of

_RUNS = 8
_SAMPLE, _SLOW_SAMPLE = 100, 20
"""How many solutions guide a move. If a rule of the user's own leaves few, CP-SAT finds them."""
_SHORTLIST = 6
_BRANCHES = 50_000


@shows_progress("repairing")
def repair(
    puzzle: Puzzle,
    *,
    seed: Seed | None = None,
    keep: Iterable[Cell] = (),
    fewest: bool = False,
    time_limit: float | None = None,
) -> Repair:
    """Make a board unique by moving few cells to neighbouring regions.

    No region ends in more pieces than it had. A variant's rules and twins stay as they are.
    Raises `NotUniqueError` if no regions at all could give the board a solution.

    Args:
        puzzle: A board with several solutions, or none.
        seed: A number or any text. Without one, one is drawn.
        keep: Cells that stay in their regions, as blocked cells do.
        fewest: Go on until it is proved that no fewer cells will do. If the time limit runs out
            first, the result is the best found so far, and is not `exact`.
        time_limit: Seconds, after which it raises `TimeLimitError` if it has found no repair.

    >>> import starbattle as sb
    >>> mended = sb.repair(sb.grow(sb.place(6, 1, seed=3), seed=3), fewest=True)
    >>> sb.solve(mended.puzzle).verdict, mended.exact
    ('unique', True)
    """
    seed, job = a_seed(seed), Job(Deadline(time_limit))
    kept = cells_to_keep(reshapable(puzzle), keep)
    sums = (each.counts for each in units_of(puzzle).families if None not in each.counts)
    if len({sum(filter(None, counts)) for counts in sums}) > 1:
        raise NotUniqueError("the rows, columns and regions do not take equally many stars in all")
    repairer, found = _Repairer(puzzle, kept, Chance(seed, "repair"), job), None
    if best := min(repairer.results(), key=lambda draft: len(repairer.moved(draft)), default=None):
        moved = repairer.moved(best)
        mended = puzzle.with_regions(best.regions, solution=best.solution)
        found = Repair(certified(mended, job), moved, seed, puzzle, exact=not moved)
    if fewest:
        try:
            return _bettered(found, puzzle, kept, seed, job)
        except TimeLimitError:
            if found is None:
                raise
    if found is None:
        raise BudgetError("no repair was found; another seed may find one")
    return found


def _bettered(
    found: Repair | None, puzzle: Puzzle, keep: list[Cell], seed: Seed, job: Job
) -> Repair:
    with clock.loading():
        from starbattle.editing.fewest_moves import FewestMoves

    search = FewestMoves(puzzle, keep, job.deadline)
    for moves in range(len(found.moved) if found else puzzle.regions.size - len(set(keep)) + 1):
        if unique := search.within(moves):
            regions, solution = unique
            mended = certified(puzzle.with_regions(regions, solution=solution), job)
            return Repair(mended, cells_of(regions != puzzle.regions), seed, puzzle, exact=True)
    if found is None:
        raise NotUniqueError("no moves at all make this board unique")
    return replace(found, exact=True)


@kernel
def _hand_over(layout: Layout, row: int, column: int, taker: int) -> bool:
    """Give one cell to a region beside it. If that cannot be, change nothing and return False."""
    layout.shifted = 0
    if shift(layout, row, column, taker):
        return True
    undo(layout)
    return False


@kernel
def _take_back(layout: Layout) -> None:
    undo(layout)


class _Repairer:
    def __init__(self, puzzle: Puzzle, keep: list[Cell], chance: Chance, job: Job) -> None:
        self._puzzle, self._keep, self._chance, self._job = puzzle, keep, chance, job
        size = self._side = max(puzzle.regions.shape)
        rules = CLASSIC if is_classic(puzzle) else puzzle.rules
        self._limits = Limits(smallest=1, largest=size**2, spread=100 * size, rules=rules)
        self._position, self._twins = position_for(puzzle), units_of(puzzle).layouts[1:]
        self._anneal = replace(annealing(Request(size, puzzle.stars, 0, min_region=1)), polish=None)

    def moved(self, draft: Draft) -> tuple[Cell, ...]:
        return cells_of(draft.regions != self._puzzle.regions)

    def results(self) -> Iterator[Draft]:
        """Yield unique drafts, and stop early at one that moves no more than one cell."""
        for draft in islice(self._solvable(), _RUNS):
            with suppress(BudgetError):
                if not self._move_greedily(draft):
                    self._anneal.run(draft, self._job)
                self._restore(draft)
                yield draft
                if len(self.moved(draft)) <= 1:
                    return

    def _draft(self, regions: Grid, solution: Solution) -> Draft:
        draft = self._empty_draft()
        draft.load(regions, solution, self._keep)
        return draft

    def _empty_draft(self) -> Draft:
        return Draft(self._puzzle.size, self._puzzle.stars, self._limits, self._chance)

    def _search(self, regions: Grid) -> Backtracker:
        self._position.restart(regions, *self._twins)
        return Backtracker(self._position)

    def _sample(self, regions: Grid, most: int = _SAMPLE) -> list[Solution]:
        deadline = self._job.deadline
        try:
            return list(islice(self._search(regions).solutions(deadline, _BRANCHES), most))
        except BudgetError:
            if not self._position.own_rule:
                raise
        board = Puzzle(regions, self._puzzle.stars, rules=self._puzzle.rules)
        return list(islice(in_reading_order(board, deadline), min(most, _SLOW_SAMPLE)))

    def _count(self, regions: Grid, most: int) -> int:
        """The number of solutions, up to `most`; and `most` if that is hard to tell."""
        backtracker = self._search(regions)
        with suppress(BudgetError):
            backtracker.advance(self._job.deadline, _BRANCHES, by=most)
            return backtracker.search.solutions
        return most

    def _solvable(self) -> Iterator[Draft]:
        """Drafts near the board that have a solution: as it is, after one move, or after many."""
        regions, size = self._puzzle.regions, self._side
        with suppress(BudgetError):
            if found := self._sample(regions):
                for index in self._chance.shuffled(np.arange(len(found))):
                    yield self._draft(regions, found[index])
                return
        if not (placement := self._placement()):
            raise NotUniqueError(
                "the stars do not fit on this board under its rules, whatever its regions"
            )
        yield from self._after_one_move(self._draft(regions, placement))
        for _ in range(4 * _RUNS):
            draft = min(
                (self._draft(regions, self._placement()) for _ in range(20)),
                key=lambda d: d.layout.imbalance,
            )
            steps = 1000 * size**2 // max(1, size // 8)
            if walk(draft.layout, ShapeCosts(border=300, misfit=512), 0, steps):
                yield draft

    def _placement(self) -> Solution:
        return Place().among(self._puzzle.regions != BLOCKED, self._empty_draft(), self._job) or ()

    def _after_one_move(self, probe: Draft) -> Iterator[Draft]:
        options = []
        for _ in self._moves(probe, cells_of(probe.regions != BLOCKED)):
            with suppress(BudgetError):
                if found := self._sample(probe.regions, 10):
                    options.append((len(found), self._draft(probe.regions, found[0])))
        return (draft for _, draft in sorted(options, key=lambda option: option[0]))

    def _moves(
        self, draft: Draft, cells: tuple[Cell, ...]
    ) -> Generator[tuple[Cell, int], None, None]:
        """Each possible move of one of these cells. It is on the draft while it is yielded."""
        for cell in cells:
            for taker in sorted(
                {draft.regions.item(near) for near in geometry_of(self._puzzle).sides(cell)}
                - {BLOCKED}
            ):
                if _hand_over(draft.layout, *cell, taker):
                    try:
                        yield cell, taker
                    finally:
                        _take_back(draft.layout)

    def _move_greedily(self, draft: Draft) -> bool:
        """Make the best single move until the draft is unique. False if that is not enough."""
        size, stars = draft.size, grid_of(draft.solution, draft.size)
        for _ in range(3 * self._side):
            found = self._sample(draft.regions)
            if len(found) == 1:
                return True
            ended = sum(grid_of(rival, size).astype(int) for rival in found) * ~stars
            ranks = ended * 2**31 + self._chance.numbers(stars.size).reshape(stars.shape)
            cells = tuple(sorted(cells_of(ended > 0), key=lambda cell: -ranks[cell]))
            with closing(self._moves(draft, cells)) as moves:
                left = {
                    move: self._count(draft.regions, 4 * _SAMPLE)
                    for move in islice(moves, _SHORTLIST)
                }
            if not left:
                break
            cell, taker = min(left, key=left.__getitem__)
            _hand_over(draft.layout, *cell, taker)
        return False

    def _restore(self, draft: Draft) -> None:
        """Put back each cell that later moves have made needless, and go round again if any was."""
        home = self._puzzle.regions
        for _ in self.moved(draft):
            before = self.moved(draft)
            for cell in before:
                if _hand_over(draft.layout, *cell, home.item(cell)) and (
                    draft.layout.imbalance or self._count(draft.regions, 2) > 1
                ):
                    _take_back(draft.layout)
            if self.moved(draft) == before:
                return
