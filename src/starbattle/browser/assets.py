"""What the script in the browser is given: its own source, and the drawing in pieces."""

from dataclasses import replace
from importlib.resources import files

import numpy as np

from starbattle.explaining.step import FROM_SEARCH
from starbattle.explaining.wording import WITH_A_PICTURE
from starbattle.puzzle import Puzzle, units_of
from starbattle.regions import region_count
from starbattle.render import colours, glyphs
from starbattle.render.board import Style, board_scene, frame_of
from starbattle.render.overlays import AROUND, WHOLE_BOARD
from starbattle.render.scene import INK, PAPER, Item
from starbattle.render.svg import element, to_svg
from starbattle.render.variants import OVERHANG
from starbattle.statement import rules_in_full
from starbattle.support.arguments import stops_at
from starbattle.vocabulary import Record

SCRIPTS = "game.js", "drawing.js", "pointer.js", "rulers.js", "zoom.js", "telling.js", "board.js"
"""The scripts that the page and the widget share."""

_LARGEST = 128
_CELL = [(0, 0)]
_GLYPHS: dict[str, Item] = {
    "star": glyphs.stars(_CELL, INK),
    "note": glyphs.crosses(_CELL, colours.CROSS),
    "autoNote": glyphs.crosses(_CELL, colours.CROSS, arm=0.06, width=0.04),
    "dot": glyphs.dots(_CELL, colours.DOT),
    "cursor": glyphs.outline(np.ones((1, 1), bool), colours.ACCENT),
    "mistake": glyphs.diamonds(_CELL, colours.MISTAKE),
    "movingStar": glyphs.stars(_CELL, colours.ACCENT),
    "locked": glyphs.tints(_CELL, colours.DRAWN),
    "padlock": glyphs.padlocks(_CELL, colours.CROSS),
    "conflictingStar": glyphs.stars(_CELL, colours.ALARM),
    "ring": glyphs.rings(_CELL, colours.ALARM),
    "newStar": glyphs.hollow_stars(_CELL, colours.ACCENT),
    "newNote": glyphs.bold_crosses(_CELL, colours.ACCENT),
    "supposedStar": glyphs.hollow_stars(_CELL, colours.ALARM),
    "supposedNote": glyphs.crosses(_CELL, colours.ALARM),
    "assumed": glyphs.rings(_CELL, colours.ACCENT),
    "linkNumber": glyphs.link_numbers(_CELL, 0, colours.ALARM)[0],
    "overfull": glyphs.tints(_CELL, colours.OVERFULL),
    "need": glyphs.tints(_CELL, colours.NEED),
    "context": glyphs.tints(_CELL, colours.CONTEXT),
    "evidence": glyphs.tints(_CELL, colours.EVIDENCE),
}
_LABELS = {
    "badge": glyphs.badge(_CELL[0], 0, colours.TILE),
    **{f"letter{corner}": glyphs.letter(_CELL[0], "0", colours.TILE, corner) for corner in (0, 1)},
}
"""The script writes its own text in the place of each 0."""


def source(*names: str) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)


def check_playable(puzzle: Puzzle) -> None:
    why = "no screen shows it all, so print a poster"
    stops_at(_LARGEST, "playing in a browser", puzzle.size, why)


def board_data(puzzle: Puzzle, colour: bool) -> Record:
    """Describe a board for the scripts: its units, its SVG, and each sign as drawn in r1c1."""
    check_playable(puzzle)
    units, style = units_of(puzzle), Style(colour, coordinates=True, names=True, quota=False)
    geometry = units.geometry
    return {
        "height": geometry.height,
        "width": geometry.width,
        "joins": geometry.joins,
        "moves": geometry.spacing.moves,
        "total": units.total,
        "units": [
            unit.to_record()
            | {
                "name": str(unit),
                "stars": stars,
                "cells": [r * geometry.width + c for r, c in cells],
            }
            for unit, (cells, stars) in units.quotas()
        ],
        "regions": puzzle.regions.ravel().tolist(),
        "names": puzzle.labels,
        "rules": rules_in_full(puzzle),
        "ownRule": units.own_rule and units.own_rule.words,
        "layouts": [
            {"svg": to_svg(board_scene(puzzle, it)), "offsets": frame_of(units, it).offsets}
            for it in ([style, replace(style, stacked=True)] if puzzle.rules.twins else [style])
        ],
        "withPicture": [(old, new.replace("\\", "$")) for old, new in WITH_A_PICTURE],
        "wholeBoard": WHOLE_BOARD,
        "around": AROUND,
        "overhang": OVERHANG,
        "fills": sum(map(region_count, units.layouts)) if colour else 0,
        "searchTechniques": list(FROM_SEARCH),
        "inks": {
            "tile": colours.TILE,
            "cover": colours.ACCENT,
            "paper": PAPER,
            "coordinates": colours.NOTE,
        },
        "glyphs": {name: element(glyph) for name, glyph in _GLYPHS.items()}
        | {name: "".join(map(element, parts)) for name, parts in _LABELS.items()},
    }
