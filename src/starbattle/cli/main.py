"""The `starbattle` command, and the one place where errors become messages and exit statuses."""

import logging
import os
import sys
import warnings
from typing import NoReturn

import click

import starbattle
from starbattle.cli import datasets, generating, layouts, making, questions
from starbattle.cli.console import Status, note, status_of
from starbattle.errors import StarBattleError

_COMMANDS = (
    generating.generate,
    *(questions.solve, questions.check, questions.hint, questions.explain, questions.rate),
    *(questions.count, questions.repair, questions.convert, layouts.census, layouts.estimate),
    *(datasets.dataset, datasets.grade),
    *(making.prove, making.draw, making.book, making.poster, making.play),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Status:
        try:
            return Status(super().invoke(ctx))
        except KeyboardInterrupt:
            note("interrupted")
            return Status.INTERRUPTED
        except BrokenPipeError:
            _drop_unwritten()
            return Status.ANSWERED
        except StarBattleError as error:
            note(f"error: {error}")
            return status_of(error)
        except OSError as error:
            _drop_unwritten()
            note(f"error: {error.filename or 'the output'}: {error.strerror or error}")
            return Status.BAD_INPUT
        except EOFError as error:  # click would report it as an interrupt.
            raise RuntimeError("a file or a pipe ended early") from error


def _drop_unwritten() -> None:
    """Discard output that cannot be written, or Python would retry as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Commands, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(starbattle.__version__, prog_name="starbattle")
def cli() -> None:
    """Generate, solve, explain and study Star Battle puzzles.

    INPUT is a file, - for standard input, or a puzzle typed in place, such as a puzz.link URL.
    A file may be a screenshot.

    \b
      starbattle generate hard --seed 42
      starbattle generate hard --format json | starbattle explain -
      starbattle hint screenshot.png
    """


def main() -> NoReturn:
    logging.basicConfig(format="%(message)s")
    for name in "distributed.client", "tornado.application":
        logging.getLogger(name).disabled = True  # Their tracebacks repeat our messages.
    warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
    try:
        status = cli.main(prog_name="starbattle", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = Status.BAD_INPUT
    except click.Abort:
        status = Status.INTERRUPTED
    sys.exit(int(status))
