"""The stages of the generator, called one at a time."""

from itertools import combinations

import numpy as np
import pytest
from boards import TWO_WAYS, assert_unique, pieces

import starbattle as sb


def grown(seed, blocked=()):
    board = sb.grow(sb.place(10, 2, seed=seed), seed=seed)
    regions = board.regions.copy()
    for cell in set(blocked) - set(board.solution):
        regions[cell] = -1
    return sb.Puzzle(regions, solution=board.solution)


def together(puzzle, cells):
    return [puzzle.regions[a] == puzzle.regions[b] for a, b in combinations(cells, 2)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("strategy", ["logic", "backtrack"])
def test_reshape_keeps_what_it_is_told_to(seed, strategy):
    board, keep = grown(seed, [(0, 0), (9, 9)]), [(4, column) for column in range(2, 8)]
    limits = {"min_region": 6, "max_region": 14}
    made = sb.reshape(board, keep=keep, keep_solution=True, seed=1, strategy=strategy, **limits)
    assert made.solution == board.solution
    assert together(made, keep) == together(board, keep)
    assert ((made.regions < 0) == (board.regions < 0)).all()
    assert 6 <= min(sb.shape(made).sizes) <= max(sb.shape(made).sizes) <= 14
    assert_unique(made)


@pytest.mark.parametrize("seed", range(3))
def test_repair_does_without_the_cells_to_keep(seed):
    board = grown(seed, [(0, 0)])
    keep = sb.repair(board, seed=1).moved
    repaired = sb.repair(board, seed=1, keep=keep)
    assert not set(keep) & set(repaired.moved)
    assert_unique(repaired.puzzle)


def test_what_cannot_be_kept_is_refused():
    with pytest.raises(sb.InputError, match="no solution to keep"):
        sb.reshape(TWO_WAYS, keep_solution=True)
    with pytest.raises(sb.InputError, match="a row must be"):
        sb.repair(TWO_WAYS, keep=[(4, 0)])
    with pytest.raises(sb.BudgetError):
        sb.reshape(TWO_WAYS, keep=np.ndindex(4, 4))


def test_the_stages_one_at_a_time():
    stars = sb.place(10, 2, seed=4)
    grown = sb.grow(stars, seed=4)
    assert (grown.solution, pieces(grown)) == (stars, 10)
    rivals = list(sb.rivals(grown, seed=4))
    assert rivals[0].before == grown
    for rival in rivals:
        assert sb.Game(rival.before).mark(rival.stars, "*").is_solved
        assert rival.moved
    assert sb.solve(rivals[-1].after).solutions == (stars,)
    assert sb.reshape(grown, seed=4, strategy="cpsat") == rivals[-1].after
    assert sb.rate(sb.reshape(grown, seed=4, level=3)).level == 3
    with pytest.raises(sb.InputError, match="placement"):
        sb.grow(stars[1:])


def test_rivals_do_not_go_round_in_circles():
    for seed in range(30):
        board = sb.grow(sb.place(8, 1, seed=seed), seed=seed)
        *_, last = sb.rivals(board, seed=seed, strategy="backtrack")
        assert sb.solve(last.after, "backtrack").solutions == (board.solution,)


def test_rivals_checks_its_arguments_at_once():
    with pytest.raises(sb.InputError, match="strategy"):
        sb.rivals(grown(1), strategy="guess")
