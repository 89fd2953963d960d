"""The commands that make files from puzzles."""

import json
import os
import sys
import tempfile
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

import starbattle as sb
from starbattle.books.papers import BOOK_PAPERS, POSTER_PAPERS
from starbattle.cli import options
from starbattle.cli.console import Status, note, say
from starbattle.cli.inputs import protect_inputs, read_inputs
from starbattle.cli.running import Answer, answer_entries
from starbattle.formats.reading import Entry
from starbattle.game import Game
from starbattle.support.arguments import one_of
from starbattle.support.files import whole_file
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import Record, counted


def make_each(
    make: Callable[[Game, Path], object],
    inputs: Sequence[str],
    stars: int | None,
    format: str,
    output: str,
    is_folder: bool = False,
    marks: bool = True,
) -> Status:
    """Make one output for each puzzle. Several are numbered by their place in the input."""
    if output == "-" or not (is_folder or Path(output).name):
        raise sb.InputError(f"the output needs a name of its own, and cannot be {output!r}")
    entries, path, number = read_inputs(inputs, stars), Path(output), 0
    protect_inputs(inputs, path)
    start = list(islice(entries, 2))

    def counted_entries() -> Iterator[Entry | sb.ParseError]:
        nonlocal number
        for number, entry in enumerate(chain(start, entries), 1):  # noqa: B007
            yield entry

    def answer(game: Game) -> Answer:
        numbered = path / str(number) if is_folder else path.with_stem(f"{path.stem}-{number}")
        own = path if len(start) == 1 else numbered
        protect_inputs(inputs, own)
        make(game, own)
        return Answer({"output": str(own)}, lambda: f"wrote {own}")

    return answer_entries(answer, counted_entries(), format, marks=marks)


@click.command()
@options.inputs
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="FOLDER",
    help="For several puzzles, numbered folders go in it.",
)
@click.option(
    "--any-verdict", is_flag=True, help="Also certify that there are several solutions, or none."
)
@options.marks
@options.stars
@options.as_json
@options.time_limit
def prove(any_verdict: bool, marks: bool, time_limit: float | None, **given: Any) -> Status:
    """Write a certificate of uniqueness, with a short program that checks it."""

    def make(game: Game, folder: Path) -> None:
        from starbattle.research.certificate import FILES, check_free

        for name in FILES:
            protect_inputs(given["inputs"], folder / name)
        check_free(folder)
        sb.prove(
            game if marks else game.puzzle, any_verdict=any_verdict, time_limit=time_limit
        ).save(folder)

    return make_each(make, is_folder=True, marks=marks, **given)


@click.command()
@options.inputs
@click.option(
    "--output",
    "-o",
    required=True,
    metavar="FILE",
    help="An .svg, .png or .pdf file; numbered, for several puzzles.",
)
@click.option(
    "--show",
    type=click.Choice(["marks", "solution", "hint", "backbone", "shares"]),
    default="marks",
    help="What to draw on the board. For an ambiguous one, solution shows two.",
)
@options.colour
@click.option("--coordinates/--no-coordinates", default=None, help="Number the rows and columns.")
@click.option("--names/--no-names", default=None, help="Name the regions.")
@options.stars
@options.as_json
@options.time_limit
def draw(
    show: str,
    colour: bool,
    coordinates: bool | None,
    names: bool | None,
    time_limit: float | None,
    **given: Any,
) -> Status:
    """Draw each puzzle as a picture."""
    from starbattle.render.pictures import SUFFIXES

    one_of("a picture's suffix", Path(given["output"]).suffix.lower(), SUFFIXES)

    def make(game: Game, path: Path) -> None:
        subject = _subject(show, game, time_limit)
        style: Record = {"colour": colour, "coordinates": coordinates, "names": names}
        sb.draw(subject, solution=show == "solution", time_limit=time_limit, **style).save(path)

    return make_each(make, **given)


def _subject(show: str, game: Game, time_limit: float | None) -> object:
    if show == "hint":
        return sb.hint(game, time_limit=time_limit)
    if show in ("marks", "solution"):
        return game
    return getattr(sb, show)(game.puzzle, time_limit=time_limit)


@click.command()
@options.inputs
@click.option(
    "--output",
    "-o",
    metavar="FILE.html",
    help="Without this, a temporary file is written and opened.",
)
@options.title
@options.colour
@options.stars
@options.as_json
@options.time_limit
def play(
    output: str | None, title: str, colour: bool, time_limit: float | None, **given: Any
) -> Status:
    """Write each puzzle as a page to play in a browser, with no server or network."""

    def make(game: Game, path: Path) -> None:
        html = sb.page(game, title=title, colour=colour, time_limit=time_limit)
        with whole_file(path) as file:
            file.write(html.encode())
        if output is None and sys.stdout.isatty() and path.stem in ("puzzle", "puzzle-1"):
            webbrowser.open(path.as_uri())

    return make_each(
        make, output=output or f"{tempfile.mkdtemp(prefix='starbattle-')}/puzzle.html", **given
    )


@click.command()
@options.inputs
@click.option("--output", "-o", required=True, metavar="FILE.pdf")
@options.title
@click.option("--author", metavar="TEXT", help="Printed on the front.")
@click.option(
    "--paper",
    type=click.Choice(list(BOOK_PAPERS), case_sensitive=False),
    default="a4",
    show_default=True,
    help="6x9, 8.5x11 and a5 are for a print shop to bind.",
)
@click.option(
    "--per-page", type=click.Choice([1, 2, 4, 6]), help="By default, what their size allows."
)
@click.option(
    "--chapters", is_flag=True, help="Make each input file a chapter, titled by its name."
)
@click.option("--by-level", is_flag=True, help="Order the puzzles by level, and then by effort.")
@click.option("--hints", is_flag=True, help="Print a hint for each puzzle, before the answers.")
@click.option(
    "--example/--no-example",
    default=None,
    help="Print a worked example. By default, a book with chapters, hints or a gutter has one.",
)
@options.stars
@options.as_json
@options.time_limit
def book(
    inputs: Sequence[str], output: str, chapters: bool, stars: int | None, format: str, **given: Any
) -> Status:
    """Set the puzzles as a PDF book for printing, with the answers at the back."""
    protect_inputs(inputs, output)
    one_of("a book's suffix", Path(output).suffix.lower(), [".pdf"])
    files = {Path(name).stem: name for name in inputs if os.path.lexists(name)}
    if chapters and (len(files) < len(inputs) or not inputs):
        raise sb.InputError("with --chapters, each input must be a file with a name of its own")
    status = Status.ANSWERED
    with meter("rating", None, is_watched() and "-" not in inputs) as progress:

        def puzzles(inputs: Sequence[str]) -> Iterator[sb.Puzzle]:
            nonlocal status
            for entry in read_inputs(inputs, stars):
                if isinstance(entry, Entry):
                    yield entry.game.puzzle
                    progress.done += 1
                else:
                    status = Status.BAD_INPUT
                    note(f"error: {entry}")
                    if format == "json":
                        say(json.dumps({"error": str(entry)}))

        titled = {title: puzzles([name]) for title, name in files.items()}
        sb.book(titled if chapters else puzzles(inputs), output, **given)
    record = {"output": output, "puzzles": progress.done}
    say(
        json.dumps(record)
        if format == "json"
        else f"wrote {output}, with {counted(progress.done, 'puzzle')}"
    )
    return status


@click.command()
@options.inputs
@click.option(
    "--output", "-o", required=True, metavar="FILE.pdf", help="Numbered, for several puzzles."
)
@click.option(
    "--paper",
    type=click.Choice(POSTER_PAPERS, case_sensitive=False),
    default="a4",
    show_default=True,
)
@click.option("--cell", type=float, metavar="MM", help="A cell's side. By default, 5 mm or more.")
@click.option(
    "--overlap", default=2, show_default=True, help="The rows or columns that two sheets share."
)
@click.option("--solution", is_flag=True, help="Print the answer.")
@options.title
@options.colour
@options.stars
@options.as_json
@options.time_limit
def poster(
    inputs: Sequence[str], output: str, stars: int | None, format: str, **given: Any
) -> Status:
    """Print each board large: on one sheet, or over several to glue together."""
    one_of("a poster's suffix", Path(output).suffix.lower(), [".pdf"])

    def make(game: Game, path: Path) -> None:
        if (sheets := sb.poster(game, path, **given)) > 1:
            note(f"{path} takes {sheets} sheets")

    return make_each(make, inputs, stars, format, output)
