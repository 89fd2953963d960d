"""The chart of an explanation's effort."""

from collections.abc import Sequence
from typing import Any

from starbattle.explaining.step import Step
from starbattle.render import colours
from starbattle.render.scene import INK

_MARKERS = {
    1: (".", colours.NOTE),
    2: ("o", colours.ACCENT),
    3: ("^", colours.ALARM),
    4: ("s", colours.TILE),
    5: ("*", INK),
}


def plot_efforts(steps: Sequence[Step], efforts: Sequence[float], axis: Any = None) -> Any:
    from starbattle.render.axis import an_axis  # matplotlib loads slowly.

    axis = an_axis(axis)
    axis.plot(range(len(efforts) + 1), [0, *efforts], color=colours.GRID, zorder=1)
    for level in sorted({step.level for step in steps} & set(_MARKERS)):
        numbers = [number for number, step in enumerate(steps, 1) if step.level == level]
        heights, (marker, colour) = [efforts[number - 1] for number in numbers], _MARKERS[level]
        axis.scatter(numbers, heights, marker=marker, color=colour, label=f"level {level}")
    axis.set(xlabel="step", ylabel="effort so far", xlim=(0, None), ylim=(0, None))
    axis.locator_params("x", integer=True)
    if axis.collections:
        axis.legend(loc="lower right")
    return axis
