"""The options that several commands share."""

import os
from contextlib import suppress
from pathlib import Path

import click

_STANDARD_OUTPUT = 1


def _output(_: object, __: object, name: str | None) -> str | None:
    """Return the output's name, or None for standard output.

    Names such as /dev/stdout give None too, because the shell has already opened that file.
    """
    if name is None or name == "-":
        return None
    with suppress(OSError):
        if os.path.samestat(Path(name).stat(), os.fstat(_STANDARD_OUTPUT)):
            return None
    return name


inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
stars = click.option(
    "--stars", type=int, metavar="K", help="Stars a row, for input that does not say."
)
marks = click.option("--marks", is_flag=True, help="Take the input's marks as givens.")
as_json = click.option(
    "--format",
    type=click.Choice(["text", "json"]),
    default="text",
    help="Text for people (the default), or one JSON object a line.",
)
time_limit = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Give up on a puzzle after this long.",
)
jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 1024),
    default=1,
    metavar="J",
    help="Work on J local cores.",
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on the Dask cluster whose scheduler is here."
)
seed = click.option(
    "--seed", metavar="S", help="A number or any text. Without one, one is drawn and shown."
)
output = click.option(
    "--output",
    "-o",
    metavar="FILE",
    callback=_output,
    help="Write here, and not to standard output.",
)
colour = click.option("--colour", "--color", is_flag=True, help="Fill the regions with colours.")
title = click.option("--title", default="Star Battle", metavar="TEXT", help="The title.")
