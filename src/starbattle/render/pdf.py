"""A scene as vector PDF."""

import io
from typing import BinaryIO

from reportlab.pdfgen.canvas import Canvas

from starbattle.render.lettering import SANS, printable, registered, set_line
from starbattle.render.scene import Label, Scene

_POINTS_A_PIXEL = 0.75
_LETTERING = 0.9
"""The embedded font is wider than those for which a scene's labels are measured."""
_HAIRLINE = 0.4
"""The thinnest line, in points. A press may lose a thinner one."""


def new_canvas(file: BinaryIO, size: tuple[float, float], title: str) -> Canvas:
    """Start a PDF that embeds its fonts, and whose bytes depend only on what is drawn."""
    canvas = Canvas(file, size, invariant=True, initialFontName=registered(SANS).fontName)
    canvas.setTitle(title)
    return canvas


def _ink(canvas: Canvas, colour: str) -> None:
    """Choose a colour. A grey is given as one, so that a press prints it with black ink alone."""
    if len(parts := set(bytes.fromhex(colour[1:]))) == 1:
        canvas.setFillGray(grey := parts.pop() / 255)
        canvas.setStrokeGray(grey)
    else:
        canvas.setFillColor(colour)
        canvas.setStrokeColor(colour)


def paint(
    canvas: Canvas, scene: Scene, left: float, top: float, scale: float, hairline: float = _HAIRLINE
) -> None:
    """Draw the scene with its corner at this point of the page, and `scale` points to a cell."""
    canvas.saveState()
    canvas.transform(scale, 0, 0, scale, left - scene.left * scale, top + scene.top * scale)
    canvas.setLineCap(2)
    canvas.setLineJoin(1)
    for item in scene.items:
        _ink(canvas, item.colour)
        if isinstance(item, Label):
            text = printable(item.text)
            set_line(
                canvas, text, item.x, -item.y, _LETTERING * item.size, scene.width, item.centred
            )
            continue
        path = canvas.beginPath()
        for (x, y), *rest in item.outlines:
            path.moveTo(x, -y)
            for x, y in rest:
                path.lineTo(x, -y)
        canvas.setLineWidth(max(item.width, hairline / scale))
        canvas.drawPath(path, stroke=bool(item.width), fill=not item.width)
    canvas.restoreState()


def to_pdf(scene: Scene) -> bytes:
    file, scale = io.BytesIO(), scene.pixels * _POINTS_A_PIXEL
    canvas = new_canvas(file, (scene.width * scale, scene.height * scale), scene.description)
    paint(canvas, scene, 0, scene.height * scale, scale)
    canvas.save()
    return file.getvalue()
