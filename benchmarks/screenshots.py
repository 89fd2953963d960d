"""Reading screenshots: how many are read, refused and misread, and how long it takes."""

import json
import logging
import os
import random
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import starbattle as sb
from benchmarks import painter
from benchmarks.measure import Timings, heading, one_core, row

SIZES = 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 17, 21, 25


def published():
    """Yield each real screenshot with its board, if STARBATTLE_PICTURES names their folder."""
    if folder := os.environ.get("STARBATTLE_PICTURES"):
        for name, board in json.loads(Path(folder, "expected.json").read_text()).items():
            yield Path(folder, name), board["regions"], board["stars"]


def degraded(image, page, smallest, rng):
    """Perhaps frame a picture, perhaps scale it, and save it in one of the three formats."""
    if rng.randrange(3):
        image = painter.framed(image, rng, page, is_phone=rng.random() < 0.5)
    format, scale = rng.choice(["PNG", "JPEG", "WEBP"]), rng.choice([1, rng.uniform(smallest, 1.6)])
    return painter.saved(image, format, scale, quality=rng.choice([50, 75, 90]))


def altered(rng):
    for (path, *board), turn in product(list(published()), range(20)):
        image = Image.open(path).convert("RGB")
        if turn % 4 == 1:
            image = ImageOps.invert(image)
        elif turn % 4 == 2:
            image = Image.merge("RGB", rng.sample(image.split(), 3))
        yield degraded(image, rng.choice(["white", "#111"]), 0.5, rng), *board


def drawn(rng, looks):
    for look, size, _ in product(looks, SIZES, range(3)):
        regions, zoomed = painter.grown(size, rng), painter.varied(look, size, rng)
        cells = list(np.ndindex(size, size))
        notes = rng.sample(cells, rng.choice([0, len(cells) // 3]))
        image = painter.painted(regions, zoomed, [], notes, rng.choice([None, rng.choice(cells)]))
        yield (
            degraded(image, look.page, 16 / zoomed.pitch if zoomed.pitch < 32 else 0.5, rng),
            regions,
        )


def edge_to_edge(rng):
    for look, size in product(painter.LOOKS.values(), range(5, 13)):
        regions, zoomed = painter.grown(size, rng), painter.varied(look, size, rng)
        screen = painter.edge_to_edge(painter.painted(regions, zoomed), zoomed, rng)
        yield painter.saved(screen, rng.choice(["PNG", "JPEG"]), quality=80), regions


def cropped(rng):
    """Cut the same amount off two sides that meet, so that what is left is square."""
    for look, size, _ in product(painter.LOOKS.values(), range(5, 13), range(5)):
        regions, zoomed = painter.grown(size, rng), painter.varied(look, size, rng)
        image, cut = painter.painted(regions, zoomed), 12 + rng.uniform(0.4, 2.4) * zoomed.pitch
        yield painter.saved(image.crop((0, 0, image.width - cut, image.height - cut))), regions


def report(name, pictures):
    outcomes, timings = Counter(), Timings()
    for data, regions, *stars in pictures:
        try:
            found = timings.add(sb.parse, data, stars=stars[0] if stars else 1).regions
            outcomes["read" if np.array_equal(found, regions) else "misread"] += 1
        except sb.ParseError:
            outcomes["refused"] += 1
    if timings:
        row(name, len(timings), *(outcomes[it] for it in ("read", "refused", "misread")), timings)


@one_core()
def run():
    logging.getLogger("starbattle").setLevel(logging.ERROR)
    rng = random.Random(2026)
    looks = dict(painter.LOOKS)
    unlined = [looks.pop("colours alone")]
    heading("Pictures", "Tried", "Read", "Refused", "Misread", "Time")
    report("Real", ((path.read_bytes(), *board) for path, *board in published()))
    report("Real, altered", altered(rng))
    report("Drawn", drawn(rng, looks.values()))
    report("Drawn without lines", drawn(rng, unlined))
    report("Drawn and cropped", cropped(rng))
    report("Drawn from side to side of a phone", edge_to_edge(rng))
