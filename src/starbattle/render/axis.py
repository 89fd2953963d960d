"""A scene on a matplotlib axis."""

from typing import Any

from matplotlib import collections
from matplotlib.axes import Axes

from starbattle.errors import InputError
from starbattle.render.scene import PAPER, Label, Scene
from starbattle.support.arguments import brief


def an_axis(axis: object) -> Any:
    """Return the argument if it is a matplotlib axis, or the current axis if it is None."""
    if axis is None:
        from matplotlib import pyplot

        return pyplot.gca()
    if not isinstance(axis, Axes):
        raise InputError(f"ax must be one matplotlib axis, not {brief(axis)}")
    return axis


def plot(scene: Scene, axis: Any = None) -> Any:
    """Draw a scene on an axis.

    One unit of the axis is one cell, and cell (0, 0) has its top left corner at the origin.
    """
    axis = an_axis(axis)
    right, bottom = scene.left + scene.width, scene.top + scene.height
    axis.set(
        xlim=(scene.left, right),
        ylim=(bottom, scene.top),
        aspect="equal",
        xticks=[],
        yticks=[],
        facecolor=PAPER,
    )
    axis.spines[:].set_visible(False)
    axis.apply_aspect()
    points = axis.get_window_extent().width * 72 / axis.figure.dpi / scene.width
    for layer, item in enumerate(scene.items, 1):
        if isinstance(item, Label):
            anchor = "center" if item.centred else "left"
            axis.text(
                item.x,
                item.y,
                item.text,
                size=item.size * points,
                color=item.colour,
                ha=anchor,
                zorder=layer,
                parse_math=False,
            )
            continue
        shapes: collections.Collection
        if item.width:
            shapes = collections.LineCollection(
                item.outlines, linewidths=item.width * points, capstyle="projecting"
            )
        else:
            shapes = collections.PolyCollection(
                item.outlines, linewidths=0, antialiased=not item.is_upright
            )
        shapes.set(color=item.colour, zorder=layer)
        axis.add_collection(shapes, autolim=False)
    return axis
