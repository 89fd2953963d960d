"""A scene as vector PDF."""

import io

from reportlab.pdfgen.canvas import Canvas

from starbattle.render.lettering import printable, set_line
from starbattle.render.scene import Label, Scene

_POINTS_A_PIXEL = 0.75


def paint(canvas: Canvas, scene: Scene, left: float, top: float, scale: float) -> None:
    """Draw the scene with its corner at this point of the page, and `scale` points to a cell."""
    canvas.saveState()
    canvas.transform(scale, 0, 0, scale, left - scene.left * scale, top + scene.top * scale)
    canvas.setLineCap(2)
    canvas.setLineJoin(1)
    for item in scene.items:
        canvas.setFillColor(item.colour)
        if isinstance(item, Label):
            text = printable(item.text)
            set_line(canvas, text, item.x, -item.y, item.size, scene.width, item.centred)
            continue
        path = canvas.beginPath()
        for (x, y), *rest in item.outlines:
            path.moveTo(x, -y)
            for x, y in rest:
                path.lineTo(x, -y)
        canvas.setStrokeColor(item.colour)
        canvas.setLineWidth(item.width)
        canvas.drawPath(path, stroke=bool(item.width), fill=not item.width)
    canvas.restoreState()


def to_pdf(scene: Scene) -> bytes:
    file, scale = io.BytesIO(), scene.pixels * _POINTS_A_PIXEL
    canvas = Canvas(file, (scene.width * scale, scene.height * scale), invariant=True)
    canvas.setTitle(scene.description)
    paint(canvas, scene, 0, scene.height * scale, scale)
    canvas.save()
    return file.getvalue()
