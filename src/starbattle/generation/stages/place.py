"""Placing stars: the first placement in a seeded order. Not every placement is equally likely."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.draft import Draft, blank
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.generation.totals import star_total
from starbattle.propagation.lists.position import ListPosition
from starbattle.propagation.masks import MaskPosition
from starbattle.propagation.position import Position
from starbattle.propagation.propagators import QUICK, propagator_set
from starbattle.regions import orientations
from starbattle.rules import CLASSIC, own_rule_on, rules_named, without_own_rule
from starbattle.solvers.backtrack import UNLIMITED, Backtracker
from starbattle.solvers.cpsat.placing import Area, first_placement
from starbattle.vocabulary import (
    BLOCKED,
    Cell,
    Grid,
    Solution,
    cells_of,
    counted,
    grid_of,
    side_named,
)

_IN_LINES = propagator_set("full unit", "room in a line", "squeeze")
_BANDS, _BAND, _BRANCHES = 30, 10, 300
"""The fewest bands that are filled anew, the lines in each, and the branches that each may take."""


@dataclass(frozen=True)
class Place(Stage):
    """Fill one line after the other by backtracking, each in a random order."""

    phase = "place"

    restarts: int = 20_000
    """A large search that goes wrong early stays wrong for long, so it starts again."""

    def run(self, draft: Draft, job: Job) -> None:
        allowed = np.ones(draft.regions.shape, bool)
        draft.place(self.among(allowed, draft, job) or _refuse(draft))

    def among(self, allowed: Grid, draft: Draft, job: Job) -> Solution | None:
        """Find a placement within the allowed cells; None if there is none."""
        if (rules := draft.limits.rules).constraints:
            board = blank(allowed, draft.stars, rules)
            return first_placement(board, _order(draft), (), (), job.deadline)
        lines, (position, propagators) = _lines(draft), _without_regions(allowed, draft)
        branches = UNLIMITED if draft.fits_masks and draft.height <= 14 else 2 * allowed.size
        for _ in range(self.restarts):
            order = draft.chance.shuffled(lines)
            search = Backtracker(position, propagators, order, draft.solution_symmetry)
            with suppress(BudgetError):
                is_found = search.advance(job.deadline, branches)
                return position.decided(True) if is_found else None
            position.rewind(0)
        raise BudgetError(f"no placement of the stars was found in {self.restarts:,} tries")


def _without_regions(allowed: Grid, draft: Draft) -> tuple[Position, int]:
    """A position whose solutions are the placements in some cells, and its useful propagators."""
    if draft.fits_masks:
        rows = np.where(allowed, np.arange(draft.height)[:, None], BLOCKED)
        return MaskPosition(rows, draft.stars), _IN_LINES
    return ListPosition(blank(allowed, draft.stars, without_own_rule(draft.limits.rules))), QUICK


def refilled(stars: Grid, is_kept: Grid, draft: Draft, job: Job) -> Iterator[Grid]:
    """Yield placements that each differ from the last in one band of lines, which is filled anew.

    On a dense board no two stars can swap, and this is the only way to stir them. A caller may
    refuse a placement, by leaving `stars` as it is.
    """
    position, propagators = _without_regions(np.ones_like(is_kept), draft)
    for _ in range(_BANDS + 2 * draft.height // 3):
        job.report()
        first = draft.chance.below(draft.height) - _BAND // 2
        lines = draft.chance.shuffled(_lines(draft)[max(first, 0) : first + _BAND]).ravel()
        is_free = np.isin(np.arange(stars.size), lines).reshape(stars.shape)
        is_free = (is_free | draft.mirrored(is_free)) & ~is_kept
        position.rewind(0)
        position.mark(cells_of(stars & ~is_free), cells_of(is_kept & ~stars))
        order = np.r_[lines, np.flatnonzero(is_free)]
        with suppress(BudgetError):
            search = Backtracker(position, propagators, order, draft.solution_symmetry)
            if search.advance(job.deadline, _BRANCHES):
                yield grid_of(position.decided(True), draft.size)


@dataclass(frozen=True)
class PlaceByCpSat(Stage):
    """Place the stars round a template, or under rules. Either can make a search fail far from the
    cause, and CP-SAT learns from that."""

    phase = "place"

    def run(self, draft: Draft, job: Job) -> None:
        draft.place(placed_by_cpsat(draft, _order(draft), job))


@dataclass(frozen=True)
class PlaceNearBreach(Stage):
    """Place stars that only just keep a rule of the user's own, so that a puzzle can need it.

    They start from a placement that breaks the rule. If most keep it, one with few stars in the
    cells that it mentions, or with many, is likely to break it.
    """

    phase = "place"

    def run(self, draft: Draft, job: Job) -> None:
        rule = own_rule_on(draft.limits.rules, draft.regions.shape)
        assert rule
        limits = replace(draft.limits, rules=without_own_rule(draft.limits.rules))
        loose = Draft(draft.size, draft.stars, limits, draft.chance)
        for first, avoided in ((), ()), ((), ()), ((), rule.scope), (rule.scope, ()):
            order = sorted(_order(draft, first), key=lambda cell: cell not in avoided)
            draft.place(placed_by_cpsat(loose, order, job, avoided))
            if not rule.is_kept_by(draft.solution):
                break
        move_to_keep_rule(draft, job)


def _order(draft: Draft, first: Collection[Cell] = ()) -> list[Cell]:
    """The cells line by line. Each line is in a random order, but for those that come `first`."""
    lines = draft.chance.shuffled(_lines(draft)).tolist()
    cells = ([divmod(number, draft.width) for number in line] for line in lines)
    return [cell for line in cells for cell in sorted(line, key=lambda it: it not in first)]


def move_to_keep_rule(draft: Draft, job: Job) -> None:
    """If the stars break a rule of the user's own, move some: first those that it mentions."""
    rule = own_rule_on(draft.limits.rules, draft.regions.shape)
    if rule and not rule.is_kept_by(draft.solution):
        stars = set(draft.solution)
        order = sorted(_order(draft), key=lambda cell: (cell not in stars, cell in rule.scope))
        draft.place(placed_by_cpsat(draft, order, job))


def placed_by_cpsat(
    draft: Draft, order: Sequence[Cell], job: Job, avoided: Collection[Cell] = ()
) -> Solution:
    """Find the first placement in an order of the cells, or any if the order is empty."""
    limits = draft.limits
    allowed = np.ones(draft.regions.shape, bool)
    counts, areas = limits.rules.regions, []
    quota = counts if isinstance(counts, int) else draft.stars
    if template := limits.template:
        allowed = template.grid != BLOCKED
    if isinstance(counts, tuple):
        listed = [count for count in counts if count is not None] or [draft.stars]
        most = allowed.size if None in counts else sum(listed)
        areas.append(Area(cells_of(allowed), 1, sum(filter(None, counts)), most))
        for cells in template.regions if template else ():
            areas.append(Area(cells, 1, min(listed), max(listed)))
    elif template:
        areas += [Area(cells, quota, 1, 1) for cells in template.regions]
        for cells in template.areas:
            least = -(-len(cells) // limits.largest)
            areas.append(Area(cells, quota, least, len(cells) // limits.smallest))
    elif not (draft.is_classic or limits.is_regionless):
        areas.append(Area(cells_of(allowed), quota, 2, allowed.size // limits.smallest))
    images = [(cell, draft.image(cell)) for cell in order if draft.solution_symmetry]
    board = blank(allowed, draft.stars, limits.rules)
    placement = first_placement(board, order, areas, images, job.deadline, avoided)
    return placement or _refuse(draft)


def _lines(draft: Draft) -> Grid:
    """The cell numbers, line by line. A search stalls unless each line is beside the last.

    The stars lean towards the side on which it starts, so that side is drawn at random.
    """
    cells = np.arange(draft.regions.size).reshape(draft.regions.shape)
    return orientations(cells)[draft.chance.below(8)]


def _refuse(draft: Draft) -> Solution:
    rules, demands = draft.limits.rules, dict[str, object]()
    # If the lines fix the number of stars, the regions' counts have already been checked.
    is_fixed = star_total(rules, draft.size, draft.stars) is not None
    own = rules.replace(regions=None) if is_fixed and not rules.twins else rules
    if (own := without_own_rule(own)) != CLASSIC:
        demands[f"keeps {rules_named(own)}"] = True
    demands |= {
        "keeps the constraints": rules.constraints,
        f"gives each drawn region {rules.regions or draft.stars}, and leaves each free area the "
        "stars of a whole number of regions of an allowed size": draft.limits.template,
        "has this symmetry, and the solution of a unique symmetric puzzle would need it": (
            draft.solution_symmetry
        ),
    }
    stars = f"{counted(draft.stars, 'star')} a row" if rules.rows is None else "the stars"
    raise ImpossibleError(
        f"no placement of {stars} on a board of size {side_named(draft.size)} "
        + (" and ".join(filter(demands.get, demands)) or "keeps them from touching")
    )
