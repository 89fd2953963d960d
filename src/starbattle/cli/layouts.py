"""The commands that count, or estimate, how many of all layouts are unique."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

import starbattle as sb
from starbattle.cli import options, rules
from starbattle.cli.console import Status
from starbattle.cli.running import printer
from starbattle.support.files import is_stream

_time_limit = click.option(
    "--time-limit", type=click.FloatRange(min=0), metavar="SECONDS", help="Stop after this long."
)
_store = click.option(
    "--store", metavar="FILE", help="Keep finished parts here, and resume from what it holds."
)
_stars = click.option(
    "--stars", type=int, default=1, metavar="K", help="Stars a row; 1 by default."
)


@click.command()
@click.option("--size", type=int, required=True, metavar="N", help="4 to 6; or 7, with --equal.")
@_stars
@click.option("--equal", is_flag=True, help="Only layouts whose regions have N cells each.")
@_store
@options.as_json
@_time_limit
@options.jobs
@options.scheduler
@options.output
def census(format: str, output: str | None, store: str | None, **given: Any) -> Status:
    """Count all layouts of a size by their number of solutions.

    With --output and no --store, the parts are kept beside the output until it is written.
    """
    return _report(partial(sb.census, **given), format, output, store)


@click.command()
@click.option(
    "--size",
    callback=rules.size,
    required=True,
    metavar="N",
    help="4 to 64; or rows and columns, as in 10x15.",
)
@_stars
@rules.option
@click.option(
    "--min-region",
    type=int,
    default=1,
    metavar="CELLS",
    help="Only layouts with no smaller region.",
)
@click.option(
    "--precision",
    type=float,
    default=0.1,
    metavar="SHARE",
    help="How narrow the interval of the unique share must be; by default 0.1, for 10% each way.",
)
@options.seed
@_store
@options.as_json
@_time_limit
@options.jobs
@options.scheduler
@options.output
def estimate(
    format: str, output: str | None, store: str | None, rule: tuple[str, ...], **given: Any
) -> Status:
    """Estimate the shares of all layouts that are solvable and unique.

    If the time runs out, or the runs disagree, it gives wider intervals and ends with status 3.
    With --output and no --store, the parts are kept beside the output until it is complete.
    """
    return _report(partial(sb.estimate, rules=rules.rules_in(rule), **given), format, output, store)


def _report(work: Callable[..., Any], format: str, output: str | None, store: str | None) -> Status:
    if store and output and Path(store).resolve() == Path(output).resolve():
        raise sb.InputError(f"{output} is also the store; write to another file")
    beside = Path(f"{output}.parts") if output and not (store or is_stream(output)) else None
    with printer(output, spaced=False) as show:
        found = work(store=store or beside)
        show(json.dumps(found.to_record()) if format == "json" else str(found))
    if getattr(found, "caveat", None):
        return Status.LIMIT
    if beside:
        beside.unlink()
    return Status.ANSWERED
