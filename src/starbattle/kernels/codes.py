"""The numbers by which kernels and their callers name units and rules."""

ROW, COLUMN, REGION = range(3)

RULES = 9
(
    FULL,  # a unit has all its stars
    LINE_ROOM,  # a row or column has barely room for its stars
    REGION_ROOM,  # so has a region
    CONFINED,  # a region lies within one line, or a line within one region
    SQUEEZE,  # two adjacent lines have barely room for their stars
    MATCHING,  # some regions lie within as many lines, or the other way round
    REMAINDER,  # a band of lines, counted against the parts of regions in and outside it
    CROWDING,  # two regions together have barely room
    FINNED,  # a star in one cell would leave some regions within too few lines
) = range(RULES)

TOUCH, GIVEN = RULES, RULES + 1
"""Reasons that no sweep finds: next to a star, and decided from outside."""

INSIDE, OUTSIDE = range(2)
"""The two forms of a count: it concludes about cells inside its lines, or outside them."""

FOUND, EXHAUSTED, PAUSED = range(3)
"""Why a kernel that searches has returned. A paused search goes on when it is called again."""


def rule_set(*rules: int) -> int:
    return sum(1 << rule for rule in rules)


LEVEL_1 = rule_set(FULL, LINE_ROOM, REGION_ROOM, CONFINED)
LEVEL_2 = LEVEL_1 | rule_set(SQUEEZE, MATCHING)
LEVEL_3 = LEVEL_2 | rule_set(REMAINDER, CROWDING, FINNED)

ASYMMETRIC, HALF_TURN, DIAGONAL = range(3)
"""The symmetry of a layout."""
