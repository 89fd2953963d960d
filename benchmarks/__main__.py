"""Run benchmarks, and print their results as Markdown tables."""

import logging
import platform
import warnings
from importlib import import_module
from importlib.metadata import version

import click

import starbattle as sb

USUAL = "calls", "commands", "requests", "explanations", "logic", "screenshots"
ON_REQUEST = "peers", "counts", "recount", "rarity", "bias", "cross_check", "fuzz"


@click.command(epilog=f"Usual: {', '.join(USUAL)}. On request: {', '.join(ON_REQUEST)}.")
@click.argument("names", nargs=-1, type=click.Choice(USUAL + ON_REQUEST), metavar="[NAMES]...")
def main(names):
    """Without NAMES, the usual ones are run, which take about 25 minutes.

    Published puzzles come from the folder in STARBATTLE_CORPUS; without it, generated ones stand
    in. If STARBATTLE_KEEP names a file, the puzzles that are timed are added to it.
    """
    warnings.simplefilter("ignore", sb.UnchartedWarning)
    logging.basicConfig(format="%(message)s")
    packages = (f"{name} {version(name)}" for name in ("starbattle", "ortools", "numba", "numpy"))
    print(f"Python {platform.python_version()}, {', '.join(packages)}, {platform.machine()}")
    warm = sb.generate("hard", seed=0)
    sb.explain(warm), sb.repair(sb.grow(warm.solution, seed=0), seed=0)
    for name in names or USUAL:
        print(f"\n## {name}", flush=True)
        import_module(f"benchmarks.{name}").run()


if __name__ == "__main__":
    main()
