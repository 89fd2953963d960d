"""Colours that colour-blind readers can tell apart. None carries meaning without a shape."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from starbattle.regions import pieces
from starbattle.render.scene import INK, PAPER, PENCIL
from starbattle.vocabulary import BLOCKED, Grid

GRID, NOTE, BLOCK, DRAWN = "#b4b4b4", PENCIL, "#4a4a4a", "#e2e2e2"
GRID_ON_GREYS = "#969696"
CROSS = "#404040"
"""The colour of X notes. It has a contrast of over 4 to 1 with every region's colour."""
# From Okabe and Ito's palette.
ACCENT, ALARM = "#0072b2", "#d55e00"
EVIDENCE, CONTEXT, OVERFULL = "#f7e967", "#e3eef7", "#f9dcc6"
AREA, AREA_EDGE = "#f0f0f0", "#333333"
NEED, TILE, MISTAKE, DOT = "#fdf6cf", "#882255", "#6a1b9a", "#00694d"


class Palette(NamedTuple):
    """The colours of a step's picture."""

    star: str
    note: str
    need: str
    evidence: str
    context: str
    new: str
    tile: str
    supposed: str
    is_dashed: bool
    """Whether the covering units are outlined with dashes. Without colour, a line is a border."""


ON_SCREEN = Palette(INK, CROSS, NEED, EVIDENCE, CONTEXT, ACCENT, TILE, ALARM, False)
ON_PAPER = Palette("#8c8c8c", "#8c8c8c", "#efefef", "#d2d2d2", PAPER, INK, INK, INK, True)

REGIONS = (
    "#99ddff",
    "#eedd88",
    "#ee8866",
    "#77aadd",
    "#f2f2f2",
    "#44bb99",
    "#ffaabb",
    "#aaaa00",
    "#bbcc33",
    "#cc99ee",
    "#bbbbbb",
    "#ffbb44",
    "#aaffcc",
)
"""Paul Tol's light scheme, with the colours that differ most first and a paler grey; and four more
for boards with split regions."""
GREYS = PAPER, "#e4e4e4", "#c9c9c9", "#b0b0b0", "#d7d7d7", "#bcbcbc", "#f1f1f1"
"""For the regions of a large board in black and white. A pencil shows on each."""


def faded(colour: str, strength: float = 0.25) -> str:
    """Mix a colour with white. The default is pale enough for tints to stand out against it."""
    parts = (255 - int((255 - part) * strength) for part in bytes.fromhex(colour[1:]))
    return "#" + bytes(parts).hex()


def heat(share: float) -> str:
    """Map a share to a colour: white at 0, and at 1 a blue on which black can still be read."""
    return "#" + "".join(
        f"{round(255 + (end - 255) * share**0.7):02x}" for end in (0x3D, 0x93, 0xD1)
    )


def region_colours(regions: Grid, wrap: str | None = None) -> list[str]:
    """Choose a colour for each region that differs from those of the regions next to it.

    But if a region is split, any two patches of one colour would pass for its pieces, so then every
    region gets its own colour. If the palette runs out, paler shades of it go to the regions with
    the fewest pieces.
    """
    parts = Counter(regions.item(piece[0]) for piece in pieces(regions, wrap))
    size = len(parts)
    if parts.total() > size:
        ranks = sorted(range(size), key=lambda region: -parts[region])
        places = (divmod(ranks.index(region), len(REGIONS)) for region in range(size))
        return [faded(REGIONS[colour], 0.6**paleness) for paleness, colour in places]
    return [REGIONS[colour] for colour in _map_colouring(regions, wrap, usual=6)]


def region_greys(regions: Grid, wrap: str | None = None) -> list[str]:
    """Choose a grey for each region. Only a split one may have that of a region next to it."""
    return [GREYS[grey % len(GREYS)] for grey in _map_colouring(regions, wrap, usual=3)]


def _map_colouring(regions: Grid, wrap: str | None, usual: int) -> list[int]:
    """Number the regions so that neighbours differ, using the first `usual` numbers evenly.

    The region with the fewest neighbours is numbered last, and so on backwards. Connected regions
    then need six numbers at most, or seven on a torus.
    """
    size = regions.max() + 1
    borders = np.zeros((size + 1, size + 1), bool)
    regions = np.pad(regions, ((0, int(wrap == "both")), (0, int(bool(wrap)))), "wrap")
    for one, other in (regions[1:], regions[:-1]), (regions[:, 1:], regions[:, :-1]):
        borders[one, other] = borders[other, one] = True
    borders[BLOCKED] = borders[:, BLOCKED] = False
    np.fill_diagonal(borders, False)
    waiting, order, degrees = list(range(size)), [], borders.sum(1)
    while waiting:
        order.append(waiting.pop(int(degrees[waiting].argmin())))
        degrees -= borders[order[-1]]
    chosen, uses = np.full(size + 1, -1), Counter[int]()
    for region in reversed(order):
        taken = set(chosen[borders[region]].tolist())
        free = (number for number in range(len(taken) + usual) if number not in taken)
        chosen[region] = number = min(free, key=lambda it: (max(it, usual - 1), uses[it]))
        uses[number] += 1
    return [int(number) for number in chosen[:size]]
