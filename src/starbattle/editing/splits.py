"""Regions that lie in several pieces, of which the editor warns."""

from collections import defaultdict
from typing import NamedTuple

from starbattle.puzzle import Puzzle
from starbattle.regions import named_pieces
from starbattle.vocabulary import Cell, cell_name, counted

_MOST_NAMED = 3


class Split(NamedTuple):
    region: int
    label: str
    body: list[Cell]
    """The largest piece."""
    strays: list[list[Cell]]
    """The other pieces."""

    def __str__(self) -> str:
        return (
            f"{self.label} is in {1 + len(self.strays)} pieces, and "
            f"{cell_name(self.strays[0][0])} is cut off from {cell_name(self.body[0])}"
        )


def splits(puzzle: Puzzle) -> list[Split]:
    found, regions = defaultdict(list), puzzle.regions
    for piece in sorted(named_pieces(regions, puzzle.rules.wrap), key=len, reverse=True):
        found[regions.item(piece[0])].append(piece)
    labels = puzzle.labels
    return [
        Split(at, labels[at], body, rest) for at, (body, *rest) in sorted(found.items()) if rest
    ]


def in_words(split: list[Split]) -> str:
    """Describe the first few split regions, one on each line.

    The text is empty if there are none.
    """
    lines = [f"Region {each}." for each in split[:_MOST_NAMED]]
    if more := len(split[_MOST_NAMED:]):
        lines.append(f"Diamonds mark the stray cells of {counted(more, 'more region')}.")
    return "\n".join(lines)
