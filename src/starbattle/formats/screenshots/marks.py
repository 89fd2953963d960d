"""The signs in the cells: a player's stars and Xs, or something else.

Every site draws its own star or queen, so no shape is expected of it. Xs and dots are known by
their shapes. The other signs are sorted into kinds by likeness, and a lone kind is the star.
"""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from PIL import Image

from starbattle.formats.screenshots.cells import INSIDE, OFFSETS, PATCH, RADII
from starbattle.units import is_placement
from starbattle.vocabulary import Cell, Grid, cells_of

_FAINTEST = 36
"""The least difference from the cell's colour, in any channel, that counts as a sign."""
_CENTRE, _REACH = RADII < 0.2, RADII < 0.4
_LARGEST_DOT, _SMALLEST_STAR = 0.3, 0.2
"""Widths, in cells."""
_LIKENESS = 0.72
"""Two signs are of one kind if their shapes correlate this well."""
_MOST_STRAYS = 2
"""So many odd signs, such as a mouse pointer, cast no doubt on the others."""
_THUMBNAIL = 10


@dataclass(frozen=True)
class Marks:
    """The cells with each meaning."""

    stars: list[Cell] = field(default_factory=list)
    notes: list[Cell] = field(default_factory=list)
    unread: list[list[Cell]] = field(default_factory=list)
    """The signs that are not understood, sorted into kinds."""


@dataclass(frozen=True)
class _Sign:
    ink: Grid
    """Which pixels are inked, in the smallest box round them."""
    shape: Grid
    """A thumbnail of the box, scaled so that the product of two is their correlation."""

    @classmethod
    def of(cls, ink: Grid) -> "_Sign":
        image = Image.fromarray(ink.astype(np.uint8) * 255)
        image = image.crop(image.getbbox())
        thumbnail = np.pad(
            np.array(image.resize((_THUMBNAIL,) * 2, Image.Resampling.BILINEAR)), 1
        ).ravel()
        shape = thumbnail - thumbnail.mean()
        return cls(np.asarray(image) > 0, shape / np.linalg.norm(shape))

    @property
    def width(self) -> float:
        return float(max(self.ink.shape) * INSIDE / PATCH)

    @property
    def is_compact(self) -> bool:
        return bool(min(self.ink.shape) > 0.65 * max(self.ink.shape))

    @property
    def is_dot(self) -> bool:
        return self.is_compact and self.width <= _LARGEST_DOT and self.ink.mean() > 0.68

    @property
    def is_cross(self) -> bool:
        """Whether the ink lies along both diagonals, and leaves the middle of each side free."""
        down, across = np.meshgrid(*(np.linspace(-1, 1, n) for n in self.ink.shape), indexing="ij")
        off_diagonal = abs(abs(down) - abs(across))
        on_arms = (off_diagonal < 0.2) & (abs(down) < 0.85)
        arms = [
            on_arms & (down * up >= 0) & (across * left >= 0) for up in (1, -1) for left in (1, -1)
        ]
        return bool(
            self.is_compact
            and all(arm.any() and self.ink[arm].mean() > 0.7 for arm in arms)
            and self.ink[off_diagonal > 0.75].mean() < 0.2
        )

    def is_like(self, other: "_Sign") -> bool:
        is_as_wide = 0.75 < self.width / other.width < 1 / 0.75
        return is_as_wide and bool(self.shape @ other.shape > _LIKENESS)


def marks_in(patches: Grid, colours: Grid) -> Marks:
    """Read the marks. If any sign but a stray one is not understood, none is trusted."""
    size, signs = len(patches), _signs(patches, colours)
    notes = [cell for cell, sign in signs.items() if sign.is_cross or sign.is_dot]
    kinds = _kinds({cell: signs[cell] for cell in signs.keys() - notes})
    stars = kinds[0] if kinds and _are_stars(kinds, signs, size) else []
    strays = kinds[1:] if stars else kinds
    notes_may_be_stars = not stars and notes and is_placement(notes, size)
    if sum(map(len, strays)) > _MOST_STRAYS or notes_may_be_stars:
        return Marks(unread=_kinds(signs))
    return Marks(stars, notes, strays)


def _signs(patches: Grid, colours: Grid) -> dict[Cell, _Sign]:
    """Find the sign in each cell that has one. Small print in a corner is no sign."""
    depth = abs(patches.astype(np.int16) - colours[:, :, None, None].astype(np.int16)).max(4)
    depth *= _REACH
    inked = depth > np.maximum(_FAINTEST, 0.4 * depth.max((2, 3), keepdims=True))
    quarters = [
        (OFFSETS[0] * up > 0.1) & (OFFSETS[1] * left > 0.1) for up in (1, -1) for left in (1, -1)
    ]
    is_ringed = np.all([(inked & quarter).any((2, 3)) for quarter in quarters], 0)
    central = _joined_to_centre(inked)
    has_centre = central.max((2, 3))
    return {
        cell: _Sign.of(central[cell] if has_centre[cell] else inked[cell])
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


def _are_stars(kinds: list[list[Cell]], signs: dict[Cell, _Sign], size: int) -> bool:
    """Whether the commonest kind of sign is the star. A few may touch, as players make mistakes."""
    cells, sign = kinds[0], signs[kinds[0][0]]
    touching = sum(
        max(abs(r - row), abs(c - column)) == 1
        for (r, c), (row, column) in combinations(cells[: size * size // 4], 2)
    )
    return (
        sign.is_compact
        and sign.width >= _SMALLEST_STAR
        and 4 * len(cells) <= size * size
        and touching <= 1 + len(cells) // 4
        and all(len(kind) < len(cells) for kind in kinds[1:])
    )
