"""Weighing guesses at a board's number of stars by the solutions that each leaves."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from itertools import islice

from starbattle.errors import BudgetError, InputError
from starbattle.formats.transcript import Transcript
from starbattle.puzzle import USUAL_STARS, Puzzle
from starbattle.regions import numbered
from starbattle.rules import Rules, has_usual_counts
from starbattle.support.limits import Deadline, clock
from starbattle.vocabulary import counted, listed

Outcome = int | None
"""A board's solutions: 0, 1, or 2 for several. None if a short search cannot tell."""

_BRANCHES_TIMES_CELLS = 4_000_000
"""The budget for trying one number of stars: some tenths of a second, at any size."""
OUTCOMES = {
    1: "exactly one solution",
    2: "several solutions",
    None: "solutions that a short search cannot count",
    0: "no solution",
}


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
    """Choose a number of stars for a board, and return it with the reason.

    The size alone cannot decide, because a Queens puzzle has one star at every size.
    """
    if not has_usual_counts(board.rules):
        raise InputError('with counts among its rules, the record must give its "stars" too')
    size = len(numbered(board.labels))
    usual, possible = USUAL_STARS.get(size), possible_stars(size)
    titled = [stars for stars in possible if stars in board.titled_stars]
    bare = [stars for stars in possible if stars == board.bare_number]
    reasons = {usual: f"as is usual for size {size}"}
    reasons |= dict.fromkeys(bare, "as the number beside the board says")
    reasons |= dict.fromkeys(titled, "as the words round the board say")
    if len(possible) == 1:
        return 1, reasons[1]
    outcome = cache(partial(solutions, board, board.rules))

    # The likeliest readings come first, so that most boards take one search.
    for guesses in titled, bare, [usual] if usual else [], possible:
        unique = [stars for stars in guesses if outcome(stars) == 1]
        if len(unique) == 1:
            if titled and unique[0] not in titled:
                raise _undecided(f"the title suggests {counted(titled[0], 'star')}", outcome, size)
            return unique[0], reasons.get(
                unique[0], "with which the board has exactly one solution"
            )

    guesses = titled or bare or ([usual] if usual else [])
    solvable = [stars for stars in possible if outcome(stars) != 0]
    if len(guesses) == 1 and not unique:
        stars = guesses[0]
        has_no_rival = usual not in solvable or usual == stars
        if (has_no_rival and stars in solvable) or not solvable or titled == [usual]:
            return stars, reasons[stars]
    raise _undecided("the number of stars is not given", outcome, size)


def _undecided(cause: str, outcome: Callable[[int], Outcome], size: int) -> InputError:
    by_outcome = defaultdict[Outcome, list[int]](list)
    for stars in possible_stars(size):
        by_outcome[outcome(stars)].append(stars)
    found = (f"{OUTCOMES[each]} with {_some_stars(stars)}" for each, stars in by_outcome.items())
    return InputError(
        f"{cause}, and the board has {listed(found)}: "
        "say how many it takes with --stars, or stars= in Python"
    )


def _some_stars(numbers: list[int]) -> str:
    *first, last = numbers
    if len(first) == last - numbers[0] > 1:
        return f"{numbers[0]} to {last} stars"
    return listed([*map(str, first), counted(last, "star")], "or")


def solutions(board: Transcript, rules: Rules, stars: int) -> Outcome:
    with clock.loading():
        from starbattle.solvers.backtrack import BacktrackSolver

    puzzle = Puzzle(board.labels, stars, rules=rules)
    solver = BacktrackSolver(puzzle, Deadline(), _BRANCHES_TIMES_CELLS // puzzle.regions.size)
    try:
        return len(list(islice(solver.solutions({}), 2)))
    except BudgetError:
        return None
