"""The signs in the cells: a player's stars and Xs, or something else.

Every site draws its own star or queen, so no shape is expected of it. The signs are sorted into
kinds by likeness. Xs and dots are known by their shapes, and a lone other kind is the star.
"""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from PIL import Image

from starbattle.screenshots.cells import INSIDE, OFFSETS, PATCH, RADII, Cells
from starbattle.units import is_placement
from starbattle.vocabulary import Cell, Grid, cells_of

MOST_STRAYS = 2
"""So many odd signs, such as a mouse pointer, cast no doubt on the others."""

_FAINTEST = 28
"""The least difference from the cell's colour, in any channel, that counts as a sign."""
_CENTRE, _REACH = RADII < 0.2, RADII < 0.4
_QUARTERS = [
    (down * OFFSETS[0] > 0.1) & (across * OFFSETS[1] > 0.1)
    for down, across in product((1, -1), repeat=2)
]
_SMALLEST_STAR, _LARGEST_DOT = 0.2, 0.3
"""Widths, in cells."""
_THUMBNAIL = 7
_LIKENESS = 0.75
"""Two signs are of one kind if their thumbnails correlate this well."""


@dataclass(frozen=True)
class Marks:
    """The cells with each meaning."""

    stars: list[Cell] = field(default_factory=list)
    notes: list[Cell] = field(default_factory=list)
    unread: list[list[Cell]] = field(default_factory=list)
    """The signs that are not understood, sorted into kinds."""
    digits: list[list[Cell]] = field(default_factory=list)
    """Those of the `unread` kinds that are tall and narrow, as digits are."""


class _Sign:
    """The shape of what is drawn in one cell, from the depth of the ink at each pixel."""

    def __init__(self, depth: Grid) -> None:
        image = Image.fromarray(depth.astype(np.uint8))
        image = image.crop(image.getbbox())
        self.width = max(image.size) * INSIDE / PATCH
        self.is_compact = min(image.size) > 0.65 * max(image.size)
        self.is_tall = image.height > 1.2 * image.width
        self.is_solid = bool((np.asarray(image) > 0).mean() > 0.55)
        small = np.array(image.resize((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BILINEAR))
        thumbnail = np.pad(small, 1).ravel() - small.sum() / (_THUMBNAIL + 2) ** 2
        self._thumbnail = thumbnail / np.linalg.norm(thumbnail)
        places = OFFSETS[1] + 1j * OFFSETS[0]
        centre = np.average(places, weights=depth)
        self.is_central = bool(abs(centre) < 0.15)
        weights, angles = depth * abs(places - centre) + 1e-9, np.angle(places - centre)
        self._arms = {n: np.average(np.exp(1j * n * angles), weights=weights) for n in (2, 3, 4)}
        """How strongly the ink lies in each number of evenly spread arms, and how they point."""

    @property
    def is_cross(self) -> bool:
        """Whether the ink lies in four arms, half way between level and upright."""
        return self._is_even and bool(self._arms[4].real < -0.35)

    @property
    def is_dot(self) -> bool:
        return self._is_even and self.is_compact and self.is_solid and self.width <= _LARGEST_DOT

    @property
    def _is_even(self) -> bool:
        return self.is_central and bool(abs(self._arms[2]) < 0.45 and abs(self._arms[3]) < 0.25)

    @property
    def may_be_a_star(self) -> bool:
        return self.is_central and self.is_compact and self.width > _SMALLEST_STAR

    @property
    def may_be_a_digit(self) -> bool:
        return self.is_central and self.is_tall and self.width > _SMALLEST_STAR

    def is_like(self, other: "_Sign") -> bool:
        is_as_wide = 0.75 < self.width / other.width < 1 / 0.75
        return is_as_wide and bool(self._thumbnail @ other._thumbnail > _LIKENESS)


def marks_in(cells: Cells, is_open: Grid) -> Marks:
    """Read the marks. If any sign but a stray one is not understood, none is trusted."""
    signs = {cell: sign for cell, sign in _signs(cells).items() if is_open[cell]}
    size, kinds = len(is_open), _kinds(signs)
    others = [kind for kind in kinds if not _are_notes(kind, signs, size)]
    notes = sorted(set(signs).difference(*others))
    is_commonest = others and all(len(kind) < len(others[0]) for kind in others[1:])
    stars = others.pop(0) if is_commonest and _may_be_stars(others[0], signs, size) else []
    notes_may_be_stars = not stars and is_placement(notes, size)
    if sum(map(len, others)) > MOST_STRAYS or notes_may_be_stars:
        return Marks(unread=kinds, digits=[it for it in others if signs[it[0]].may_be_a_digit])
    return Marks(stars, notes, others)


def _are_notes(kind: list[Cell], signs: dict[Cell, _Sign], size: int) -> bool:
    """Whether most signs of a kind are Xs; or are dots, and too small or too many to be stars."""
    crosses = sum(signs[cell].is_cross for cell in kind)
    dots = 0 if _may_be_stars(kind, signs, size) else sum(signs[cell].is_dot for cell in kind)
    return 2 * max(crosses, dots) > len(kind)


def _signs(cells: Cells) -> dict[Cell, _Sign]:
    """Find the sign in each cell that has one. Small print in a corner is no sign."""
    colours = cells.colours[:, :, None, None].astype(np.int16)
    depth = abs(cells.patches - colours).max(4) * _REACH
    deepest = depth.max((2, 3), keepdims=True)
    inked = (deepest > _FAINTEST) & (depth > 0.4 * deepest)
    central = _joined_to_centre(inked)
    has_centre = central.max((2, 3))
    is_ringed = np.all([(inked & quarter).any((2, 3)) for quarter in _QUARTERS], 0)
    return {
        cell: _Sign(depth[cell] * (central if has_centre[cell] else inked)[cell])
        for cell in cells_of(has_centre | is_ringed)
    }


def _joined_to_centre(inked: Grid) -> Grid:
    joined: Grid = inked & _CENTRE
    for _ in range(PATCH // 2):
        for grid in joined, joined.swapaxes(2, 3):
            grid[:, :, 1:] |= grid[:, :, :-1]
            grid[:, :, :-1] |= grid[:, :, 1:]
        joined &= inked
    return joined


def _kinds(signs: dict[Cell, _Sign]) -> list[list[Cell]]:
    """Sort signs into kinds, the commonest first."""
    kinds: list[list[Cell]] = []
    for cell, sign in sorted(signs.items()):
        if kind := next((kind for kind in kinds if sign.is_like(signs[kind[0]])), None):
            kind.append(cell)
        else:
            kinds.append([cell])
    return sorted(kinds, key=len, reverse=True)


def _may_be_stars(kind: list[Cell], signs: dict[Cell, _Sign], size: int) -> bool:
    """Whether the signs look and stand like stars. A few may touch, as players make mistakes."""
    cells = set(kind)
    touching = sum(
        (row + down, column + across) in cells
        for row, column in cells
        for down, across in ((0, 1), (1, -1), (1, 0), (1, 1))
    )
    are_few = 4 * len(cells) <= size * size and touching <= 1 + len(cells) // 4
    return are_few and signs[kind[0]].may_be_a_star
