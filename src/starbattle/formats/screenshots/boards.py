"""From a picture to the one board in it, or to the reason why there is none."""

from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from PIL import Image

from starbattle.errors import InputError
from starbattle.formats.answers import Answer
from starbattle.formats.screenshots.cells import Lines, backgrounds, lines_of, patches_of
from starbattle.formats.screenshots.lattices import SMALLEST_PITCH, Lattice, lattices_in
from starbattle.formats.screenshots.layout import Layout, layout_of
from starbattle.formats.screenshots.marks import Marks, marks_in
from starbattle.formats.screenshots.pixels import as_seen, opened
from starbattle.formats.transcript import Transcript
from starbattle.regions import pieces, walls
from starbattle.units import is_placement
from starbattle.vocabulary import (
    BLOCKED,
    SMALLEST,
    Grid,
    cell_name,
    counted,
    listed,
    region_name,
)

_LARGEST = 64
_NO_GRID = (
    "no board was found in the picture. It must be a screenshot of a whole, upright grid, with "
    f"cells at least {SMALLEST_PITCH + 3} pixels wide; photographs are not read"
)
_CROPPED = "take a picture of the whole board, with its frame"


@dataclass(frozen=True)
class _Board:
    layout: Layout
    marks: Marks


def board_in(picture: BinaryIO | Image.Image) -> Transcript:
    """Read the board in a picture. Grids that are much smaller than the largest are passed over."""
    image = as_seen(picture if isinstance(picture, Image.Image) else opened(picture))
    lattices = lattices_in(image) if min(image.size) >= SMALLEST * SMALLEST_PITCH else []
    if not lattices:
        raise InputError(_NO_GRID)
    boards, faults = [], []
    for lattice in lattices:
        try:
            if 2 * lattice.area >= lattices[0].area:
                boards.append(_read(image, lattice))
        except InputError as fault:
            faults.append(fault)
    if not boards:
        raise faults[0]
    if len(boards) > 1:
        raise InputError(f"the picture shows {len(boards)} boards: crop it to one")
    board = _transcript(boards[0])
    if faults:
        board.remark = f"another grid in the picture is passed over; {board.remark}"
    return board


def _read(image: Image.Image, lattice: Lattice) -> _Board:
    rows, columns = lattice.rows.cells, lattice.columns.cells
    if lattice.goes_on:
        raise InputError(f"the grid in the picture is cut off or partly covered: {_CROPPED}")
    if rows != columns:
        raise InputError(
            f"the grid in the picture has {rows} rows and {columns} columns, and is not square: "
            "it is cropped, or another game's"
        )
    if not SMALLEST <= rows <= _LARGEST:
        raise InputError(
            f"the grid in the picture is {rows} by {rows}, "
            f"and only sizes {SMALLEST} to {_LARGEST} are read from pictures"
        )
    patches = patches_of(image, lattice)
    colours = backgrounds(patches)
    lines = lines_of(image, lattice, colours)
    if any(_has_lost_a_corner(ink, lattice, image) for ink in lines):
        raise InputError(f"the board's frame is cut off on two sides: {_CROPPED}")
    layout, marks = layout_of(colours, lines, lattice.is_crossed), marks_in(patches, colours)
    if game := _other_game(layout, marks, colours):
        raise InputError(f"the grid in the picture is not a Star Battle board: {game}")
    return _Board(layout, marks)


def _has_lost_a_corner(lines: Lines, lattice: Lattice, image: Image.Image) -> bool:
    """Whether a framed board lacks its frame where the picture ends, both across and down.

    What is left may then be square by chance. If the board is whole in one direction, being square
    shows that it is whole in the other.
    """
    frame = np.nan_to_num([lines.level[[0, -1]], lines.upright.T[[0, -1]]], nan=np.inf)
    frame = np.quantile(frame, 0.25, axis=2, method="lower")
    thin = np.quantile(np.nan_to_num(np.append(*lines.inner), nan=np.inf), 0.25, method="lower")
    is_framed = frame > 1.5 * thin + 0.01
    axes = (lattice.rows, image.height), (lattice.columns, image.width)
    margins = np.array(
        [[axis.start / axis.pitch, (end - axis.stop) / axis.pitch] for axis, end in axes]
    )
    return bool(thin > 0.005 and is_framed.any() and (~is_framed & (margins < 0.3)).any(1).all())


def _other_game(layout: Layout, marks: Marks, colours: Grid) -> str:
    """Say why a grid with a region for each row is still no board, if it is not."""
    regions = layout.regions
    upright, level = walls(regions)
    if all(sides.any() and (sides == sides[0]).all() for sides in (upright, level.T)):
        return "its lines cut it into blocks, as in Sudoku"
    if len(pieces(regions)) > 0.6 * regions.size:
        return "its colours are scattered, and make no regions"
    is_coloured = np.ptp(colours, axis=(0, 1)).max() > 30
    are_equal = len(set(np.unique(regions, return_counts=True)[1])) == 1
    signed = [cell for kind in marks.unread for cell in kind]
    names_regions = len(signed) > 0.7 * regions.size and not are_equal
    if len(marks.unread) > 3 and not names_regions and (are_equal or not is_coloured):
        return "its cells hold clues, such as numbers"
    edge = np.zeros(regions.shape, bool)
    edge[0] = edge[:, 0] = True
    if np.array_equal(regions == regions[0, 1], edge) and sum(edge[cell] for cell in signed) > len(
        regions
    ):
        return "its first row and column look like headings; crop them off"
    return ""


def _transcript(board: _Board) -> Transcript:
    (regions, shown_by), marks = board.layout, board.marks
    size, transcript = len(regions), Transcript(regions.tolist())
    stars = [cell for cell in marks.stars if regions[cell] != BLOCKED]
    answer = Answer(stars, marks.notes, bool(stars) and is_placement(stars, size))
    rows = [
        " ".join("@" if each == BLOCKED else region_name(each) for each in row) for row in regions
    ]
    found = [
        counted(len(cells), name) for name, cells in (("star", stars), ("X", marks.notes)) if cells
    ]
    if found:
        transcript.marks = answer.marks(transcript)
        transcript.solution = stars if answer.solves(transcript) else None
        rows = [
            f"{row}    {' '.join(signs)}" for row, signs in zip(rows, transcript.marks, strict=True)
        ]
    remark = f"read {size} by {size} cells and their {shown_by}"
    unread = sorted(cell for kind in marks.unread for cell in kind)
    if found or not unread:
        remark += f", with {listed(found) if found else 'no marks'}"
    if unread:
        which = f"at {listed(map(cell_name, unread))}" if len(unread) <= 2 else "in the cells"
        remark += f"; the signs {which} are not understood, and are left out"
    transcript.add_remark("\n  ".join([f"{remark}. Compare this with the picture:", *rows]))
    return transcript
