"""Making a board unique by moving few cells."""

import numpy as np
import pytest
from boards import (
    TWO_WAYS,
    UNIQUE,
    UNSOLVABLE,
    board,
    pieces,
    random_board,
    stripes,
)

import starbattle as sb


def assert_repaired(puzzle, repair):
    assert sb.solve(repair.puzzle, "backtrack").solutions == (repair.puzzle.solution,)
    assert pieces(repair.puzzle) <= pieces(puzzle)
    assert np.array_equal(repair.puzzle.regions < 0, puzzle.regions < 0)
    kept = {
        (puzzle.regions[c], repair.puzzle.regions[c])
        for c in np.ndindex(puzzle.regions.shape)
        if c not in repair.moved
    }
    assert len(kept) == len(dict(kept)) == len({new for _, new in kept})


@pytest.mark.parametrize("seed", range(40))
def test_repair_of_damaged_boards(seed):
    puzzle = random_board(*[(6, 1), (8, 1), (10, 2)][seed % 3], seed)
    repair = sb.repair(puzzle, seed=seed)
    assert_repaired(puzzle, repair)
    assert repair == sb.repair(puzzle, seed=seed)
    assert bool(repair.moved) == (sb.count(puzzle, 2) != 1)


@pytest.mark.parametrize(
    "puzzle", [TWO_WAYS, UNSOLVABLE, stripes(8, 1), stripes(10, 2), board("ABCDEF" + " FFFFFF" * 5)]
)
def test_repair_of_drawn_boards(puzzle):
    assert_repaired(puzzle, sb.repair(puzzle, seed=1))


def test_repair_moves_few_cells():
    assert sb.repair(UNIQUE).moved == ()
    boards = (sb.grow(sb.place(10, 2, seed=seed), seed=seed) for seed in range(10))
    assert np.median([len(sb.repair(grown, seed=0).moved) for grown in boards]) <= 6


def test_repair_says_when_it_cannot_be_done():
    for puzzle in stripes(7, 2), board("#### ABCD ABCD ABCD"):
        with pytest.raises(sb.NotUniqueError, match="whatever its regions"):
            sb.repair(puzzle)
