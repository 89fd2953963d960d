"""The unique layout that differs from a board in the fewest cells.

CP-SAT proposes a layout within some number of moves. If the layout has a second solution, or a
region in more pieces than before, a constraint rules that out and CP-SAT proposes another. When no
layout is left, that number of moves is proved too small.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import islice

from starbattle.puzzle import Puzzle, can_take
from starbattle.regions import pieces
from starbattle.solvers.cpsat.relabelling import Relabelling
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Cell, Grid, Solution, cells_of

_RIVALS_AT_ONCE = 30


class FewestMoves:
    def __init__(self, puzzle: Puzzle, keep: Collection[Cell], deadline: Deadline) -> None:
        self._puzzle, self._keep, self._deadline = puzzle, keep, deadline
        parts = pieces(puzzle.regions, puzzle.rules.wrap)
        self._most_pieces = Counter(puzzle.regions.item(part[0]) for part in parts)
        self._rivals: dict[Solution, None] = {}

    def within(self, moves: int) -> tuple[Grid, Solution] | None:
        """Find a unique layout within `moves` moves, with its solution; None if there is none."""
        model = Relabelling(self._puzzle, self._keep, moves)
        for rival in self._rivals:
            model.allow_no_second(rival)
        for cell in cells_of(self._puzzle.regions != BLOCKED):
            without = self._puzzle.regions.copy()
            without[cell] = BLOCKED
            for region, parts in self._split(without).items():
                model.allow_no_split(region, parts)
        if not self._unique(model):
            return None
        model.fix_order()
        return self._unique(model)

    def _unique(self, model: Relabelling) -> tuple[Grid, Solution] | None:
        while (regions := model.layout(self._deadline)) is not None:
            if not can_take(self._puzzle, regions):
                model.allow_not(regions)
                continue
            oracle = Oracle(self._puzzle.with_regions(regions), self._deadline)
            found, splits = (
                list(islice(oracle.solutions({}), _RIVALS_AT_ONCE)),
                self._split(regions),
            )
            if len(found) == 1 and not splits:
                return regions, found[0]
            for region, parts in splits.items():
                model.allow_no_split(region, parts)
            for rival in found if len(found) > 1 else ():
                if rival not in self._rivals:
                    self._rivals[rival] = None
                    model.allow_no_second(rival)
        return None

    def _split(self, regions: Grid) -> dict[int, list[list[Cell]]]:
        """The pieces of each region that has too many."""
        found = defaultdict(list)
        for part in pieces(regions, self._puzzle.rules.wrap):
            found[regions.item(part[0])].append(part)
        return {at: parts for at, parts in found.items() if len(parts) > self._most_pieces[at]}
