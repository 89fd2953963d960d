"""The `generate` command."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from starbattle.cli import options, rules
from starbattle.cli.console import Status, note
from starbattle.cli.running import printer
from starbattle.errors import InputError, LimitError
from starbattle.formats.records import record_of
from starbattle.formats.templates import template_in
from starbattle.formats.writing import WRITERS, check_holds_rules, losses
from starbattle.game import Game
from starbattle.generation.job import Statistics
from starbattle.generation.options import PRESETS, STRATEGIES, STYLES
from starbattle.generation.reach import check_reach
from starbattle.generation.request import Request
from starbattle.puzzle import Puzzle, is_classic, units_of
from starbattle.render.text import board_text
from starbattle.statement import counts_in_words
from starbattle.support.arguments import brief
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import BLOCKED, SMALLEST, counted

if TYPE_CHECKING:
    from starbattle.batch.many import Batch


def _band(_: object, __: object, text: str | None) -> tuple[float | None, ...] | None:
    if text is None:
        return None
    with suppress(ValueError):
        least, most = (float(end) if end.strip() else None for end in text.split(":"))
        return least, most
    raise click.BadParameter(f"give a band, such as 8:10 or 8: for 8 or more; not {brief(text)}")


def _names(_: object, __: object, lists: tuple[str, ...]) -> list[str] | None:
    names = [name.strip() for some in lists for name in some.split(",")]
    return [name for name in names if name not in ("", "none")] if lists else None


def _template(_: object, __: object, file: BinaryIO | None) -> object:
    return file and template_in(file)


def _own_rule(_: object, __: object, texts: tuple[str, ...]) -> object:
    if len(texts) > 1:
        raise click.BadParameter("give it once; one function can add several rules")
    return rules.own_rule_in(texts[0]) if texts else None


@click.command()
@click.argument("preset", type=click.Choice(list(PRESETS)), required=False)
@click.option(
    "--size",
    callback=rules.size,
    metavar="N",
    help="Cells a side, from 4 to 256; or rows and columns, as in 10x15.",
)
@click.option("--stars", type=int, metavar="K", help="Stars a row; (size - 1) // 4 by default.")
@options.seed
@click.option(
    "--count",
    type=click.IntRange(min=1),
    default=1,
    metavar="C",
    help="How many different puzzles.",
)
@click.option(
    "--distinct-answers", is_flag=True, help="No two puzzles with the same solution, even turned."
)
@click.option("--ramp", is_flag=True, help="Spread the puzzles over the band of --effort, rising.")
@click.option(
    "--level", type=int, metavar="L", help="Exactly this level of reasoning, from 1 to 5."
)
@click.option(
    "--effort", callback=_band, metavar="LOW:HIGH", help="A band of effort. An end may be left out."
)
@click.option("--technique", metavar="NAME", help="A technique that the puzzle needs and shows.")
@click.option(
    "--allow",
    multiple=True,
    callback=_names,
    metavar="NAMES",
    help="Beyond level 1, only these techniques, as in squeeze,counting; or none.",
)
@click.option("--plain", is_flag=True, help="Every step of the explanation is plain.")
@click.option(
    "--template",
    type=click.File("rb"),
    callback=_template,
    metavar="FILE",
    help="A drawing to complete: . is free, # is blocked, and each other label is a region.",
)
@click.option("--style", type=click.Choice(STYLES), help="The look of the regions.")
@click.option("--regionless", is_flag=True, help="No regions: blocked cells are the only clues.")
@rules.option
@click.option(
    "--constraints",
    multiple=True,
    callback=_own_rule,
    metavar="FILE.py:NAME",
    help="A rule of your own: a function in a Python file, which is run; or a puzzle that has it.",
)
@click.option("--twins", type=int, metavar="T", help="Further boards that the same stars solve.")
@click.option(
    "--strategy", type=click.Choice(STRATEGIES), default="auto", help="What guides the reshaping."
)
@click.option("--min-region", type=int, metavar="CELLS", help="The smallest region allowed.")
@click.option("--max-region", type=int, metavar="CELLS", help="The largest region allowed.")
@click.option("--symmetry", metavar="[half-turn|diagonal]", help="A symmetry of the layout.")
@click.option(
    "--format",
    type=click.Choice(["text", *WRITERS]),
    default="text",
    help="How to write each puzzle.",
)
@click.option("--solution", is_flag=True, help="Show the stars in text output.")
@click.option(
    "--stats", is_flag=True, help="Report time by phase, moves, restarts and solver calls."
)
@options.time_limit
@options.jobs
@options.scheduler
@options.output
@click.option("--force", is_flag=True, help="Overwrite a FILE that holds something else.")
def generate(
    count: int,
    distinct_answers: bool,
    ramp: bool,
    format: str,
    solution: bool,
    stats: bool,
    time_limit: float | None,
    jobs: int,
    scheduler: str | None,
    output: str | None,
    force: bool,
    rule: tuple[str, ...],
    **asked: Any,
) -> Status:
    """Generate puzzles that are proved unique.

    The presets are easy (size 6, 1 star), medium (8, 1; the default) and hard (10, 2).
    With --format json -o FILE, running the same command again resumes an interrupted batch.

    \b
    The rules of variants:
      rows=3  columns=2  regions=1  the stars in each, or a list such as rows=2,1,-,3
      diagonals=2                   the stars on each long diagonal
      areas=r2c2-r5c5+r6c6:3        some cells, and their stars
      twins=FILE                    a given layout that the stars must also solve
      wrap=columns|both             joined edges
      apart=king|side|knight|none   how far apart the stars stay
      constraints=FILE.py:NAME      as --constraints
    """
    request, is_drawn = Request.checked(rules=rules.rules_in(rule), **asked), asked["seed"] is None
    _try_format(request, format, output)
    check_reach(request)
    from starbattle.batch.many import a_batch

    new_batch = partial(a_batch, request, count, distinct_answers, ramp)
    with (
        _destination(new_batch, is_drawn, format, output, force) as (batch, write),
        meter("generating", count, is_watched()) as progress,
    ):
        if is_drawn and (format not in ("text", "json") or count > 1):
            note(f"seed {batch.request.seed}")
        progress.done = len(batch)
        made = batch.up_to(
            count, time_limit, jobs, scheduler, lambda now: setattr(progress, "status", str(now))
        )
        with closing(made):
            try:
                for puzzle, statistics in made:
                    with progress.cleared():
                        write(_written(puzzle, format, solution, statistics if stats else None))
                    progress.done += 1
            except LimitError as error:
                if not len(batch):
                    raise
                note(f"error: {error}")  # The puzzles made so far are kept.
                return Status.LIMIT
    return Status.ANSWERED


def _try_format(request: Request, format: str, output: str | None) -> None:
    """Report what the format cannot hold before any puzzle is generated."""
    if format != "text" and (request.is_variant or request.constraints):
        twin, asked = [[0] * SMALLEST] * SMALLEST, request.all_rules
        check_holds_rules(format, asked.replace(twins=[twin]) if request.twins else asked)
    elif format != "text":
        regions = [[0 if request.regionless else row] * request.side for row in range(request.side)]
        if request.regionless or "#" in "".join(request.template.rows if request.template else ()):
            regions[0][0] = BLOCKED
        sample = Game(Puzzle(regions, request.stars))
        sample.to(format)
        if lost := losses(sample, format):
            note(lost)
    elif Path(output or "").suffix not in ("", ".txt"):
        note(f"{output} gets boards drawn for people; --format json writes puzzles to read back")


@contextmanager
def _destination(
    new_batch: Callable[[], "Batch"],
    is_drawn: bool,
    format: str,
    output: str | None,
    force: bool,
) -> Iterator[tuple["Batch", Callable[[str], None]]]:
    from starbattle.batch.journal import Journal
    from starbattle.batch.resuming import LINE_START, take_record

    path, batch = Path(output) if output else None, new_batch()
    if path and format == "json":
        with closing(Journal(path, LINE_START)) as journal:
            try:
                advice = "write to another file, or --force overwrites it"
                journal.resume(partial(take_record, batch, is_drawn), advice)
            except InputError:
                if not force:
                    raise
                journal.start_over()
                batch = new_batch()
            if len(batch):
                note(f"{path} already holds {counted(len(batch), 'puzzle')} of this job")
            yield batch, journal.append
        return
    if path and path.is_file() and path.stat().st_size and not force:
        raise InputError(f"{path} exists, and only JSON can be resumed; --force overwrites it")
    with printer(output, spaced=True) as show:
        yield batch, show


def _written(puzzle: Puzzle, format: str, with_solution: bool, stats: Statistics | None) -> str:
    if format == "json":
        return json.dumps(record_of(Game(puzzle)) | ({"stats": asdict(stats)} if stats else {}))
    if stats:
        note(stats)
    if format != "text":
        return puzzle.to(format)
    recipe = puzzle.recipe or {}
    shown = "preset", "level", "technique", "seed", "index"
    details = [f"{name} {recipe[name]}" for name in shown if name in recipe]
    board = board_text(puzzle, (puzzle.solution or ()) if with_solution else ())
    proved = f"{counts_in_words(units_of(puzzle))}, proved" if is_classic(puzzle) else "Proved"
    return f"{board}\n{proved} unique ({', '.join(details)})"
