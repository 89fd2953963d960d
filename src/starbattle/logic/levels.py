"""The five levels of reasoning, and solving a position with no more than one of them."""

from starbattle.kernels import codes
from starbattle.limits import Deadline
from starbattle.position import Position
from starbattle.vocabulary import Cell

TECHNIQUES = {
    codes.FULL: ("full unit", 1),
    codes.LINE_ROOM: ("room in a line", 1),
    codes.REGION_ROOM: ("room in a region", 1),
    codes.CONFINED: ("confinement", 1),
    codes.SQUEEZE: ("squeeze", 2),
    codes.MATCHING: ("counting", 2),
    codes.CROWDING: ("crowding", 3),
    codes.REMAINDER: ("remainder", 3),
    codes.FINNED: ("finned count", 3),
}
"""The name and the level of each rule, easiest first."""

WHAT_IF, TALLIES, LONG_WHAT_IF, SEARCH = "what-if", "tallies", "long what-if", "search"


def what_if_rounds(stars: int) -> int:
    """How many rounds a what-if of level 4 may take. More stars make for longer chains."""
    return max(1, 4 * stars - 7)


def tally_rounds(size: int, stars: int) -> int:
    """The same for a what-if on tallies, whose rounds are smaller; 0 where none is used.

    With up to three stars, marks alone hold nearly all that published puzzles need. Beyond size 25
    there are too many tallies to try.
    """
    return 2 * what_if_rounds(stars) if stars >= 4 and size <= 25 else 0


def easiest_rule(position: Position, rules: int) -> int | None:
    """Apply the easiest of these rules that says something, and return it."""
    for rule in TECHNIQUES:
        if rules >> rule & 1 and not position.board.broken and position.apply(rule):
            return rule
    return None


def soonest_refuted(
    position: Position, rules: int, rounds: int, deadline: Deadline
) -> tuple[tuple[Cell, ...], int, int]:
    """The cells with the easiest what-ifs, the rounds that these take, and the rules they use.

    Chains that need no rule of level 3 count as easier than any that does.
    """
    for allowed in sorted({rules & codes.LEVEL_2, rules}):
        cells, taken = position.refuted(allowed, rounds, deadline)
        if cells:
            break
    return cells, taken, allowed


def solve_with(
    position: Position, rules: int, rounds: int | None, deadline: Deadline, enough: int = 0
) -> int:
    """Deduce all that the rules give, with what-ifs if there are `rounds`. Returns the open cells.

    It may stop early once no more than `enough` cells are open.
    """
    while position.settle(rules & codes.LEVEL_2) and position.open_cells > max(enough, 0):
        deadline.check()
        if easiest_rule(position, rules & ~codes.LEVEL_2) is None:
            cells = () if rounds is None else soonest_refuted(position, rules, rounds, deadline)[0]
            if not cells:
                break
            position.mark(empty=cells)
    return position.open_cells
