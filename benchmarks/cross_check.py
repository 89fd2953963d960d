"""CP-SAT, backtracking and logic on 100,000 random boards. Any disagreement stops the run."""

import os
import random

import starbattle as sb
from benchmarks.boards import grown
from starbattle.explaining.path import Path
from starbattle.explaining.techniques import RATER
from starbattle.propagation.masks import MaskPosition
from starbattle.support.limits import Deadline

BOARDS = 100_000
KINDS = [(4, 1), (5, 1), (6, 1), (7, 1), (8, 1), (8, 2), (9, 2), (10, 2)] * 5 + [(13, 3)]


def random_board(size, stars, seed):
    """A grown or a unique board, perhaps damaged: cells moved, regions split, cells blocked."""
    chance = random.Random(seed)
    board = grown(size, stars, seed)
    if chance.random() < 0.4:
        board = sb.generate(size=size, stars=stars, seed=seed)
    regions = board.regions.copy()
    for _ in range(chance.choice([0, 1, 2, 4, size, 2 * size])):
        row, column = chance.randrange(size), chance.randrange(size)
        if (regions == regions[row, column]).sum() > 1:
            regions[row, column] = chance.choice(
                [-1, chance.randrange(size), regions[row - 1, column]]
            )
    return sb.Puzzle(regions, stars)


def by_logic(board, in_words):
    """The stars and the empty cells that logic finds. Wording the steps is slow, so few are."""
    if in_words:
        game = sb.explain(board).game
        return game.stars, game.notes
    position = MaskPosition(board.regions, board.stars)
    Path(position, RATER.techniques(board.stars).up_to(4), Deadline()).finish()
    return position.decided(True), position.decided(False)


def compare(size, stars, seed):
    board = random_board(*KINDS[seed % len(KINDS)], seed)
    model = sb.solve(board, formulation=("plain", "ladder", "clumps", "probing", "lp")[seed % 5])
    search = sb.solve(board, "backtrack")
    assert model.verdict == search.verdict, board
    assert model.verdict == "multiple" or model.solutions == search.solutions, board
    found, empty = by_logic(board, in_words=seed % 17 == 0)
    if model.verdict == "multiple":
        # CP-SAT must prove that no solution departs from any mark that logic made.
        built = sb.build_model(board, "plain")
        departures = [~built.cells[r][c] for r, c in found] + [built.cells[r][c] for r, c in empty]
        built.model.add_bool_or(departures)
        assert built.solve().verdict == "unsolvable", board
    elif model.verdict == "unique":
        assert set(found) <= set(model.solutions[0]) - set(empty) == set(model.solutions[0]), board
    else:
        assert not sb.Game(board).mark(found, "*").is_solved, board
    return str(model.verdict)


def run():
    table = sb.sweep(compare, sizes=[0], stars=[0], seeds=range(BOARDS), jobs=os.cpu_count())
    wrong = table[table.status != "ok"]
    print(f"\n{len(table):,} boards: {table.value.value_counts().to_dict()}")
    print(f"{len(wrong)} disagreements", *wrong.error[:10], sep="\n")
    if len(wrong):
        raise SystemExit(1)
