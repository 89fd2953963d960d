"""Writing a puzzle in the format asked for, or refusing. A different puzzle is never written."""

from collections.abc import Callable

from starbattle.errors import FormatError
from starbattle.formats import grids, lists, minizinc, puzzlink, records, sbn
from starbattle.game import Game, a_game
from starbattle.puzzle import USUAL_STARS, Puzzle
from starbattle.rules import CLASSIC, Rules, rules_named, simplified
from starbattle.support.arguments import one_of
from starbattle.support.limits import clock

WRITERS: dict[str, Callable[[Game], str]] = {
    "json": records.write,
    "grid": grids.write,
    "line": lists.write_line,
    "task": lists.write_task,
    "puzzlink": puzzlink.write_link,
    "pzprv3": puzzlink.write_file,
    "sbn": sbn.write,
    "minizinc": minizinc.write,
}

MODELS = {"dimacs": ".cnf", "cpsat": ".txt"}
"""Formats for other solvers, with their suffixes. They hold one puzzle a file, and are not read."""

WITH_MARKS = "json", "pzprv3", "sbn", "minizinc", *MODELS


_WITH_RULES = "json", "minizinc"


def write(subject: Game | Puzzle, format: str, fields: bool = False) -> str:
    if fields:
        check_holds_fields(format)
    if one_of("format", format, [*WRITERS, *MODELS]) in MODELS:
        with clock.loading():
            from starbattle.solvers.cpsat.exposed import benchmark
        return benchmark(a_game(subject), format)
    game, writer = a_game(subject), WRITERS[format]
    check_holds_rules(format, simplified(game.puzzle.rules, game.puzzle.stars))
    if game.puzzle.regionless and format not in (*_WITH_RULES, "grid"):
        raise FormatError(f"{format} cannot hold a board without regions; json and grid can")
    return records.write(game, fields=True) if fields else writer(game)


def check_holds_rules(format: str, rules: Rules) -> None:
    if rules.constraints and format != "json":
        raise FormatError(f"{format} cannot hold a rule of your own, its constraints; json can")
    if rules != CLASSIC and format not in _WITH_RULES:
        raise FormatError(f"{format} cannot hold {rules_named(rules)}; json can")


def check_holds_fields(format: str) -> None:
    if format != "json":
        raise FormatError(f"{format} cannot hold a record's own fields; json can")


def losses(game: Game, format: str) -> str:
    """What the format leaves out of this game, in words; empty if it holds all."""
    puzzle, lost = game.puzzle, []
    if (game.stars or game.notes) and format not in WITH_MARKS:
        lost.append(f"{format} cannot hold marks, so they are left out")
    if format == "task" and puzzle.stars != USUAL_STARS.get(len(puzzle.regions)):
        lost.append(f"task does not hold the stars: read it back with --stars {puzzle.stars}")
    return "; ".join(lost)
