"""A scene as vector PDF."""

import io
from typing import BinaryIO

from starbattle.render.fonts import NARROWING, SANS
from starbattle.render.lettering import Sheets, can_print, printable, registered, set_line
from starbattle.render.scene import Label, Scene, Shapes

_POINTS_A_PIXEL = 0.75


def new_canvas(file: BinaryIO, size: tuple[float, float], title: str) -> Sheets:
    """Start a PDF that embeds its fonts, and whose bytes depend only on what is drawn."""
    canvas = Sheets(file, size, invariant=True, initialFontName=registered(SANS).fontName)
    canvas.setTitle(title)
    return canvas


def _ink(canvas: Sheets, colour: str) -> None:
    """Choose a colour. A grey is given as one, so that a press prints it with black ink alone."""
    if len(parts := set(bytes.fromhex(colour[1:]))) == 1:
        grey = parts.pop() / 255
        canvas.setFillGray(grey := grey if grey == 1 else min(grey, canvas.palest))
        canvas.setStrokeGray(grey)
    else:
        canvas.setFillColor(colour)
        canvas.setStrokeColor(colour)


def paint(canvas: Sheets, scene: Scene, left: float, top: float, scale: float) -> None:
    """Draw the scene with its corner at this point of the page, and `scale` points to a cell.

    If some line would be too thin to print, all grow alike, so that borders still stand out.
    """
    widths = [item.width for item in scene.items if isinstance(item, Shapes) and item.width]
    growth = max(0, canvas.hairline / scale - min(widths, default=1))
    canvas.saveState()
    canvas.transform(scale, 0, 0, scale, left - scene.left * scale, top + scene.top * scale)
    canvas.setLineCap(2)
    canvas.setLineJoin(1)
    for item in scene.legible(can_print).items:
        _ink(canvas, item.colour)
        if isinstance(item, Label):
            text, size = printable(item.text), NARROWING * item.size
            set_line(canvas, text, item.x, -item.y, size, scene.width, item.centred, scale=scale)
            continue
        path = canvas.beginPath()
        for (x, y), *rest in item.outlines:
            path.moveTo(x, -y)
            for x, y in rest:
                path.lineTo(x, -y)
        if item.width:
            canvas.setLineWidth(item.width + growth)
        canvas.drawPath(path, stroke=bool(item.width), fill=not item.width)
    canvas.restoreState()


def to_pdf(scene: Scene) -> bytes:
    file, scale = io.BytesIO(), scene.pixels * _POINTS_A_PIXEL
    canvas = new_canvas(file, (scene.width * scale, scene.height * scale), scene.description)
    paint(canvas, scene, 0, scene.height * scale, scale)
    canvas.save()
    return file.getvalue()
