"""The fewest clues that make a solution the only one: given stars, or regions."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import TimeLimitError
from starbattle.game import Game, a_game
from starbattle.generation.options import Seed, a_seed
from starbattle.puzzle import Puzzle
from starbattle.research.results import EssentialRegions, Givens
from starbattle.research.structure import a_solution, the_solution
from starbattle.rules import region_count
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import question
from starbattle.support.limits import Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Cell

Lacking = Callable[[set[int]], set[int]]
"""Given some clues: those that would end a rival which these allow; or none, if there is none."""


@shows_progress("solving")
def fewest_givens(
    board: Puzzle | Game,
    solution: Iterable[Cell] | None = None,
    *,
    time_limit: float | None = None,
) -> Givens:
    """The fewest stars of a solution that, given at the start, leave no other solution.

    Args:
        board: A puzzle; or a game, whose marks are givens.
        solution: By default the one that the board came with, or else the first that is found.
        time_limit: When it runs out, the best found so far is returned, and is not `exact`.

    >>> import starbattle as sb
    >>> board = sb.grow(sb.place(8, 1, seed=1), seed=1)
    >>> givens = sb.fewest_givens(board)
    >>> givens.exact, sb.count(givens.game)
    (True, Count(1, exact=True))
    """
    game = a_game(board)
    oracle = Oracle(game, Deadline(time_limit))
    stars = a_solution(oracle, solution)

    def lacking(given: set[int]) -> set[int]:
        rival = set(oracle.find_other({stars[at]: True for at in given}, stars) or stars)
        return {at for at, star in enumerate(stars) if star not in rival}

    best, is_exact = _fewest(len(stars), lacking, oracle.deadline)
    given = tuple(stars[at] for at in sorted(best))
    return Givens(given, is_exact, game.mark(given, "*"), stars)


@shows_progress("solving")
def essential_regions(
    puzzle: Puzzle | Game, *, seed: Seed = 0, fewest: bool = False, time_limit: float | None = None
) -> EssentialRegions:
    """The numbers of regions whose counts force the solution, and of which none can be spared.

    No such set holds all N regions, because the count of any one follows from the others.

    Args:
        puzzle: A puzzle or a game that has just one solution.
        seed: Picks one of the many such sets.
        fewest: Find the smallest instead. If the time limit runs out, the result is the best found
            so far, and is not `exact`.
        time_limit: In seconds.

    >>> import starbattle as sb
    >>> puzzle = sb.generate("easy", seed=1)
    >>> len(sb.essential_regions(puzzle, fewest=True)) < puzzle.size
    True
    """
    with clock.loading():
        from starbattle.solvers.cpsat.solver import CpSat

    deadline, (board, givens) = Deadline(time_limit), question(puzzle)
    solution, regions = the_solution(puzzle, deadline), set(range(region_count(board.regions)))

    def lacking(kept: set[int]) -> set[int]:
        rival = CpSat(board, deadline, ignored=regions - kept).find(givens, [solution])
        held = Counter(board.regions.item(star) for star in rival or solution)
        return {region for region in regions if held[region] != board.stars}

    if fewest:
        kept, is_exact = _fewest(len(regions), lacking, deadline)
    else:
        order = Chance(a_seed(seed), "essential").shuffled(np.arange(len(regions))).tolist()
        kept, is_exact = _pared(regions, order, lacking), False
    return EssentialRegions.of(sorted(kept), board, solution, is_exact)


def _pared(clues: set[int], order: Iterable[int], lacking: Lacking) -> set[int]:
    for clue in order:
        if not lacking(clues - {clue}):
            clues = clues - {clue}
    return clues


def _fewest(clues: int, lacking: Lacking, deadline: Deadline) -> tuple[set[int], bool]:
    """Each rival names a group of clues, of which one is needed. No set that suffices is smaller
    than the smallest that hits the groups known so far; if that does not suffice, it shows more."""
    with clock.loading():
        from starbattle.solvers.cpsat.hitting import hitting_set

    every, groups = set(range(clues)), list[set[int]]()

    def completed(chosen: set[int]) -> set[int]:
        while group := lacking(chosen):
            for clue in sorted(group):
                if clue in group and len(group) > 1:
                    group = lacking(every - group | {clue}) or group
            groups.append(group)
            chosen = chosen | {max(group, key=lambda clue: sum(clue in each for each in groups))}
        return chosen

    best, least = every, 0
    with suppress(TimeLimitError):
        best = completed(set())
        best = _pared(best, sorted(best), lacking)
        while least < len(best):
            if (chosen := hitting_set(clues, groups, least, deadline, is_first=False)) is None:
                least += 1
            else:
                best = min(best, completed(chosen), key=len)
        while first := hitting_set(clues, groups, least, deadline, is_first=True):
            if completed(first) == first:
                return first, True
    return best, least == len(best)
