"""Growing regions round a solution, by a flood and then a random walk of the borders."""

from starbattle.kernels.chance import ONE, below, tolerance
from starbattle.kernels.jit import kernel, routine
from starbattle.kernels.layout import Layout, beside, excess, is_star, shift, twin, undo
from starbattle.kernels.struct import Array


@routine
def _somewhere(layout: Layout) -> tuple[int, int, int]:
    """A random cell, and the region on a random side of it."""
    row, column = below(layout.stream, layout.size), below(layout.stream, layout.size)
    return row, column, layout.region_of[beside(row, column, below(layout.stream, 4))]


@kernel
def flood(layout: Layout, appetites: Array, steps: int) -> None:
    """Let regions take unowned cells beside them, each at its own pace.

    For the first `steps`, a region that has its stars takes no more. Some cells may be left over.
    """
    for step in range(2 * steps):
        row, column, taker = _somewhere(layout)
        if taker < 0 or layout.region_of[row, column] >= 0:
            continue
        mirror = twin(layout.symmetry, layout.size, row, column)
        if mirror == (row, column) and layout.partner[taker] != taker:
            continue
        star = is_star(layout, row, column)
        sated = step < steps and star and layout.held[taker] >= layout.stars
        if not sated and below(layout.stream, ONE) < appetites[taker]:
            layout.region_of[row, column], layout.region_of[mirror] = taker, layout.partner[taker]
            layout.held[taker] += star
            layout.held[layout.partner[taker]] += star and mirror != (row, column)


@routine
def _strain(layout: Layout, tension: int) -> int:
    return 2 * ONE * (layout.imbalance + excess(layout)) + tension * layout.border


@kernel
def walk(layout: Layout, tension: int, hunger: int, steps: int) -> bool:
    """Move borders at random, leaning towards K stars a region, short borders and allowed sizes.

    With `hunger`, a region also presses into neighbours that have more stars than it has.
    Stops at the first layout that keeps the rules and the limits. False if the steps run out first.
    """
    for _ in range(steps):
        if not layout.imbalance and not excess(layout):
            return True
        ceiling = _strain(layout, tension) + tolerance(layout.stream, ONE // 2)
        row, column, taker = _somewhere(layout)
        ceiling += hunger * (layout.held[layout.region_of[row, column]] - layout.held[taker])
        layout.shifted = 0
        if not shift(layout, row, column, taker) or _strain(layout, tension) > ceiling:
            undo(layout)
    return False
