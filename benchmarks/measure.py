"""Timing calls, and printing the figures."""

import math
import os
import resource
import statistics
import sys
from contextlib import contextmanager

import starbattle as sb
from starbattle.support.limits import clock


class Timings(list):
    """The seconds of some runs. A run that reached its limit counts with the time that it used.

    Compiling does not count.
    """

    timeouts = 0

    def add(self, call, *args, **options):
        """Time one call, and return its result; or None, if it reached its limit."""
        started = clock.now()
        try:
            return call(*args, **options)
        except (TimeoutError, sb.LimitError):
            self.timeouts += 1
            return None
        finally:
            self.append(clock.now() - started)

    @property
    def median(self):
        return statistics.median(self)

    @property
    def p95(self):
        """The 95th percentile by nearest rank. With fewer than 20 runs, that is the slowest."""
        return sorted(self)[math.ceil(0.95 * len(self)) - 1]

    def __str__(self):
        late = f", {self.timeouts} timed out" if self.timeouts else ""
        return f"{duration(self.median)} (p95 {duration(self.p95)}{late})"

    def against(self, theirs):
        """Say how many times quicker this is: a lower bound, if the peer's median timed out."""
        ratio = f"{rounded(theirs.median / self.median)}x"
        return f"> {ratio}" if 2 * theirs.timeouts >= len(theirs) else ratio


def rounded(number):
    return f"{float(f'{number:.2g}'):,g}"


def duration(seconds):
    return f"{rounded(1000 * seconds)} ms" if seconds < 0.1 else f"{rounded(seconds)} s"


def peak_memory():
    """The most memory that this process has used so far, in MB."""
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // unit


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


@contextmanager
def one_core():
    """Keep the block's threads and child processes on one core, where the system allows it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
