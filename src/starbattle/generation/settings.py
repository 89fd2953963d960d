"""The shape of a plan: everything, besides the seed, that decides which puzzle comes out."""

import math
from dataclasses import dataclass

Reasoning = tuple[int, int | None]
"""A set of rules, and the rounds that a what-if may take if what-ifs are allowed."""


@dataclass(frozen=True)
class Shape:
    smallest: int
    largest: int
    spread: int
    """The most that region sizes may deviate from their mean, in per cent (root mean square)."""
    symmetry: int
    tension: int
    """What a length of border costs while regions grow."""


@dataclass(frozen=True)
class Annealing:
    rules: int
    temperature: int
    """Half of the time, a move that raises the energy by this much is accepted."""
    per_cell: int
    """The energy of an open cell."""
    region_slope: int
    line_slope: int
    """The energy of the square root of a region's, or a line's, open cells beyond its stars."""
    tension: int
    evenness: int
    """The energy of a length of border, and of uneven sizes."""
    focus: int
    """How many of 256 moves start from an open cell."""
    corridor: int
    """The most cells in a move."""
    swaps: int
    """How often to try for another solution before a star itself is traded."""
    thrift: int
    """A move that puts more facts than this in doubt is tried only so often that it costs no more.

    0 tries them all. Only then is the result independent of the order in which rules are run.
    """


@dataclass(frozen=True)
class Hardening:
    easier: tuple[Reasoning, ...]
    """The levels that must get stuck, easiest first."""
    stuck_cells: int
    """How many cells the last easier level should leave open, so that the hard step matters."""
    moves: int
    leeway: int
    """How many open cells a move may give up, at most."""
    tension: int
    evenness: int
    work: float = math.inf
    """The work after which the attempt is given up: what-ifs on a large board are slow."""


@dataclass(frozen=True)
class Plan:
    attempts: int
    shape: Shape
    strategy: str
    rivals: int
    """How many rivals may be ended before the attempt is given up."""
    solving: Annealing
    spells: int
    proposals: int
    """Annealing is given up after so many spells of so many proposed moves."""
    endgame: int
    """A spell that makes no progress, with at most this many cells open, is followed by a rival."""
    polishing: Annealing
    polish: int
    """How many moves are proposed afterwards, to shorten borders and even out sizes."""
    allowed: Reasoning | None
    """What must solve the puzzle. None allows search."""
    hardening: Hardening | None
