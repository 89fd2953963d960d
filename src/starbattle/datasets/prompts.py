"""A puzzle as a question in plain text."""

from collections.abc import Iterable, Iterator

from starbattle.propagation.phrases import capital
from starbattle.puzzle import Puzzle, a_puzzle, units_of, without_rule
from starbattle.regions import region_count
from starbattle.statement import rules_in_full
from starbattle.units import Units
from starbattle.vocabulary import BLOCKED, ORDINALS, Cell, cell_name, counted, listed

OPENING = "Solve this Star Battle puzzle."
_COORDINATES = (
    "Rows count from 1 at the top, and columns from 1 at the left: r2c3 is row 2, column 3."
)
_FORM = (
    "End your reply with one line that lists every star, in this form:\n"
    "Answer: r<row>c<column>, r<row>c<column>, ..."
)


def prompt(puzzle: Puzzle) -> str:
    """Write a puzzle as a question: its rules, its board and the form of the answer.

    The labels and coordinates are those of `explain`, and `grade` reads the reply.

    Args:
        puzzle: Any puzzle. Its solution is not shown.

    >>> import starbattle as sb
    >>> sb.prompt(sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])).splitlines()[-1]
    'Answer: r<row>c<column>, r<row>c<column>, ...'
    """
    units = units_of(a_puzzle(puzzle))
    rules = [rules_in_full(without_rule(puzzle), region="region"), *_counts(units)]
    boards = [_board(units, board) for board in range(len(units.layouts))]
    return "\n\n".join([OPENING, "\n".join(rules), _legend(units), *boards, _FORM])


def answer_line(stars: Iterable[Cell]) -> str:
    """Stars in the form that the prompt asks for, without the word before them."""
    return ", ".join(map(cell_name, stars))


def _counts(units: Units) -> Iterator[str]:
    """State what a drawing shows by numbers and shading."""
    for family in units.families:
        if len(set(family.counts)) > 1 or None in family.counts:
            takes = ("any number" if count is None else count for count in family.counts)
            parts = (f"{family.unit(at)} takes {stars}" for at, stars in enumerate(takes))
            yield f"{capital(listed(parts))}."
    for unit, (cells, stars) in units.others.items():
        if unit.kind == "diagonal":
            yield f"{capital(str(unit))} runs from {cell_name(cells[0])} to {cell_name(cells[-1])}."
        else:
            yield f"Area {unit.label} takes {counted(stars, 'star')}. It is {answer_line(cells)}."
    if units.geometry.wrap:
        yield "Cells that meet across a joined edge are neighbours, as any others are."
    if units.own_rule:
        yield f"There is one more rule. {units.own_rule.words}"


def _legend(units: Units) -> str:
    (height, width), (own, *twins) = units.geometry.shape, units.layouts
    sentences = [f"The board has {height} rows and {width} columns.", _COORDINATES]
    if any(map(region_count, units.layouts)):
        sentences.append("Cells with the same label are one region.")
    if (own == BLOCKED).any():
        sentences.append("A cell marked # takes no star.")
    if any(((twin == BLOCKED) & (own != BLOCKED)).any() for twin in twins):
        sentences.append("A cell marked - is in no region of its board.")
    return " ".join(sentences)


def _board(units: Units, board: int) -> str:
    regions, width = units.layouts[board], units.geometry.width
    names = [units.label(at, board) for at in range(region_count(regions))] or ["."]
    rows = [["", *(f"c{at + 1}" for at in range(width))]]
    for at, (row, own) in enumerate(zip(regions.tolist(), units.layouts[0].tolist(), strict=True)):
        pairs = zip(row, own, strict=True)
        cells = (
            "#" if first == BLOCKED else "-" if it == BLOCKED else names[it] for it, first in pairs
        )
        rows.append([f"r{at + 1}", *cells])
    widest, gap = (
        max(len(it) for row in rows for it in row),
        " | " if " " in "".join(names) else " ",
    )
    lines = [gap.join(cell.ljust(widest) for cell in row).rstrip() for row in rows]
    title = [f"The {ORDINALS[board]} board:"] if len(units.layouts) > 1 else []
    return "\n".join(title + lines)
