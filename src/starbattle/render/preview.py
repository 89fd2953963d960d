"""A scene as a small PNG, for notebooks that show no SVG.

Each value that a notebook displays gets one. With matplotlib, that would take ten times as long.
"""

import io
import math
from base64 import b64encode
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import Any

from starbattle.render.scene import PAPER, Label, Scene, Shapes
from starbattle.render.svg import to_svg
from starbattle.support.limits import clock

_MOST_PIXELS = 6_000_000
"""A picture is drawn up to three times as large, within this limit, and then shrunk."""


def to_preview(scene: Scene) -> bytes:
    with clock.loading():
        from PIL import Image, ImageDraw

    sides = round(scene.width * scene.pixels), round(scene.height * scene.pixels)
    times = max(1, min(3, math.isqrt(_MOST_PIXELS // math.prod(sides))))
    image, scale = (
        Image.new("RGB", (times * sides[0], times * sides[1]), PAPER),
        times * scene.pixels,
    )
    pen = ImageDraw.Draw(image)
    for item in scene.legible(str.isascii).items:
        item = item.moved(-scene.left * scale, -scene.top * scale, scale)
        if isinstance(item, Label):
            anchor = "ms" if item.centred else "ls"
            pen.text((item.x, item.y), item.text, item.colour, _font(round(item.size)), anchor)
        else:
            _draw(item, pen)
    file = io.BytesIO()
    image.reduce(times).quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()


def _draw(shapes: Shapes, pen: Any) -> None:
    for outline in shapes.outlines:
        if not shapes.width:
            pen.polygon(outline, shapes.colour)
            continue
        for start, end in pairwise(outline):  # Each line is a box, so that its ends are square.
            one, other = complex(*start), complex(*end)
            along = (other - one) / (abs(other - one) or 1) * max(shapes.width - 1, 0) / 2
            box = one - along * (1 + 1j), one - along * (1 - 1j)
            ends = *box, other + along * (1 + 1j), other + along * (1 - 1j)
            pen.polygon([(it.real, it.imag) for it in ends], shapes.colour)


@lru_cache(32)
def _font(size: int) -> Any:
    from PIL import ImageFont

    return ImageFont.load_default(max(size, 1))


def to_img(scene: Scene, has_preview: bool) -> str:
    """An HTML image of a scene. Where its SVG is taken out as unsafe, the preview shows."""
    svg = f"data:image/svg+xml;base64,{b64encode(to_svg(scene).encode()).decode()}"
    source = f'src="{svg}"'
    if has_preview:
        png = b64encode(to_preview(scene)).decode()
        source = f'src="data:image/png;base64,{png}" srcset="{svg}"'
    return f'<img alt="{escape(scene.description)}" {source} style="max-width:100%">'
