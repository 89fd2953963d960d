"""A scene on a matplotlib axis."""

from typing import Any

from starbattle.render.scene import PAPER, Label, Scene
from starbattle.support.extras import extra


def plot(scene: Scene, axis: Any = None) -> Any:
    """One unit of the axis is one cell, and cell (0, 0) has its top left corner at the origin."""
    collections = extra("matplotlib.collections", "plot")
    axis = axis or extra("matplotlib.pyplot", "plot").gca()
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
