"""A board for the terminal: region borders drawn with lines, legible without colour."""

from collections.abc import Collection

import numpy as np

from starbattle.puzzle import Puzzle
from starbattle.regions import named_pieces
from starbattle.solvers.result import Result
from starbattle.vocabulary import BLOCKED, Cell, Verdict, region_name

# The junction of four edges, indexed by up + 2 right + 4 down + 8 left.
_JUNCTIONS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
_OUTSIDE = -2
_ASCII = str.maketrans(_JUNCTIONS + "·★◆▒", " ++++|++++-+++++" + ".*@#")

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
    """Draw a board as text, with coordinates. Each piece of a region is named in its first cell."""
    size, regions = puzzle.size, puzzle.regions
    padded = np.pad(regions, 1, constant_values=_OUTSIDE)
    upright, level = padded[:, :-1] != padded[:, 1:], padded[:-1] != padded[1:]
    junctions = upright[:-1] + 2 * level[:, 1:] + 4 * upright[1:] + 8 * level[:, :-1]
    names = {piece[0]: region_name(regions[piece[0]]) for piece in named_pieces(regions)}
    signs = dict.fromkeys(notes, "x") | dict.fromkeys(stars, "★") | dict.fromkeys(pointed, POINTER)
    width = 2 if 19 < size <= 25 else 3  # The published sizes fit in 80 columns.

    def inside(row: int, column: int) -> str:
        if regions[row, column] == BLOCKED:
            return "▒" * width
        return (names.get((row, column), " ") + signs.get((row, column), "·")).ljust(width)

    def above(row: int) -> str:
        edges = [("─" if wall else " ") * width for wall in level[row, 1:]]
        return "".join(
            _JUNCTIONS[at] + edge for at, edge in zip(junctions[row], edges, strict=True)
        )

    lines = ["   " + "".join(f" {column + 1:>2}".ljust(width + 1) for column in range(size))]
    for row in range(size):
        walls = ["│" if wall else " " for wall in upright[row + 1]]
        cells = "".join(walls[column] + inside(row, column) for column in range(size))
        lines += ["   " + above(row), f"{row + 1:>2} {cells}│"]
    lines.append("   " + above(size))
    return "\n".join(line.rstrip() for line in lines)


def result_text(result: Result) -> str:
    if result.verdict != Verdict.MULTIPLE:
        stars = result.solutions[0] if result.solutions else ()
        return f"{board_text(result.puzzle, stars)}\n{result.summary}"
    boards = [
        board_text(result.puzzle, stars, pointed=set(stars) & set(result.difference))
        for stars in result.solutions
    ]
    return "\n".join([*boards, f"{result.summary}; ◆ are the stars that differ"])
