"""What a compiled rule has found, as plain values."""

from dataclasses import dataclass, replace
from itertools import groupby

from starbattle.kernels import codes
from starbattle.kernels.deduce import look
from starbattle.position import Position
from starbattle.vocabulary import KINDS, Cell, Unit

_REASON = ["rule", "axis", "lines", "regions", "stars", "form"]


@dataclass(frozen=True)
class Finding:
    """One argument, and the cells that it decides. With no cells, it is a contradiction."""

    rule: int
    lines: tuple[Unit, ...]
    regions: tuple[Unit, ...]
    need: int
    """How many more stars the cells under discussion must take."""
    is_inside: bool
    """For a count: whether the argument is about the inside of its lines, or the outside."""
    stars: tuple[Cell, ...] = ()
    empty: tuple[Cell, ...] = ()

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.stars + self.empty

    def only(self, cells: set[Cell]) -> "Finding":
        """The same argument, used for no more than these cells."""
        stars, empty = (
            [cell for cell in kind if cell in cells] for kind in (self.stars, self.empty)
        )
        return replace(self, stars=tuple(stars), empty=tuple(empty))


@dataclass(frozen=True)
class Argument:
    """A finding in words."""

    text: str
    finding: Finding
    """The finding, cut down to the cells that the text accounts for."""
    cells: tuple[Cell, ...]
    """The open cells that the text reasons about."""


def findings(position: Position, rule: int) -> list[Finding]:
    """All that a rule says about the position; or the one contradiction, if it sees any."""
    board = position.board
    look(board, rule)
    if board.broken:
        found = [_argument(*(getattr(board.contradiction, name) for name in _REASON))]
    else:
        facts = board.facts[board.committed : board.found]
        rows = facts[facts["rule"] != codes.TOUCH][[*_REASON, "is_star", "row", "column"]].tolist()
        found = []
        for reason, group in groupby(sorted(rows), key=lambda row: row[:6]):
            decided = [(is_star, (row, column)) for *_, is_star, row, column in group]
            stars = tuple(cell for is_star, cell in decided if is_star)
            empty = tuple(cell for is_star, cell in decided if not is_star)
            found.append(replace(_argument(*reason), stars=stars, empty=empty))
    position.rewind(position.facts)
    return found


def _argument(rule: int, axis: int, lines: int, regions: int, need: int, form: int) -> Finding:
    return Finding(
        rule, _units(axis, lines), _units(codes.REGION, regions), need, form == codes.INSIDE
    )


def _units(kind: int, mask: int) -> tuple[Unit, ...]:
    bits = reversed(f"{mask % 2**64:b}")
    return tuple(Unit(KINDS[kind], index) for index, bit in enumerate(bits) if bit == "1")
