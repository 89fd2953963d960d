"""A scene as PNG, with twice the pixels of a plain screen."""

import io
import logging
from functools import cache
from itertools import pairwise
from math import isqrt
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from starbattle.render.scene import PAPER, Label, Point, Scene, Shapes

_DENSITY = 2
_OVERSAMPLING, _MOST_PIXELS = 3, 10**8
"""Pillow does not smooth the edges of shapes, so they are drawn larger and then reduced."""


@cache
def _plain_font(size: int) -> Any:
    return ImageFont.load_default(size)


def _lettered(text: str, size: int) -> tuple[str, Any]:
    if text.isascii():
        return text, _plain_font(size)
    from starbattle.render.fonts import fonts_with
    from starbattle.render.lettering import as_seen, printable

    seen = as_seen(printable(text))
    if font := next(fonts_with(seen), None):
        layout = ImageFont.Layout.BASIC
        return seen, ImageFont.truetype(font.path, size, font.number, layout_engine=layout)
    logging.getLogger("starbattle").warning("No installed font has all of %r.", text)
    return seen, _plain_font(size)


def to_png(scene: Scene) -> bytes:
    area = scene.width * scene.height * (scene.pixels * _DENSITY) ** 2
    oversampling = max(1, min(_OVERSAMPLING, isqrt(int(_MOST_PIXELS / area))))
    scale = scene.pixels * _DENSITY * oversampling
    image = Image.new("RGB", (round(scene.width * scale), round(scene.height * scale)), PAPER)
    pen = ImageDraw.Draw(image)

    def placed(x: float, y: float) -> Point:
        return round((x - scene.left) * scale), round((y - scene.top) * scale)

    for item in scene.items:
        if isinstance(item, Label):
            text, font = _lettered(item.text, round(item.size * scale))
            pen.text(
                placed(item.x, item.y), text, item.colour, font, "ms" if item.centred else "ls"
            )
        else:
            _paint(
                pen,
                item,
                [[placed(*point) for point in line] for line in item.outlines],
                round(item.width * scale),
            )
    file = io.BytesIO()
    image.reduce(oversampling).save(file, "PNG")
    return file.getvalue()


def _paint(
    pen: ImageDraw.ImageDraw, shapes: Shapes, outlines: list[list[Point]], width: int
) -> None:
    is_upright = shapes.is_upright
    for line in outlines:
        if is_upright:
            for corners in pairwise(line) if width else [line]:
                (left, *_, right), (top, *_, bottom) = map(sorted, zip(*corners, strict=True))
                half = width // 2
                pen.rectangle(
                    (left - half, top - half, right + half - 1, bottom + half - 1), shapes.colour
                )
        elif width:
            pen.line(line, shapes.colour, width, "curve")
        else:
            pen.polygon(line, shapes.colour)
