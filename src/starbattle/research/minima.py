"""The fewest clues that make a solution the only one: given stars, or regions."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import NotUniqueError, TimeLimitError
from starbattle.game import Game, a_game
from starbattle.generation.options import Seed, a_seed
from starbattle.propagation.phrases import cells_named
from starbattle.puzzle import Puzzle, units_of
from starbattle.research.findings import EssentialRegions, Givens
from starbattle.research.structure import a_solution, the_solution
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import question
from starbattle.support.limits import Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Cell

Lacking = Callable[[set[int]], set[int]]
"""Takes a set of clues, and finds a rival that they allow. Returns the clues that would each rule
that rival out, or an empty set if there is no rival."""


@shows_progress("solving")
def fewest_givens(
    board: Puzzle | Game,
    solution: Iterable[Cell] | None = None,
    *,
    time_limit: float | None = None,
) -> Givens:
    """Find the fewest stars of a solution that, given at the start, leave no other solution.

    Args:
        board: A puzzle; or a game, whose marks are givens.
        solution: The one to force. By default the board's own, or else the first one found.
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
        if rival > set(stars):
            extra = cells_named(sorted(rival.difference(stars)))
            raise NotUniqueError(
                f"no given stars will do: the solution stays one with {extra} added"
            )
        return {at for at, star in enumerate(stars) if star not in rival}

    best, is_exact = _fewest(len(stars), lacking, oracle.deadline)
    given = tuple(stars[at] for at in sorted(best))
    return Givens(given, is_exact, game.mark(given, "*"), stars)


@shows_progress("solving")
def essential_regions(
    puzzle: Puzzle | Game, *, seed: Seed = 0, fewest: bool = False, time_limit: float | None = None
) -> EssentialRegions:
    """Find a set of regions whose star counts force the solution, with none to spare.

    No such set holds all N regions, because the count of any one follows from the others.
    A variant's rules, and all the regions of its twins, are always counted.

    Args:
        puzzle: A puzzle or a game that has just one solution.
        seed: Picks one of the many such sets.
        fewest: Find a smallest such set.
        time_limit: Seconds, after which it raises `TimeLimitError`; or, with `fewest`, returns the
            best set found so far, which is not `exact`.

    >>> import starbattle as sb
    >>> puzzle = sb.generate("easy", seed=1)
    >>> len(sb.essential_regions(puzzle, fewest=True)) < puzzle.size
    True
    """
    with clock.loading():
        from starbattle.solvers.cpsat.solver import CpSat

    deadline, (board, givens) = Deadline(time_limit), question(puzzle)
    solution, units = the_solution(puzzle, deadline), units_of(board)
    own = [unit for unit in units.counts if unit.kind == "region" and not unit.board]
    regions = set(range(len(own)))

    def lacking(kept: set[int]) -> set[int]:
        ignored = [own[region] for region in regions - kept]
        rival = CpSat(board, deadline, ignored=ignored).find(givens, [solution])
        return {own.index(unit) for unit, _ in units.surpluses(rival or solution)}

    if fewest:
        kept, is_exact = _fewest(len(regions), lacking, deadline)
    else:
        order = Chance(a_seed(seed), "essential").shuffled(np.arange(len(regions))).tolist()
        kept, is_exact = _pared(regions, order, lacking), False
    return EssentialRegions.of(sorted(own[at].index for at in kept), board, solution, is_exact)


def _pared(clues: set[int], order: Iterable[int], lacking: Lacking) -> set[int]:
    for clue in order:
        if not lacking(clues - {clue}):
            clues = clues - {clue}
    return clues


def _fewest(clues: int, lacking: Lacking, deadline: Deadline) -> tuple[set[int], bool]:
    """Find the fewest clues that leave no rival, and say whether that is proved.

    Each rival gives a group of clues, of which at least one is needed. So no sufficient set is
    smaller than the smallest set that hits every group known so far. If that set is not sufficient,
    its rivals give more groups.
    """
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
