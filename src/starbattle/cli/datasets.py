"""The commands that make a data set, and grade the replies to one."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import starbattle as sb
from starbattle.cli import options
from starbattle.cli.console import Status, note
from starbattle.cli.inputs import protect_inputs, read_inputs
from starbattle.cli.running import printer
from starbattle.formats.reading import Entry
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import Record, counted, side_named

_OTHER_SUFFIXES = ".csv", ".parquet", ".xlsx"


@click.command()
@options.inputs
@click.option(
    "--test",
    type=float,
    default=0.2,
    metavar="SHARE",
    help="The share for testing; 0.2 by default.",
)
@click.option(
    "--seed", default="1", metavar="S", help="A number or any text, which decides the split."
)
@click.option("--traces", is_flag=True, help="Add the steps that solve each puzzle.")
@options.stars
@options.time_limit
@options.jobs
@options.output
def dataset(inputs: Sequence[str], stars: int | None, output: str | None, **given: Any) -> Status:
    """Write questions and answers for testing models, as one JSON object a line.

    Puzzles that are not unique, or that repeat another, are left out.
    """
    from starbattle.datasets.rows import rows_of

    protect_inputs(inputs, output)
    if output and Path(output).suffix.lower() in _OTHER_SUFFIXES:
        raise sb.InputError(
            "a data set is written as JSON Lines: name it .jsonl; pandas converts it"
        )
    status = Status.ANSWERED

    def puzzles() -> Iterator[sb.Puzzle]:
        nonlocal status
        for entry in read_inputs(inputs, stars):
            if isinstance(entry, Entry):
                yield entry.game.puzzle
            else:
                status = Status.BAD_INPUT
                note(f"error: {entry}")

    with printer(output, spaced=False) as show:
        if not (rows := rows_of(puzzles(), **given)):
            raise sb.InputError("there is no puzzle for a data set")
        for row in rows:
            show(json.dumps(row))
    tested = sum(row["split"] == "test" for row in rows)
    note(f"{counted(len(rows), 'puzzle')}: {len(rows) - tested:,} in train, and {tested:,} in test")
    return status


@click.command()
@click.argument("dataset")
@click.argument("replies")
@click.option("--each", is_flag=True, help="Print the grade of each reply, and no shares.")
@options.as_json
@options.output
def grade(dataset: str, replies: str, each: bool, format: str, output: str | None) -> Status:
    """Give the share of the replies to a data set that are right, by size and level.

    DATASET is a file from the dataset command. Each line of REPLIES is {"id": ..., "reply": ...}.
    """
    from starbattle.datasets.results import Results, objects_in

    protect_inputs([dataset, replies], output)
    results, status = Results(dataset), Status.ANSWERED
    name = "standard input" if replies == "-" else replies
    with (
        nullcontext(sys.stdin.buffer) if replies == "-" else Path(replies).open("rb") as file,
        printer(output, spaced=False) as show,
        meter("grading", None, is_watched() and not each) as progress,
    ):
        for found in objects_in(file, name, "id", "reply"):
            try:
                if isinstance(found, sb.ParseError):
                    raise found
                line, reply = found
                graded = results.add(reply["id"], reply["reply"])
            except sb.InputError as error:
                status = Status.BAD_INPUT
                note(f"error: {error if error is found else sb.ParseError(str(error), name, line)}")
                continue
            progress.done += 1
            if each and format == "json":
                show(json.dumps({"id": reply["id"]} | graded.to_record()))
            elif each:
                show(f"{reply['id']}  {graded.reason or 'Right.'}")
        if not progress.done:
            raise sb.InputError(f"{name} has no reply to grade")
        if not each:
            shares = results.shares()
            with progress.cleared():
                show("\n".join(map(json.dumps, shares) if format == "json" else _table(shares)))
    if unanswered := results.unanswered():
        note(unanswered)
    return status


def _table(shares: list[Record]) -> Iterator[str]:
    yield " size  stars  level  puzzles   right  95% interval"
    for row in shares:
        size = side_named(row["size"]) if row["size"] else "all"
        stars, level = row["stars"] or "all", row["level"] or "all"
        figures = f"{row['puzzles']:7,}  {row['share']:6.1%}  {row['low']:.1%} to {row['high']:.1%}"
        yield f"{size:>5}  {stars:>5}  {level:>5}  {figures}"
