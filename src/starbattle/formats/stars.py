"""How many stars to assume for a board whose text does not say."""

from itertools import islice

from starbattle.errors import BudgetError, InputError
from starbattle.formats.transcript import Transcript
from starbattle.puzzle import USUAL_STARS, Puzzle
from starbattle.regions import numbered
from starbattle.rules import has_usual_counts
from starbattle.support.limits import Deadline, clock
from starbattle.vocabulary import counted

_BRANCHES_TIMES_CELLS = 4_000_000
"""The budget for trying one number of stars: some tenths of a second, at any size."""


def possible_stars(size: int) -> range:
    """The numbers of stars that fit on a board of this size."""
    return range(1, size // 4 + 1)


def stars_of_solution(board: Transcript) -> int | None:
    """The number of stars with which the board's own solution solves it, if it has one."""
    if not isinstance(board.solution, list):
        return None
    try:
        stars = len(board.solution) // max(len(board.labels), 1)
        return Puzzle(board.labels, stars, rules=board.rules, solution=board.solution).stars
    except InputError:
        return None


def assumed_stars(board: Transcript) -> tuple[int, str]:
    """Choose a number of stars for a board, and return it with the reason."""
    if not has_usual_counts(board.rules):
        raise InputError('with counts among its rules, the record must give its "stars" too')
    size = len(numbered(board.labels))
    suggested = [stars for stars in possible_stars(size) if stars in board.titled_stars]
    if suggested and suggested != [USUAL_STARS.get(size)]:
        unique = [stars for stars in suggested if _solutions(board, stars, 2) == 1]
        if len(unique) == 1:
            return unique[0], "as the words round the board say"
    stars, reason = _by_the_board(board)
    if suggested and stars not in suggested:
        raise InputError(
            f"the title suggests {counted(suggested[0], 'star')}, against assuming "
            f"{counted(stars, 'star')}, {reason}: say which with --stars"
        )
    return stars, reason


def _by_the_board(board: Transcript) -> tuple[int, str]:
    """Choose a number of stars from the board's size and solutions.

    The size alone cannot decide, because a Queens puzzle has one star at every size.
    """
    size = len(board.labels)
    usual, possible = USUAL_STARS.get(size), possible_stars(size)
    if usual is None or (len(possible) > 1 and _solutions(board, usual, 1) == 0):
        unique = [stars for stars in possible if _solutions(board, stars, 2) == 1]
        if len(unique) == 1:
            return unique[0], "with which the board has exactly one solution"
        if usual is None:
            why = " and ".join(counted(stars, "star") for stars in unique)
            raise InputError(
                f"a board of {size} by {size} has no usual number of stars, and this one "
                + (f"is unique with both {why}" if unique else "was not found unique with any")
                + ": give one with --stars, or stars= in Python"
            )
    return usual, f"as is usual for size {size}"


def _solutions(board: Transcript, stars: int, most: int) -> int | None:
    """Count the solutions, up to `most`. Returns None if a short search cannot tell."""
    with clock.loading():
        from starbattle.solvers.backtrack import BacktrackSolver

    puzzle = Puzzle(board.labels, stars, rules=board.rules)
    solver = BacktrackSolver(puzzle, Deadline(), _BRANCHES_TIMES_CELLS // puzzle.regions.size)
    try:
        return len(list(islice(solver.solutions({}), most)))
    except BudgetError:
        return None
