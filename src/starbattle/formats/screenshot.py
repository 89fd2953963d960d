"""From a picture to the one board in it, or to the reason why there is none."""

import io

from PIL import Image

from starbattle.errors import InputError
from starbattle.formats.answers import Answer
from starbattle.formats.source import media_type
from starbattle.formats.transcript import Transcript
from starbattle.regions import pieces
from starbattle.screenshots import doubts, variants
from starbattle.screenshots.axes import SMALLEST_PITCH
from starbattle.screenshots.cells import Cells
from starbattle.screenshots.lattices import Lattice, lattices_in
from starbattle.screenshots.layout import layout_of
from starbattle.screenshots.marks import MOST_STRAYS, Marks, marks_in
from starbattle.screenshots.other_games import check_game
from starbattle.screenshots.pixels import as_seen, opened
from starbattle.units import is_placement
from starbattle.vocabulary import BLOCKED, SMALLEST, cell_name, counted, listed, region_name

_NO_GRID = (
    "no board was found in the picture: give a sharp screenshot of the whole grid, "
    "cropped if the grid is a small part of it. Photographs are not read"
)


def board_in(picture: io.BufferedReader | Image.Image) -> Transcript:
    """Read the board in a picture. Grids that are much smaller than the largest are passed over."""
    image = as_seen(
        picture if isinstance(picture, Image.Image) else opened(picture, media_type(picture))
    )
    lattices = lattices_in(image) if min(image.size) >= SMALLEST * SMALLEST_PITCH else []
    if not lattices:
        raise InputError(_NO_GRID)
    boards, faults = [], []
    for lattice in lattices:
        try:
            if 2 * lattice.area >= lattices[0].area:
                boards.append(_board(image, lattice))
        except InputError as fault:
            faults.append(fault)
    if not boards:
        raise faults[0]
    if any(board.labels != boards[0].labels for board in boards):
        raise InputError(f"the picture shows {len(boards)} boards: crop it to one")
    board = min(boards, key=lambda each: each.solution is not None)  # A puzzle, before its answer.
    if len(boards) + len(faults) > 1:
        board.remark = f"another grid in the picture is passed over; {board.remark}"
    return board


def _board(image: Image.Image, lattice: Lattice) -> Transcript:
    doubts.check_shape(lattice)
    cells = Cells(image, lattice)
    of_crop = doubts.check_whole(image, cells)
    variants.check_no_diagonal(cells)
    doubts.check_uncovered(cells)
    regions, shown_by, of_layout = layout_of(cells)
    doubts.check_not_page(regions, lattice)
    marks = marks_in(cells, regions != BLOCKED)
    of_signs = check_game(regions, marks)
    of_areas = variants.doubt_of_areas(image, cells, regions, marks, shown_by == "walls")
    board, size = Transcript(regions.tolist(), is_picture=True), len(regions)
    board.doubt = of_areas or of_signs or of_layout or of_crop
    if marks.stars or marks.notes:
        answer = Answer(marks.stars, marks.notes, is_placement(marks.stars, size))
        board.marks = answer.marks(board)
        board.solution = answer.stars if answer.is_complete and answer.solves(board) else None
    split = " (some regions are split)" if len(pieces(regions)) > size else ""
    summary = f"read a classic board of {size} by {size} from its {shown_by}{split}"
    summary += _marks_named(marks)
    board.add_remark("\n  ".join([f"{summary}. Compare it with the picture:", *_rows(board)]))
    return board


def _marks_named(marks: Marks) -> str:
    kinds = (marks.stars, "star"), (marks.notes, "X")
    found = [counted(len(cells), name) for cells, name in kinds if cells]
    unread = sorted(cell for kind in marks.unread for cell in kind)
    if len(unread) > MOST_STRAYS:
        return ", but could not read the marks in its cells, which are left out"
    words = f", with {listed(found or ['no marks'])}"
    if unread:
        words += f", but could not read the mark at {listed(map(cell_name, unread))}"
    return words


def _rows(board: Transcript) -> list[str]:
    """Write the regions as letters, with any marks beside them."""
    names = [["@" if it == BLOCKED else region_name(it) for it in row] for row in board.labels]
    width = max(len(name) for row in names for name in row)
    rows = [" ".join(name.rjust(width) for name in row) for row in names]
    if not board.marks:
        return rows
    return [f"{row}    {' '.join(marks)}" for row, marks in zip(rows, board.marks, strict=True)]
