"""The long exact counts. Each has a process of its own, so that its memory can be measured."""

import time
from concurrent.futures import ProcessPoolExecutor

import starbattle as sb
from benchmarks.measure import duration, heading, one_core, peak_memory, row

WORK = [
    *((sb.count_placements, board, {}) for board in ((14, 3), (17, 4), (21, 5), (15, 3))),
    *((sb.count_placements, (size, 2), {}) for size in (15, 16, 17, 18)),
    (sb.count_placements, (18, 4), {}),
    (sb.count_placements, (16, 3), {"memory": 20}),
    (sb.count_layouts, (8,), {}),
    (sb.census, (5,), {}),
    (sb.census, (7,), {"equal": True}),
    (sb.census, (6,), {}),
]


def measured(call, arguments, options):
    started = time.perf_counter()
    result = call(*arguments, **options)
    return repr(result), duration(time.perf_counter() - started), f"{peak_memory()} MB"


@one_core()
def run():
    sb.census(4), sb.census(4, equal=True), sb.count_placements(14, 2), sb.count_placements(9, 2)
    heading("Work", "Result", "Time", "Peak memory")
    for call, arguments, options in WORK:
        with ProcessPoolExecutor(1) as process:
            figures = process.submit(measured, call, arguments, options).result()
        row(f"{call.__name__} {arguments} {options or ''}", *figures)
