"""What the public calls return compares, hashes and pickles as a value."""

import pickle

import pytest
from boards import TWO_WAYS, UNIQUE, stripes

import starbattle as sb


def solution(board):
    return sb.solve(board, "backtrack").solutions[0]


def checked(board):
    built = sb.build_model(board)
    return sb.check_unique(built.model, built.variables)


CALLS = {
    **{
        call.__name__: call
        for call in (sb.Game, sb.solve, sb.hint, sb.explain, sb.count, sb.backbone, sb.shares)
    },
    **{call.__name__: call for call in (sb.rate, sb.shape, sb.draw, checked)},
    "census": lambda board: sb.census(4, equal=board == UNIQUE),
    "repair": lambda board: sb.repair(board, seed=1),
    "givens": lambda board: sb.fewest_givens(board, solution(board)),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_equal_results_are_equal(call):
    one, again, other = call(TWO_WAYS), call(TWO_WAYS), call(UNIQUE)
    assert one == again == pickle.loads(pickle.dumps(one)) != other
    assert len({one, again, other}) == 2


def test_shares_differ_by_their_grid_and_by_being_exact():
    shares = sb.shares(board := stripes(5, 1))
    assert shares != sb.Shares(shares.grid / 2, shares.count, board)
    assert shares != sb.Shares(shares.grid, sb.Count(shares.count, exact=False), board)


def test_a_model_equals_only_itself():
    one, other = sb.build_model(UNIQUE), sb.build_model(UNIQUE)
    assert len({one, one, other}) == 2
