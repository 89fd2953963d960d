"""A scene as PNG, with twice the pixels of a plain screen."""

import io
import logging
from functools import cache
from itertools import groupby, pairwise
from math import isqrt

from PIL import Image, ImageDraw, ImageFont

from starbattle.render.fonts import NARROWING, SANS, Font, bundled, fonts_with
from starbattle.render.scene import PAPER, Label, Point, Scene, Shapes

_DENSITY = 2
_OVERSAMPLING, _MOST_PIXELS = 3, 10**8
"""Pillow does not smooth the edges of shapes, so they are drawn larger and then reduced."""


@cache
def _loaded(font: Font, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font.path, size, font.number, layout_engine=ImageFont.Layout.BASIC)


@cache
def _font_for(sign: str) -> Font:
    if not (font := next(fonts_with(sign), None)):
        logging.getLogger("starbattle").warning("No installed font has U+%04X.", ord(sign))
    return font or bundled(SANS)


def _can_print(text: str) -> bool:
    return all(next(fonts_with(sign), None) for sign in text)


def _write(pen: ImageDraw.ImageDraw, label: Label, place: Point, scale: float) -> None:
    """Write a label in the font of the PDFs, and what that lacks in any font that has it."""
    size, runs = max(1, round(NARROWING * label.size * scale)), [(bundled(SANS), label.text)]
    if not label.text.isascii():
        from starbattle.render.lettering import as_seen, printable

        signs = groupby(as_seen(printable(label.text)), _font_for)
        runs = [(font, "".join(run)) for font, run in signs]
    widths = [_loaded(font, size).getlength(text) for font, text in runs]
    x, y = place[0] - (sum(widths) / 2 if label.centred else 0), place[1]
    for (font, text), width in zip(runs, widths, strict=True):
        pen.text((x, y), text, label.colour, _loaded(font, size), "ls")
        x += width


def to_png(scene: Scene) -> bytes:
    area = scene.width * scene.height * (scene.pixels * _DENSITY) ** 2
    oversampling = max(1, min(_OVERSAMPLING, isqrt(int(_MOST_PIXELS / area))))
    scale = scene.pixels * _DENSITY * oversampling
    image = Image.new("RGB", (round(scene.width * scale), round(scene.height * scale)), PAPER)
    pen = ImageDraw.Draw(image)

    def placed(x: float, y: float) -> Point:
        return round((x - scene.left) * scale), round((y - scene.top) * scale)

    for item in scene.legible(_can_print).items:
        if isinstance(item, Label):
            _write(pen, item, placed(item.x, item.y), scale)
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
