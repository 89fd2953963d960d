"""Generating to order, with certification and the last rating included."""

import random

import starbattle as sb
from benchmarks.boards import check, sample
from benchmarks.measure import Timings, heading, one_core, row

TECHNIQUES = (
    *("squeeze", "counting", "crowding", "remainder", "finned count"),
    *("cover", "tiling", "undercount", "overcount", "fish", "what-if"),
)


def three_regions(size, seed):
    """Three regions of a published puzzle, as a template."""
    puzzles = sample(size, 30)
    regions, kept = puzzles[seed % len(puzzles)].regions, random.Random(seed).sample(range(size), 3)
    return [[cell if cell in kept else "." for cell in line] for line in regions.tolist()]


def measure(name, seeds, options, limit=120):
    timings = Timings()
    for seed in range(seeds):
        asked = options(seed) if callable(options) else options
        check(timings.add(sb.generate, seed=seed, time_limit=limit, **asked))
    row(name, seeds, timings)


@one_core()
def run():
    heading("Request", "Seeds", "Time")
    for size, band in (10, (3.5, 5.9)), (14, (6.3, 9.4)):
        measure(f"size {size}, effort {band[0]} to {band[1]}", 20, {"size": size, "effort": band})
        measure(
            f"size {size}, the same and plain", 20, {"size": size, "effort": band, "plain": True}
        )
    asked = {"size": 10, "technique": "squeeze", "allow": ["counting"]}
    measure("size 10, squeeze, allowing counting", 20, asked)
    for name in TECHNIQUES:
        measure(f"size 10, {name}", 20, {"size": 10, "technique": name})
    for size in 10, 14, 17:
        name = f"size {size}, round three published regions"
        measure(name, 30, lambda seed, size=size: {"template": three_regions(size, seed)})
    for style in "round", "winding":
        measure(f"size 25, {style}", 20, {"size": 25, "style": style})
    measure("size 21, half-turn", 20, {"size": 21, "symmetry": "half-turn"})
    for size in 10, 14:
        measure(f"size {size}, regionless", 20, {"size": size, "regionless": True})
    measure("size 10, equal regions", 20, {"size": 10, "min_region": 10})
    measure("size 14, equal regions", 3, {"size": 14, "min_region": 14})
