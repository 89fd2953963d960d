"""Every public call, on a small input and on a large one."""

import inspect
import logging
import tempfile
from contextlib import chdir
from functools import cache, partial
from itertools import islice
from pathlib import Path

import starbattle as sb
from benchmarks.boards import grown, sample
from benchmarks.measure import Timings, duration, heading, one_core, row

SEEDS = range(700, 703)


def many(count):
    return list(islice(puzzles(10) * count, count))


@cache
def puzzles(size):
    return sample(size, 100 if size == 10 else 7)


def file_of(count):
    Path(f"{count}.jsonl").write_text("".join(f"{it.to('json')}\n" for it in many(count)))
    return [f"{count}.jsonl"]


def seeded(*board):
    return lambda: [(*board, seed) for seed in SEEDS]


def swept(runs, store=None):
    return sb.sweep(
        lambda size, stars, seed: {"odd": seed % 2 > 0},
        sizes=[8],
        stars=[1],
        seeds=range(runs),
        store=store,
    )


def stored(runs):
    swept(runs, f"{runs}.store")
    return [f"{runs}.store"]


def reply(puzzle, words):
    stars = ", ".join(f"r{row + 1}c{column + 1}" for row, column in puzzle.solution)
    return puzzle, "Perhaps r1c1 is empty. " * (words // 4) + f"\nAnswer: {stars}"


INPUTS = {
    **{f"{size}/{(size - 1) // 4}": partial(puzzles, size) for size in (10, 14, 17, 21)},
    "49/12": lambda: [sb.generate(size=49, seed=seed) for seed in SEEDS],
    **{
        f"grown {size}/{stars}": partial(
            lambda *board: [grown(*board, it) for it in SEEDS], size, stars
        )
        for size, stars in [(8, 1), (10, 2), (14, 3), (25, 6)]
    },
    **{
        f"{count:,} puzzles": partial(lambda n: [many(n)], count)
        for count in (10, 100, 1000, 10_000)
    },
    "1 record": partial(file_of, 1),
    "10,000 records": partial(file_of, 10_000),
    "one line": lambda: [it.to("line") for it in puzzles(10)],
    "a screenshot": lambda: [sb.draw(it).png for it in puzzles(10)[:5]],
    **{f"size {size}": seeded(size, stars) for size, stars in [(5, 1), (7, 1), (10, 2), (25, 6)]},
    **{f"size {size}": partial(lambda n: [n], size) for size in (6, 8)},  # Once: it is then cached.
    **{f"{runs:,} runs": partial(lambda n: [n], runs) for runs in (100, 10_000)},
    **{f"{runs:,} rows": partial(lambda n: [swept(n)], runs) for runs in (100, 10_000)},
    **{f"{runs:,} stored": partial(stored, runs) for runs in (100, 10_000)},
    **{
        f"{n:,} words": partial(lambda n: [reply(it, n) for it in puzzles(10)], n)
        for n in (20, 2000)
    },
}


def on_board(call, **options):
    return lambda it: list(call(*it[:2], seed=it[2], **options))


def is_unique(solver):
    def call(puzzle):
        assert sb.solve(puzzle, solver).verdict == "unique"

    return call


def checked_unique(puzzle):
    built = sb.build_model(puzzle)
    return sb.check_unique(built.model, [cell for line in built.cells for cell in line])


CALLS = [
    # The names, the call, and its small and large inputs.
    (
        "`generate`, `regenerate`",
        lambda it: sb.generate(size=it[0], seed=it[2]),
        "size 10",
        "size 25",
    ),
    (
        "`generate_many`, 100",
        lambda it: list(sb.generate_many(size=it[0], seed=it[2], count=100)),
        "size 7",
        "size 10",
    ),
    ("`place`", on_board(sb.place), "size 10", "size 25"),
    ("`grow`", lambda it: sb.grow(it.solution, seed=1), "10/2", "49/12"),
    ("`reshape`", partial(sb.reshape, seed=1), "grown 10/2", "grown 25/6"),
    ("`rivals`, all", lambda it: list(sb.rivals(it, seed=1)), "grown 10/2", "grown 14/3"),
    ("`repair`", partial(sb.repair, seed=1), "grown 8/1", "grown 10/2"),
    ("`solve`", is_unique("cpsat"), "10/2", "21/5"),
    ("`solve`, by backtracking", is_unique("backtrack"), "10/2", "21/5"),
    ("`count`", sb.count, "grown 10/2", "grown 14/3"),
    ("`count_many`", partial(sb.count_many, limit=2), "100 puzzles", "10,000 puzzles"),
    (
        "`solutions`, 100",
        lambda it: list(islice(sb.solutions(it), 100)),
        "grown 10/2",
        "grown 25/6",
    ),
    ("`shares`", sb.shares, "grown 10/2", "grown 14/3"),
    ("`backbone`", sb.backbone, "grown 10/2", "grown 25/6"),
    ("`difference`", lambda it: sb.difference(it.solution, it.solution[1:]), "10/2", "49/12"),
    ("`nearest_rival`", lambda it: sb.nearest_rival(it, it.solution), "grown 10/2", "grown 25/6"),
    ("`unavoidable_sets`", lambda it: sb.unavoidable_sets(it.solution), "10/2", "21/5"),
    ("`fewest_givens`", lambda it: sb.fewest_givens(it, it.solution), "grown 10/2", "grown 14/3"),
    ("`essential_regions`", sb.essential_regions, "10/2", "17/4"),
    ("`safe_moves`", sb.safe_moves, "10/2", "17/4"),
    ("`shape`", sb.shape, "10/2", "49/12"),
    ("`hint`, the first", sb.hint, "10/2", "49/12"),
    ("`explain`", sb.explain, "10/2", "17/4"),
    ("`rate`", sb.rate, "10/2", "17/4"),
    ("`build_model`", sb.build_model, "10/2", "49/12"),
    (
        "`export_model`",
        lambda it: sb.export_model(sb.build_model(it).model, "dimacs"),
        "10/2",
        "21/5",
    ),
    ("`check_unique`", checked_unique, "10/2", "17/4"),
    ("`prove`", sb.prove, "10/2", "17/4"),
    ("`parse`, `parse_game`", sb.parse, "one line", "a screenshot"),
    ("`load`, `load_game`, `load_all`, `load_each`", sb.load_all, "1 record", "10,000 records"),
    ("`draw`, as SVG", lambda it: sb.draw(it).svg, "10/2", "49/12"),
    ("`draw`, as PNG", lambda it: sb.draw(it).png, "10/2", "49/12"),
    ("A board in a notebook", lambda it: (it._repr_svg_(), it._repr_png_()), "10/2", "49/12"),
    ("`page`", sb.page, "10/2", "49/12"),
    ("`play`", sb.play, "10/2", "49/12"),
    ("`book`", lambda it: sb.book(it, "book.pdf"), "10 puzzles", "100 puzzles"),
    ("`poster`", lambda it: sb.poster(it, "poster.pdf"), "10/2", "49/12"),
    ("`prompt`", sb.prompt, "10/2", "49/12"),
    ("`grade`", lambda it: sb.grade(*it), "20 words", "2,000 words"),
    ("`dataset`, with traces", partial(sb.dataset, traces=True), "10 puzzles", "100 puzzles"),
    ("`count_layouts`", sb.count_layouts, "size 6", "size 8"),
    (
        "`sample_layouts`, 100",
        on_board(sb.sample_layouts, count=100, method="walk"),
        "size 10",
        "size 25",
    ),
    ("`sample_unique`, 20", on_board(sb.sample_unique, count=20), "size 5", "size 7"),
    ("`estimate`", lambda it: sb.estimate(it[0], seed=it[2]), "size 5", "size 7"),
    ("`census`", lambda it: sb.census(it[0]), "size 5", None),
    ("`count_placements`", lambda it: sb.count_placements(*it[:2]), "size 10", None),
    ("`sample_placements`, 100", on_board(sb.sample_placements, count=100), "size 7", "size 10"),
    ("`sweep`, of a trivial function", swept, "100 runs", "10,000 runs"),
    ("`load_sweep`", sb.load_sweep, "100 stored", "10,000 stored"),
    (
        "`rates`, `means`",
        lambda it: (sb.rates(it, "odd", by="size"), sb.means(it, "seconds", by="size")),
        "100 rows",
        "10,000 rows",
    ),
]


@cache
def inputs(name):
    return INPUTS[name]()


def cell(call, name):
    timings = Timings()
    for each in inputs(name)[::-1][:21] if name else ():
        timings.add(call, each)
    return f"{name}: {duration(timings.median)}" if name else ""


@one_core()
def run():
    named = " ".join(names for names, *_ in CALLS)
    functions = (name for name in sb.__all__ if inspect.isfunction(getattr(sb, name)))
    assert not [name for name in functions if f"`{name}`" not in named]
    logging.getLogger("starbattle").setLevel(logging.ERROR)  # Each screenshot gets a remark.
    heading("Call", "Small", "Large")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for names, call, small, large in CALLS:
            row(names, cell(call, small), cell(call, large))
