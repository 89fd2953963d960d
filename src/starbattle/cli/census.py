"""The command that counts all layouts of a size."""

import json
from pathlib import Path
from typing import Any

import click

import starbattle as sb
from starbattle.cli import options
from starbattle.cli.console import Status
from starbattle.cli.inputs import protect_inputs
from starbattle.cli.running import printer
from starbattle.support.files import is_stream


@click.command()
@click.option("--size", type=int, required=True, metavar="N", help="4 to 6; or 7, with --equal.")
@click.option("--stars", type=int, default=1, metavar="K", help="Stars a row; 1 by default.")
@click.option("--equal", is_flag=True, help="Only layouts whose regions have N cells each.")
@click.option(
    "--store", metavar="FILE", help="Keep finished parts here, and resume from what it holds."
)
@options.as_json
@click.option(
    "--time-limit", type=click.FloatRange(min=0), metavar="SECONDS", help="Stop after this long."
)
@options.jobs
@options.scheduler
@options.output
def census(format: str, output: str | None, store: str | None, **given: Any) -> Status:
    """Count all layouts of a size by their number of solutions.

    With --output and no --store, the parts are kept beside the output until it is written.
    """
    protect_inputs([store] if store else [], output)
    beside = Path(f"{output}.parts") if output and not (store or is_stream(output)) else None
    found = sb.census(store=store or beside, **given)
    with printer(output, spaced=False) as show:
        show(json.dumps(found.to_record()) if format == "json" else str(found))
    if beside:
        beside.unlink()
    return Status.ANSWERED
