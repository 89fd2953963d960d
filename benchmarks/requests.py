"""Generating one puzzle, for many sizes and options. The times include CP-SAT's proof."""

import starbattle as sb
from benchmarks.boards import check, looks
from benchmarks.measure import Timings, heading, one_core, row
from benchmarks.own_rules import RULES
from benchmarks.variants import KINDS

FIRST_SEED, LIMIT = 700, 600
"""The generator was tuned on other seeds."""
HEART = ["." * 10] * 2 + ["..AA.AA...", "..AAAAA...", "...AAA....", "....A....."] + ["." * 10] * 4


def on(size, stars, seeds, words="", **options):
    name = ", ".join(filter(None, [f"{size}/{stars}", words]))
    return name, [{"size": size, "stars": stars, **options}] * seeds


def under_rules(size, stars, words="", **options):
    name, (asked,) = on(size, stars, 1, f"a rule of your own{words}", **options)
    return name, [asked | {"constraints": rule} for rule in RULES]


REQUESTS = [
    *((f"`{name}`", [{"preset": name}] * 200) for name in ("easy", "medium", "hard")),
    *(
        on(size, stars, 9)
        for size, stars in [(14, 3), (17, 4), (25, 6), (45, 11), (42, 10), (40, 9)]
    ),
    *(on(size, stars, 3) for size, stars in [(30, 5), (50, 1), (64, 10), (101, 25), (100, 20)]),
    *(on(size, stars, 1) for size, stars in [(253, 63), (256, 50)]),
    on(10, 2, 19, "level 5", level=5),
    on(25, 6, 9, "level 4", level=4),
    on(65, 16, 3, "level 4", level=4),
    on(14, 3, 9, "effort 6.3 to 9.4", effort=(6.3, 9.4)),
    on(14, 3, 9, "the same and `plain`", effort=(6.3, 9.4), plain=True),
    on(17, 4, 5, "effort 9.5 to 11", effort=(9.5, 11)),
    on(49, 12, 3, "level 4, effort 10 or more", level=4, effort=(10, None)),
    *(
        on(10, 2, 9, f"a lesson in `{name}`", technique=name)
        for name in ("squeeze", "remainder", "tiling", "fish", "what-if")
    ),
    on(10, 2, 9, "round a drawing", template=HEART),
    on(25, 6, 9, "winding", style="winding"),
    on(21, 5, 9, "with a half turn", symmetry="half-turn"),
    on(14, 3, 9, "without regions", regionless=True),
    on(10, 2, 5, "equal regions", min_region=10),
    *(
        (name, [{"size": size, "stars": stars, **options}] * 5)
        for name, (size, stars, options) in KINDS.items()
        if name in ("twins, 10/2", "torus, 10/2", "diagonals, 14/3", "twins, 25/6", "torus, 25/6")
    ),
    under_rules(10, 2),
    under_rules(10, 2, ", level 4", level=4),
    under_rules(17, 4),
]


@one_core()
def run():
    heading("Request", "Runs", "Time", "Tell", "Roundness")
    for name, runs in REQUESTS:
        timings, made = Timings(), []
        for seed, asked in enumerate(runs, FIRST_SEED):
            made.append(timings.add(sb.generate, seed=seed, time_limit=LIMIT, **asked))
            check(made[-1], asked.get("level"))
        shaped = [it for it in made if it and not it.regionless]
        row(name, len(runs), timings, *looks(shaped))
