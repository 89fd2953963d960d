"""The requests that take minutes."""

from benchmarks.measure import heading, one_core
from benchmarks.setting import measure


@one_core()
def run():
    heading("Request", "Seeds", "Time")
    measure("size 14, equal regions", 3, {"size": 14, "min_region": 14}, 600)
    for size in 21, 25:
        options = {"size": size, "level": 4, "effort": (10.61, None)}
        measure(f"size {size}, level 4, effort 10.61 or more", 3, options, 600)
