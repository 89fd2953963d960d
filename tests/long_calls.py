"""Calls that would take minutes. As a script, it interrupts each and prints how soon it ends."""

import os
import signal
import threading
import time
import warnings
from functools import cache

from boards import stripes

import starbattle as sb


@cache
def hard():
    """No solver decides a large grown board quickly."""
    return sb.grow(sb.place(45, 10, seed=2), seed=2)


LONG_CALLS = {
    "generate": lambda **limit: sb.generate(size=128, stars=1, seed=0, **limit),
    "generate-level": lambda **limit: sb.generate(size=25, stars=6, level=5, seed=1, **limit),
    "generate-cpsat": lambda **limit: sb.generate(
        size=48, stars=10, strategy="cpsat", seed=1, **limit
    ),
    "generate-256": lambda **limit: sb.generate(size=256, stars=50, seed=1, **limit),
    "generate-deep": lambda **limit: sb.generate(
        size=40, stars=9, effort=(12, None), seed=1, jobs=2, **limit
    ),
    "solve": lambda **limit: sb.solve(hard(), **limit),
    "solve-workers": lambda **limit: sb.solve(hard(), workers=4, **limit),
    "solve-backtrack": lambda **limit: sb.solve(hard(), "backtrack", **limit),
    "solve-model": lambda **limit: sb.build_model(hard(), "plain").solve(**limit),
    "hint": lambda **limit: sb.hint(hard(), **limit),
    "explain": lambda **limit: sb.explain(hard(), **limit),
    "rate": lambda **limit: sb.rate(hard(), **limit),
    "rate-jobs": lambda **limit: sb.rate(hard(), jobs=2, **limit),
    "count": lambda **limit: sb.count(stripes(20, 2), **limit),
    "count_many": lambda **limit: sb.count_many([stripes(20, 2)] * 9, **limit),
    "count_many-jobs": lambda **limit: sb.count_many([hard()] * 9, jobs=2, **limit),
    "dataset": lambda **limit: sb.dataset([hard()], **limit),
    "count_placements": lambda **limit: sb.count_placements(17, 2, **limit),
    "count_placements-tables": lambda **limit: sb.count_placements(15, 3, **limit),
    "count_layouts": lambda **limit: sb.count_layouts(8, **limit),
    "census": lambda **limit: sb.census(6, **limit),
    "estimate": lambda **limit: sb.estimate(14, 3, seed=1, **limit),
    "sample_layouts": lambda **limit: sb.sample_layouts(64, method="walk", seed=1, **limit),
    "sample_unique": lambda **limit: list(sb.sample_unique(14, 3, seed=1, **limit)),
    "count-model": lambda **limit: sb.count(sb.build_model(stripes(20, 2)), **limit),
    "unavoidable_sets": lambda **limit: sb.unavoidable_sets(hard().solution, 30, **limit),
    "fewest_givens": lambda **limit: sb.fewest_givens(hard(), **limit),
    "repair-fewest": lambda **limit: sb.repair(stripes(10, 2), fewest=True, seed=1, **limit),
    "shares": lambda **limit: sb.shares(hard(), **limit),
    "backbone": lambda **limit: sb.backbone(hard(), **limit),
    "repair": lambda **limit: sb.repair(hard(), seed=1, **limit),
    "prove": lambda **limit: sb.prove(hard(), **limit),
}


def delay_of_ctrl_c(call, after):
    """The seconds from Ctrl-C until the call has raised `KeyboardInterrupt`."""
    timer = threading.Timer(after, os.kill, [os.getpid(), signal.SIGINT])
    pressed = time.perf_counter() + after
    timer.start()
    try:
        call()
    except KeyboardInterrupt:
        return time.perf_counter() - pressed
    finally:
        timer.cancel()
    raise AssertionError("the call was over too soon")


if __name__ == "__main__":
    warnings.simplefilter("ignore", sb.UnchartedWarning)
    hard(), sb.solve(sb.generate("hard")), sb.estimate(4)
    for name, call in LONG_CALLS.items():
        print(name, f"{delay_of_ctrl_c(call, 0.3):.2f} s", flush=True)
