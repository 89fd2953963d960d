"""Writing a puzzle in the format asked for, or refusing. A different puzzle is never written."""

from collections.abc import Callable

from starbattle.arguments import one_of
from starbattle.formats import grids, lists, puzzlink, records, sbn
from starbattle.game import Game

WRITERS: dict[str, Callable[[Game], str]] = {
    "json": records.write,
    "grid": grids.write,
    "line": lists.write_line,
    "task": lists.write_task,
    "puzzlink": puzzlink.write_link,
    "pzprv3": puzzlink.write_file,
    "sbn": sbn.write,
}

WITH_MARKS = "json", "pzprv3", "sbn"


def write(game: Game, format: str) -> str:
    return WRITERS[one_of("format", format, WRITERS)](game)
