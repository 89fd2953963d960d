"""A scene on a matplotlib axis, and so as PNG."""

import io
import logging
from functools import cache
from typing import Any

from matplotlib import collections
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image

from starbattle.errors import InputError
from starbattle.render.fonts import NARROWING, fonts_with
from starbattle.render.scene import PAPER, Label, Scene
from starbattle.support.arguments import brief

_DPI = 100
_DENSITY = 2
"""A PNG has twice the pixels of a plain screen."""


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
    for layer, item in enumerate(scene.legible(_can_print).items, 1):
        if isinstance(item, Label):
            anchor = "center" if item.centred else "left"
            axis.text(
                item.x,
                item.y,
                item.text,
                size=NARROWING * item.size * points,
                family=_families(item.text),
                color=item.colour,
                ha=anchor,
                zorder=layer,
                parse_math=False,
                usetex=False,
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


def to_png(scene: Scene) -> bytes:
    inches = scene.width * scene.pixels / _DPI, scene.height * scene.pixels / _DPI
    figure, file = Figure(inches, _DENSITY * _DPI, facecolor=PAPER), io.BytesIO()
    figure.set_layout_engine("none")
    plot(scene, figure.add_axes((0, 0, 1, 1))).set_axis_off()
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    Image.frombytes("RGBA", size, pixels).convert("RGB").save(file, "PNG")
    return file.getvalue()


def _can_print(text: str) -> bool:
    return all(any(fonts_with(sign)) for sign in text)


def _families(text: str) -> list[str]:
    """The font of the PDFs, and then those that have what it lacks."""
    return list(dict.fromkeys(filter(None, map(_family_for, " " + text))))


@cache
def _family_for(sign: str) -> str | None:
    if font := next(fonts_with(sign), None):
        if font.family not in fontManager.get_font_names():
            fontManager.addfont(font.path)
        return font.family
    logging.getLogger("starbattle").warning("No installed font has U+%04X.", ord(sign))
    return None
