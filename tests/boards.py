"""Boards for tests, and a brute-force solver that shares nothing with the package."""

import json
import random
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from hypothesis import settings, strategies as st

import starbattle as sb

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
HEART = [
    "..........",
    "..........",
    "..AA.AA...",
    "..AAAAA...",
    "...AAA....",
    "....A.....",
    "..........",
    "........#.",
    ".BBBB.....",
    "..........",
]
"""A template."""


def board(picture, stars=1):
    return sb.Puzzle(picture.split(), stars)


UNIQUE = board("AAAB ACBB CCDD CCDD")
UNIQUE_STARS = ((0, 1), (1, 3), (2, 0), (3, 2))
TWO_WAYS = board("AABB AABB CCDD CCDD")
UNSOLVABLE = board("ABCC CCCC DDDD DDDD")
BLOCKED = board("AA#B ACBB CCDD #CDD")
SPLIT = board("AAAB ACBB CCDD BCDD")


def stripes(size, stars):
    """Each row is a region, so every placement is a solution."""
    return sb.Puzzle([[row] * size for row in range(size)], stars)


@cache
def named(name):
    """A particular board, which stays as it is when the generator changes."""
    (puzzle,) = (it for it in sb.load_all(DATA / "boards.jsonl") if it.fields["name"] == name)
    return sb.Puzzle(puzzle.regions, puzzle.stars, solution=puzzle.solution)


def examples(count):
    """Try so many in the profile `thorough`, and a share of them in a quick run."""
    share = settings.default.max_examples / settings.get_profile("thorough").max_examples
    return settings(max_examples=round(share * count))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@cache
def placements(size, stars):
    rows = [
        row
        for row in combinations(range(size), stars)
        if all(b - a > 1 for a, b in combinations(row, 2))
    ]
    partial = [[]]
    for _ in range(size):
        partial = [
            [*above, row]
            for above in partial
            for row in rows
            if all(abs(a - b) > 1 for a in row for previous in above[-1:] for b in previous)
            and all(sum(column in other for other in above) < stars for column in row)
        ]
    return [tuple((r, c) for r, row in enumerate(rows) for c in row) for rows in partial]


def brute_force(puzzle):
    regions, wanted = puzzle.regions.tolist(), sorted(list(range(puzzle.size)) * puzzle.stars)
    wanted = [0] * len(wanted) if puzzle.regionless else wanted
    return [
        stars
        for stars in placements(puzzle.size, puzzle.stars)
        if sorted(regions[r][c] for r, c in stars) == wanted
    ]


def verdict_of(solutions):
    return ("unsolvable", "unique", "multiple")[min(len(solutions), 2)]


def random_board(size, stars, seed):
    """A grown or a unique board, then perhaps damaged: regions split, cells blocked."""
    chance = random.Random(seed)
    start = sb.grow(sb.place(size, stars, seed=seed), seed=seed)
    regions = start.regions.tolist()
    for _ in range(chance.choice([0, 0, 1, 2, 4, size, 2 * size])):
        row, column = chance.randrange(size), chance.randrange(size)
        if sum(line.count(regions[row][column]) for line in regions) > 1:
            regions[row][column] = chance.choice(
                [-1, chance.randrange(size), regions[row - 1][column]]
            )
    return sb.Puzzle(regions, stars)


def random_regionless(size, stars, seed):
    """Cells are blocked at random, round a placement that is mostly kept."""
    chance = random.Random(seed)
    kept, share = set(chance.choice(placements(size, stars))), chance.uniform(0.2, 0.7)
    return sb.Puzzle(
        [
            [
                "#" if chance.random() < (0.01 if (r, c) in kept else share) else "."
                for c in range(size)
            ]
            for r in range(size)
        ],
        stars,
    )


SMALL = [(4, 1), (5, 1), (6, 1), (7, 1), (8, 1), (8, 2), (9, 2), (9, 2), (9, 2)]
small_boards = st.builds(
    lambda make, kind, seed: make(*kind, seed),
    st.sampled_from([random_board] * 4 + [random_regionless]),
    st.sampled_from(SMALL),
    st.integers(0, 10**6),
)


def turned(puzzle):
    """The eight rotations and reflections, each with the function that maps cells into it."""
    last = puzzle.size - 1
    for swap in False, True:
        for down in False, True:
            for across in False, True:

                def move(cell, swap=swap, down=down, across=across):
                    row, column = cell[::-1] if swap else cell
                    return last - row if down else row, last - column if across else column

                grid = puzzle.regions.T if swap else puzzle.regions
                yield (
                    sb.Puzzle(grid[:: -1 if down else 1, :: -1 if across else 1], puzzle.stars),
                    move,
                )


def pieces(puzzle):
    """How many connected pieces the regions have in all."""
    left = {
        (r, c) for r in range(puzzle.size) for c in range(puzzle.size) if puzzle.regions[r, c] >= 0
    }
    count = 0
    while left:
        count += 1
        stack = [left.pop()]
        while stack:
            r, c = stack.pop()
            near = {
                cell
                for cell in left & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
                if puzzle.regions[cell] == puzzle.regions[r, c]
            }
            left -= near
            stack += near
    return count


QUEENS = sb.load(DATA / "cases" / "queens-ten.txt", 1)
SIX = sb.load_game(DATA / "cases" / "sbn-marks-6.txt")
ROWS = SIX.puzzle.regions.tolist()
LETTERS = ["".join("ABCDEF"[region] for region in row) for row in ROWS]
THREE = sb.Puzzle(ROWS, 3)
"""No reader would assume this number, so it must have been read."""


def obeys_the_rules(puzzle, solution):
    stars = np.zeros(puzzle.regions.shape, int)
    stars[tuple(np.transpose(solution))] = 1
    counts = stars.sum(0), stars.sum(1), np.bincount(puzzle.regions.ravel(), stars.ravel())
    blocks = stars[1:, 1:] + stars[1:, :-1] + stars[:-1, 1:] + stars[:-1, :-1]
    return np.all(np.equal(counts, puzzle.stars)) and blocks.max() == 1


def assert_unique(puzzle):
    assert sb.solve(puzzle, "backtrack").solutions == (puzzle.solution,)


def assert_fit(puzzle):
    """A generated classic puzzle has whole regions of fair sizes, and the other solver agrees."""
    size, stars, sizes = puzzle.size, puzzle.stars, np.bincount(puzzle.regions.ravel())
    largest = (4 if size > 12 and size >= 6 * stars else 3) * size
    assert obeys_the_rules(puzzle, puzzle.solution)
    assert pieces(puzzle) == size
    assert 2 * stars <= sizes.min() <= sizes.max() <= largest
    found = sb.solve(sb.parse(puzzle.to("json")), "backtrack", time_limit=120)
    assert (found.verdict, found.solutions) == ("unique", (puzzle.solution,))


def cpsat_model_in(text):
    from google.protobuf import text_format
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    if hasattr(model.proto, "parse_text_format"):
        assert model.proto.parse_text_format(text)
    else:
        text_format.Parse(text, model.proto)
    return model.clone()  # Only then does ortools 9.14 know of the variables.
