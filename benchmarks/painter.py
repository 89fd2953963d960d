"""Screenshots of boards in the manner of many sites and apps. It shares no code with the reader."""

import colorsys
import io
import math
import random
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageOps

SMOOTHING = 3


@dataclass(frozen=True)
class Look:
    """How a site draws its board. Widths are in pixels, and 0 leaves a line out."""

    pitch: float = 40
    fill: str = "pastel"
    """A palette for the regions (`pastel`, `bright` or `deep`), or one colour for all cells."""
    page: str = "white"
    line: float = 1
    line_colour: str = "black"
    is_dashed: bool = False
    wall: float = 3
    frame: float = 4
    ink: str = "black"
    gap: float = 0
    """With a gap, the cells are separate tiles with round corners."""
    star: str = "star"
    note: str = "cross"
    is_lettered: bool = False


LOOKS = {
    "colours and walls": Look(star="crown"),
    "colours and lines": Look(fill="bright", wall=0, frame=2, star="Q"),
    "large queens": Look(fill="bright", wall=0, frame=1, star="large crown"),
    "colours alone": Look(line=0, wall=0, frame=0, star="disc"),
    "tiles": Look(line=0, wall=0, frame=0, gap=4, star="crown"),
    "lettered cells": Look(fill="bright", wall=0, frame=1, line_colour="grey", is_lettered=True),
    "dark tiles": Look(fill="deep", page="#15161a", ink="white", line=0, wall=0, frame=0, gap=3),
    "dark colours": Look(fill="deep", page="#202124", ink="#eee", line_colour="#111", star="crown"),
    "walls": Look(fill="white"),
    "walls and faint lines": Look(fill="white", line_colour="#ccc", wall=2, frame=3, note="dot"),
    "walls and dashes": Look(fill="white", line_colour="#555", is_dashed=True, note="dot"),
    "dark walls": Look(fill="#26282c", page="#111", line_colour="#555", ink="#e8e8e8"),
}
_PALETTES = {"pastel": (0.8, 0.75), "bright": (0.55, 0.9), "deep": (0.3, 0.55)}


def grown(size, rng):
    """Return a random layout of connected regions, numbered in order of first appearance."""
    cells = [(row, column) for row in range(size) for column in range(size)]
    region_of = {cell: region for region, cell in enumerate(rng.sample(cells, size))}
    growing = list(region_of)
    while growing:
        row, column = cell = rng.choice(growing)
        around = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
        free = [it for it in around if it not in region_of and 0 <= min(it) <= max(it) < size]
        if free:
            growing.append(rng.choice(free))
            region_of[growing[-1]] = region_of[cell]
        else:
            growing.remove(cell)
    order = list(dict.fromkeys(region_of[cell] for cell in cells))
    return np.reshape([order.index(region_of[cell]) for cell in cells], (size, size))


def painted(regions, look, stars=(), notes=(), hovered=None, words=None):
    """Draw a board, with a margin. `words` maps cells to text that is written in them."""
    regions, pitch = np.array(regions), look.pitch * SMOOTHING
    margin = 12 * SMOOTHING
    size = [round((2 * margin + pitch * n) / SMOOTHING) * SMOOTHING for n in regions.shape[::-1]]
    image = Image.new("RGB", size, look.page)
    pen = ImageDraw.Draw(image)

    def at(x, y):
        return margin + x * pitch, margin + y * pitch

    fills, inset = _fills(look.fill, regions.max() + 1), look.gap * SMOOTHING / 2
    for (row, column), region in np.ndenumerate(regions):
        fill = tuple(round(it * (0.8 if hovered == (row, column) else 1)) for it in fills[region])
        box = np.add([*at(column, row), *at(column + 1, row + 1)], [inset, inset, -inset, -inset])
        pen.rounded_rectangle(box.tolist(), 3 * inset, fill)
    for start, stop, width, colour in _lines(regions, look):
        half = width * SMOOTHING / 2
        box = np.add([*at(*start), *at(*stop)], [-half, -half, half - 1, half - 1])
        pen.rectangle(box.tolist(), colour)
    signs = {cell: chr(65 + it) for cell, it in np.ndenumerate(regions) if look.is_lettered}
    signs |= dict.fromkeys(notes, look.note) | dict.fromkeys(stars, look.star) | (words or {})
    for (row, column), sign in signs.items():
        _sign(pen, sign, at(column + 0.5, row + 0.5), pitch, look.ink)
    return image.reduce(SMOOTHING)


def _fills(fill, count):
    if fill not in _PALETTES:
        return [ImageColor.getrgb(fill)] * count
    lightness, saturation = _PALETTES[fill]
    hues = ((it / count, lightness - 0.1 * (it % 2), saturation) for it in range(count))
    fills = [tuple(round(255 * part) for part in colorsys.hls_to_rgb(*hue)) for hue in hues]
    return random.Random(int(count)).sample(fills, count)


def _lines(regions, look):
    """Yield the ends, the width and the colour of each line, the thin ones first."""
    outside = np.pad(regions, 1, constant_values=-1)
    sides = [
        ((x, y), (x + across, y + down), outside[y + 1, x + 1], outside[y + down, x + across])
        for down, across in ((1, 0), (0, 1))
        for y in range(len(regions) + across)
        for x in range(regions.shape[1] + down)
    ]
    dashes = [(it / 5 + 0.05, it / 5 + 0.14) for it in range(5)] if look.is_dashed else [(0, 1)]
    for start, stop, _, _ in sides if look.line else ():
        for dash in dashes:
            ends = (np.add(start, np.subtract(stop, start) * share) for share in dash)
            yield *ends, look.line, look.line_colour
    for start, stop, one, other in sides:
        if one != other and (width := look.frame if min(one, other) < 0 else look.wall):
            yield start, stop, width, look.ink


def _sign(pen, sign, centre, pitch, ink):
    def points(*offsets):
        return [(centre[0] + x * pitch, centre[1] + y * pitch) for x, y in offsets]

    if sign == "star":
        turns = ((0.14 if it % 2 else 0.34, it * math.pi / 5) for it in range(10))
        pen.polygon(points(*((r * math.sin(t), -r * math.cos(t)) for r, t in turns)), ink)
    elif sign.endswith("crown"):
        pitch *= 1.9 if sign == "large crown" else 1
        tips = (-0.26, -0.14), (-0.1, 0), (0, -0.22), (0.1, 0), (0.26, -0.14)
        pen.polygon(points((-0.18, 0.2), *tips, (0.18, 0.2)), ink)
    elif sign in ("disc", "dot"):
        radius = 0.25 if sign == "disc" else 0.07
        pen.ellipse(points((-radius, -radius), (radius, radius)), ink)
    elif sign == "cross":
        for arm in -0.12, 0.12:
            pen.line(points((arm, -0.12), (-arm, 0.12)), ink, math.ceil(pitch / 25))
    else:
        pen.text(centre, sign, ink, ImageFont.load_default(round(pitch / 2)), "mm")


def framed(board, rng, page="white", is_phone=False):
    """Put a picture in a browser's window or on a phone's screen, among text and buttons."""
    extra = (24, board.height + 160) if is_phone else (900, 380)
    screen = Image.new("RGB", (board.width + extra[0], board.height + extra[1]), page)
    pen, font = ImageDraw.Draw(screen), ImageFont.load_default(16)
    pen.rectangle((0, 0, screen.width, 70), "#3c4048")
    pen.rounded_rectangle((20, 22, screen.width - 20, 52), 14, "#e9ebee")
    pen.text((40, 28), "puzzles.example/daily", "black", font)
    for y in range(90, screen.height, 24):
        words = rng.choices(["Hill", "THE", "little", "stars", "in", "1011", "LEFT"], k=60)
        pen.text((10, y), " ".join(words), "#808080", font)
    left, top = rng.randrange(extra[0]), rng.randrange(80, extra[1] - 60)
    pen.rectangle(
        (left - 9, top - 9, left + board.width + 9, top + board.height + 59), page, "grey"
    )
    for button in range(3):
        x, y = left + button * board.width // 3 + 12, top + board.height + 6
        pen.rounded_rectangle((x, y, x + board.width // 3 - 24, y + 36), 5, "#3b78d8")
    screen.paste(board, (left, top))
    return screen


def edge_to_edge(board, look, rng):
    """Put a board on a phone's screen so that it touches both sides, below a title."""
    board = ImageOps.crop(board, 12 - int(rng.choice([0, 0.5, 0.5]) * look.frame))
    page = rng.choice([look.page, "black", "white", "#20304a"])
    screen = Image.new("RGB", (board.width, round(board.width * rng.uniform(1.7, 2.2))), page)
    pen, unit = ImageDraw.Draw(screen), board.width // 20
    top, font = rng.randrange(5 * unit, 10 * unit), ImageFont.load_default(unit)
    pen.rectangle((0, 0, screen.width, rng.randrange(unit, 3 * unit)), rng.choice([page, "#456"]))
    pen.text((unit // 2, top - 2 * unit), "Level 12    Time 0:41", "#808080", font)
    for left in range(unit, screen.width - 5 * unit, 6 * unit) if rng.randrange(2) else ():
        y = top + board.height + unit
        pen.rounded_rectangle((left, y, left + 5 * unit, y + 2 * unit), 5, "#3b78d8")
    screen.paste(board, (0, top))
    return screen


def saved(image, format="PNG", scale=1, **options):
    """Return the bytes of a picture's file, as it is after scaling and compression."""
    size = round(image.width * scale), round(image.height * scale)
    file = io.BytesIO()
    image.resize(size, Image.Resampling.BICUBIC).save(file, format, **options)
    return file.getvalue()


def varied(look, size, rng):
    """Return a look at some zoom at which a board of this size could be played."""
    pitch = rng.uniform(20, min(90, 1000 / size))
    zoom = 2 if pitch > 60 else 1
    widths = {name: getattr(look, name) * zoom for name in ("line", "wall", "frame", "gap")}
    return replace(look, pitch=pitch, **widths)
