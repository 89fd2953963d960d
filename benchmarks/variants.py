"""Generating variants, proving them unique, and explaining them."""

import starbattle as sb
from benchmarks.boards import CORPUS, corpus, generated
from benchmarks.measure import Timings, duration, heading, one_core, row

SEEDS = 20


def block(corner):
    return [(corner + down, corner + across) for down in range(4) for across in range(4)]


COUNTED = sb.Rules(
    rows=[3, 1, 2, 2, 1, 3, 1, 2, 2, 3], columns=[2, None, 2, 2, 2, 2, None, 2, 2, 2]
)
KINDS = {
    "Small Regions, 10/2": (10, 2, {"rules": sb.Rules(regions=1)}),
    "twins, 10/2": (10, 2, {"twins": 1}),
    "triplets, 8/1": (8, 1, {"twins": 2}),
    "diagonals, 10/2": (10, 2, {"rules": sb.Rules(diagonals=2)}),
    "cylinder, 10/2": (10, 2, {"rules": sb.Rules(wrap="columns")}),
    "torus, 10/2": (10, 2, {"rules": sb.Rules(wrap="both")}),
    "10 by 15, 3 a row and 2 a column": ((10, 15), 3, {"rules": sb.Rules(columns=2)}),
    "knight, 9/1": (9, 1, {"rules": sb.Rules(apart="knight")}),
    "side, 8/2": (8, 2, {"rules": sb.Rules(apart="side")}),
    "touching, 7/1": (7, 1, {"rules": sb.Rules(apart="none")}),
    "a count for each line, 10/2": (10, 2, {"rules": COUNTED}),
    "two areas, 10/2": (10, 2, {"rules": sb.Rules(areas=[(block(1), 3), (block(4), 3)])}),
    "twins, 14/3": (14, 3, {"twins": 1}),
    "Small Regions, 14/3": (14, 3, {"rules": sb.Rules(regions=1)}),
    "diagonals, 14/3": (14, 3, {"rules": sb.Rules(diagonals=3)}),
    "16 by 24, 3 a row and 2 a column": ((16, 24), 3, {"rules": sb.Rules(columns=2)}),
    "twins, 25/6": (25, 6, {"twins": 1}),
    "torus, 25/6": (25, 6, {"rules": sb.Rules(wrap="both")}),
}


def has_search(puzzle):
    return any(step.technique == "search" for step in sb.explain(puzzle).steps)


@one_core()
def run():
    sb.explain(sb.generate(size=10, twins=1, level=4, seed=0))
    heading("Variant", "Generate", "Explained with a search step", "Generate at level 4")
    for name, (size, stars, options) in KINDS.items():
        asked = {"size": size, "stars": stars, **options}
        usual, made = generated(range(SEEDS), 60, **asked)
        is_small = made[0].regions.size <= 14**2
        hard = generated(range(SEEDS), 60, **asked, level=4)[0] if is_small else ""
        row(name, usual, f"{sum(map(has_search, made))} of {SEEDS}", hard)
    if CORPUS:
        proofs = []
        for puzzle, _ in corpus("variants"):
            timings = Timings()
            assert all(
                timings.add(sb.solve, puzzle, "backtrack").verdict == "unique" for _ in range(9)
            )
            proofs.append(timings.median)
        twins = [puzzle for puzzle, record in corpus("variants") if "source" in record]
        print(f"\nBacktracking on the corpus: {Timings(proofs)}, slowest {duration(max(proofs))}.")
        print(f"Published twins with a search step: {sum(map(has_search, twins))} of {len(twins)}.")
