"""The commands that read puzzles and print an answer for each."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from starbattle.cli import answers, options
from starbattle.cli.console import Status
from starbattle.cli.making import make_each
from starbattle.cli.running import Answer, answer_each
from starbattle.formats.writing import MODELS, WRITERS, check_holds_fields
from starbattle.game import Game
from starbattle.generation.options import a_seed
from starbattle.solvers.question import FORMULATIONS, SOLVERS
from starbattle.support.files import is_stream, whole_file

_SHARED = "inputs", "stars", "format", "output", "jobs", "scheduler", "marks"
_any_format = click.option(
    "--format",
    type=click.Choice(["text", *WRITERS]),
    default="text",
    help="How to write each puzzle.",
)


def _ask(answer: Callable[..., Any], given: dict[str, Any], *more: str) -> Status:
    """Answer each puzzle of the input.

    Options that are not in `_SHARED` go to the library's function, under their own names.
    """
    shared = {name: given.pop(name) for name in _SHARED if name in given}
    return answer_each(partial(answer, given, *more), **shared)


@click.command()
@options.inputs
@click.option("--solver", type=click.Choice(SOLVERS), default="cpsat", show_default=True)
@click.option(
    "--formulation", type=click.Choice(FORMULATIONS), default="auto", help="CP-SAT's model."
)
@click.option(
    "--workers",
    type=click.IntRange(1, 1024),
    default=1,
    metavar="W",
    help="CP-SAT's threads for one puzzle.",
)
@options.marks
@options.stars
@options.as_json
@options.time_limit
@options.jobs
@options.scheduler
@options.output
def solve(**given: Any) -> Status:
    """Decide whether each puzzle has one solution, several or none."""
    return _ask(answers.solve, given)


@click.command()
@options.inputs
@options.stars
@options.as_json
@options.output
def check(**given: Any) -> Status:
    """Check a player's marks. The exit status is 1 unless the board is solved."""
    return answer_each(answers.check, **given)


@click.command()
@options.inputs
@click.option("--gentle", is_flag=True, help="Say where to look, and not what to mark.")
@options.stars
@options.as_json
@options.time_limit
@options.output
def hint(**given: Any) -> Status:
    """Point out mistakes, or else give the easiest next step."""
    return _ask(answers.hint, given)


@click.command()
@options.inputs
@options.marks
@options.stars
@options.as_json
@options.time_limit
@options.jobs
@options.output
def explain(**given: Any) -> Status:
    """Solve each puzzle step by step, in words."""
    return _ask(answers.explain, given)


@click.command()
@options.inputs
@options.marks
@options.stars
@options.as_json
@options.time_limit
@options.jobs
@options.scheduler
@options.output
def rate(**given: Any) -> Status:
    """Give each puzzle's level, from 1 to 5, and a finer score."""
    return _ask(answers.rate, given)


@click.command()
@options.inputs
@click.option("--limit", type=click.IntRange(min=1), metavar="L", help="Stop counting at L.")
@options.marks
@options.stars
@options.as_json
@options.time_limit
@options.jobs
@options.scheduler
@options.output
def count(**given: Any) -> Status:
    """Count each board's solutions."""
    return _ask(answers.count, given)


@click.command()
@options.inputs
@click.option("--fewest", is_flag=True, help="Prove that no fewer cells will do.")
@options.seed
@options.stars
@_any_format
@options.time_limit
@options.output
def repair(seed: str | None, **given: Any) -> Status:
    """Make each board unique by moving few cells."""
    return _ask(answers.repair, given | {"seed": a_seed(seed), "marks": False}, given["format"])


@click.command()
@options.inputs
@options.stars
@click.option(
    "--format",
    type=click.Choice(["text", *WRITERS, *MODELS]),
    default="text",
    help="How to write each puzzle. With --output, dimacs and cpsat get a numbered file for each.",
)
@options.output
@click.option(
    "--keep-fields", is_flag=True, help="With --format json, keep each record's own fields."
)
def convert(keep_fields: bool, format: str, **given: Any) -> Status:
    """Write each puzzle in another format."""
    if keep_fields:
        check_holds_fields(format)
    output = given["output"]
    if format in MODELS and output and (output.endswith("/") or Path(output).is_dir()):
        Path(output).mkdir(exist_ok=True)
        given["output"] = str(Path(output, f"puzzle{MODELS[format]}"))
    elif format not in MODELS or not output or is_stream(output):
        is_first = iter([True])

        def answer(game: Game) -> Answer:
            if format in MODELS and not next(is_first, False):
                raise click.UsageError("a stream holds one model: for several, give -o FOLDER/")
            return answers.convert(format, keep_fields, game)

        return answer_each(answer, format=format, is_named=False, **given)

    def make(game: Game, path: Path) -> None:
        text = game.to(format)
        with whole_file(path) as file:
            file.write(f"{text}\n".encode())

    return make_each(make, format="text", **given)
