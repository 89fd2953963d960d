"""Drawing layouts at random: exactly on small boards, and by a walk on any."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import BudgetError, InputError
from starbattle.generation.options import Seed, a_seed, region_limits
from starbattle.puzzle import Puzzle, unchecked
from starbattle.research.layouts.space import exact_layouts
from starbattle.research.rarity.mixing import Mixing, mixing_of
from starbattle.research.rarity.space import Space, a_space
from starbattle.research.rarity.walker import TIMES_APART, warmed_up
from starbattle.rules import CLASSIC, Rules, some_rules
from starbattle.support.arguments import board_size, one_of, whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import LARGEST, Size

_DRAWS_AT_ONCE, _MOST_REJECTED = 8192, 1_000_000


class WalkedLayouts(Iterator[Puzzle]):
    """The boards that `sample_layouts` draws by the walk: an iterator that reports its mixing."""

    mixing: Mixing
    """How well the walk mixed."""

    def __init__(self, space: Space, count: int, chance: Chance, deadline: Deadline) -> None:
        self.mixing = mixing_of(space, chance, deadline)
        correlation_time = self.mixing.autocorrelation_time
        walker = warmed_up(space, correlation_time, chance, deadline)
        trails = (walker.roam(1, TIMES_APART * correlation_time) for _ in range(count))
        self._boards = (space.puzzle(trail.layouts[0]) for trail in trails)

    def __next__(self) -> Puzzle:
        return next(self._boards)

    def __repr__(self) -> str:
        return f"<WalkedLayouts: {self.mixing}>"


@shows_progress("sampling")
def sample_layouts(
    size: Size,
    stars: int = 1,
    *,
    count: int = 1,
    method: str = "exact",
    min_region: int = 1,
    equal: bool = False,
    rules: Rules | None = None,
    seed: Seed | None = None,
    time_limit: float | None = None,
) -> Iterator[Puzzle]:
    """Draw boards at random from all layouts. Most of these boards have no solution.

    The walk returns `WalkedLayouts`, whose `mixing` says how well it mixed. If it does not mix,
    the call raises `BudgetError`.

    Args:
        size: Cells a side. With `rules`, it may be a rectangle's `(rows, columns)`.
        stars: The boards' number of stars. In the classic game it does not affect the layouts.
        count: How many boards to draw.
        method: `exact` draws independently and exactly uniformly, up to size 8. `walk` draws close
            to that, up to size 64.
        min_region: Only layouts in which every region has at least this many cells.
        equal: Only layouts in which each region has `size` cells: `exact` only, up to size 7.
        rules: The `Rules` of a variant: `walk` only.
        seed: A number or any text. By default, a random seed is used.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> [board.size for board in sb.sample_layouts(5, count=2, seed=1)]
    [5, 5]
    >>> sb.sample_layouts(12, stars=2, method="walk", min_region=3, seed=1).mixing.r_hat < 1.05
    True
    """
    stars, count = whole("stars", stars, 1, LARGEST), whole("count", count)
    chance, deadline = Chance(a_seed(seed), "layouts"), Deadline(time_limit)
    is_classic = some_rules(rules) is CLASSIC
    if one_of("method", method, ("exact", "walk")) == "exact":
        if not is_classic:
            raise InputError('the layouts of a variant are sampled with method="walk"')
        return _exact(board_size(size), stars, count, min_region, bool(equal), chance, deadline)
    if equal:
        raise InputError(
            "the walk cannot move when the regions are equal, since it changes their sizes: "
            'use method="exact", or a min_region below the size'
        )
    space = a_space(size, 1 if is_classic else stars, rules, min_region)
    return WalkedLayouts(replace(space, stars=stars), count, chance, deadline)


def _exact(
    size: int, stars: int, count: int, least: int, equal: bool, chance: Chance, deadline: Deadline
) -> Iterator[Puzzle]:
    region_limits(size * size, size, least := whole("min_region", least, 1), None)
    draw = exact_layouts(size, equal or least == size, chance, deadline)

    def samples() -> Iterator[Puzzle]:
        tries, rejected = min(2 * count + 16, _DRAWS_AT_ONCE), 0
        while rejected < _MOST_REJECTED:
            deadline.check()
            layouts = draw(tries)
            if least > 1:
                sizes = (layouts[:, :, None] == np.arange(size)).sum(1)
                layouts = layouts[sizes.min(1) >= least]
            rejected = 0 if len(layouts) else rejected + tries
            tries = min(2 * tries, _DRAWS_AT_ONCE)
            yield from unchecked(layouts.reshape(-1, size, size), stars)
        raise BudgetError(f'too few layouts have regions of {least} cells: use method="walk"')

    return islice(samples(), count)
