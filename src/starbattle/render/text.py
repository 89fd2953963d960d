"""A board for the terminal: region borders drawn with lines, legible without colour."""

import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from unicodedata import east_asian_width

import numpy as np

from starbattle.propagation.phrases import capital
from starbattle.puzzle import Puzzle, is_classic, units_of
from starbattle.regions import named_pieces
from starbattle.solvers.result import Result
from starbattle.statement import rules_in_a_line
from starbattle.units import Units
from starbattle.vocabulary import BLOCKED, Cell, Unit, Verdict, cell_name, listed

# The junction of four edges, indexed by up + 2 right + 4 down + 8 left.
_JUNCTIONS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
_OUTSIDE = -2
_ASCII = str.maketrans(_JUNCTIONS + "·★◆▒┆┄╲╱", " ++++|++++-+++++" + ".*@#:.\\/")  # noqa: RUF001

POINTER = "◆"


def in_ascii(text: str) -> str:
    """Convert a drawn board to ASCII, for a terminal that has no line characters."""
    return text.translate(_ASCII)


def board_text(
    puzzle: Puzzle,
    stars: Collection[Cell] = (),
    notes: Collection[Cell] = (),
    pointed: Collection[Cell] = (),
) -> str:
    """Draw a board as text, beside its twins and above a variant's rules."""
    units = units_of(puzzle)
    signs = dict.fromkeys(notes, "x") | dict.fromkeys(stars, "★") | dict.fromkeys(pointed, POINTER)
    boards, legend = [], []
    for board in range(len(units.layouts)):
        if not _fit((names := _names(units, board)).values()):
            places = listed(f"{name} at {cell_name(cell)}" for cell, name in names.items())
            where = Unit("region", 0, board if puzzle.rules.twins else None).where
            legend += textwrap.wrap(f"The regions{where} are {places}.", 80)
            names = {}
        boards.append(_lines(units, board, names, signs))
    beside = f"{{:{max(map(len, chain(*boards))) + 2}}}" * len(boards)
    lines = [*map(str.rstrip, map(beside.format, *boards)), *legend]
    if not is_classic(puzzle):
        lines += textwrap.wrap(" ".join([rules_in_a_line(puzzle), *_unseen_counts(units)]), 80)
    return "\n".join(lines)


def _names(units: Units, board: int) -> dict[Cell, str]:
    """The label of each piece of a region, by the piece's first cell."""
    regions = units.layouts[board]
    firsts = (piece[0] for piece in named_pieces(regions, units.geometry.wrap))
    return {cell: units.label(regions.item(cell), board) for cell in firsts}


def _fit(labels: Iterable[str]) -> bool:
    """Whether labels fit beside a cell's sign. Words and emoji do not, and go below the board."""
    return all(
        len(it) <= 2 and (it.isascii() or (it.isalpha() and east_asian_width(it[0]) not in "WF"))
        for it in labels
    )


def _lines(
    units: Units, board: int, names: Mapping[Cell, str], signs: Mapping[Cell, str]
) -> list[str]:
    """Draw one board, with coordinates. Each piece of a region is named in its first cell."""
    regions = units.layouts[board]
    (height, size), joins = regions.shape, units.geometry.joins
    padded = regions[np.arange(-1, height + 1) % height][:, np.arange(-1, size + 1) % size]
    if not joins[0]:
        padded[[0, -1]] = _OUTSIDE
    if not joins[1]:
        padded[:, [0, -1]] = _OUTSIDE
    upright, level = padded[:, :-1] != padded[:, 1:], padded[:-1] != padded[1:]
    junctions = upright[:-1] + 2 * level[:, 1:] + 4 * upright[1:] + 8 * level[:, :-1]
    others = _others(units)
    # The published sizes fit in 80 columns.
    width = (
        2 if 19 < size <= 25 and max(map(len, names.values()), default=1) < 2 and not others else 3
    )

    # For each row of cells: the edges above it, and then the cells, each after its left wall.
    canvas = np.full((height + 1, 2, size + 1, width + 1), " ")
    edges, walls, cells = canvas[:, 0, :-1, 1:], canvas[:-1, 1, :, 0], canvas[:-1, 1, :-1, 1:]
    canvas[:, 0, :, 0], cells[..., 1] = np.take([*_JUNCTIONS], junctions), "·"
    walls[:, ::size], edges[::height] = "┆", "┄" if joins[0] else " "
    walls[upright[1:-1]], edges[level[:, 1:-1]] = "│", "─"
    for cell in {*names, *signs, *others}:
        inside = names.get(cell, " ") + signs.get(cell, "·") + others.get(cell, " ")
        cells[cell] = list(inside[:width])
    cells[(regions == BLOCKED) | (units.layouts[0] == BLOCKED)] = "▒"
    drawn = canvas.reshape(2 * height + 2, -1).view(f"U{canvas[0, 0].size}").ravel().tolist()

    margin = " " * (max(2, len(str(height))) + 1)
    rows, columns = (_counts(family.counts) for family in units.families[:2])
    lines = [margin + "".join(f" {column + 1:>2}".ljust(width + 1) for column in range(size))]
    for row, count in enumerate(rows):
        middle = f"{row + 1:>{len(margin) - 1}} {drawn[2 * row + 1][:-width]} {count}"
        lines += [margin + drawn[2 * row], middle]
    lines.append(margin + drawn[-2])
    if any(columns):
        lines.append(margin + "".join(f" {count:>2}".ljust(width + 1) for count in columns))
    return [line.rstrip() for line in lines]


def _counts(counts: tuple[int | None, ...]) -> list[str]:
    """The number to write beside each line: none if all take the same."""
    differ = len(set(counts)) > 1
    return [str(count) if differ and count is not None else "" for count in counts]


def _others(units: Units) -> dict[Cell, str]:
    """The sign for each cell of a diagonal or an area. It is + for a cell of several."""
    signs: dict[Cell, str] = {}
    for unit, (cells, _) in units.others.items():
        own = "╲╱"[unit.index] if unit.kind == "diagonal" else unit.label[-1]  # noqa: RUF001
        signs |= {cell: "+" if cell in signs else own for cell in cells}
    return signs


def _unseen_counts(units: Units) -> Iterator[str]:
    """State the counts of the areas, and of the regions if they differ."""
    regions = [family for family in units.families[2:3] if len(set(family.counts)) > 1]
    areas = {unit.label: it.stars for unit, it in units.others.items() if unit.kind == "area"}
    for family in regions:
        counts = ((family.unit(at).label, n) for at, n in enumerate(family.counts) if n is not None)
        yield f"Region {listed(f'{name} takes {n}' for name, n in counts)}."
    if areas:
        yield "A cell's digit is its area, and + is several."
    if len(set(areas.values())) > 1:
        yield capital(listed(f"area {name} takes {n}" for name, n in areas.items())) + "."


def result_text(result: Result) -> str:
    if result.verdict != Verdict.MULTIPLE:
        stars = result.solutions[0] if result.solutions else ()
        return f"{board_text(result.puzzle, stars)}\n{result.summary}"
    boards = [
        board_text(result.puzzle, stars, pointed=set(stars) & set(result.difference))
        for stars in result.solutions
    ]
    return "\n".join([*boards, f"{result.summary}; ◆ are the stars that differ"])
