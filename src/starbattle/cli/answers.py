"""The answer that each command of `questions.py` gives for one puzzle."""

from functools import partial
from typing import Any

import starbattle as sb
from starbattle.cli.console import Status
from starbattle.cli.running import Answer
from starbattle.formats.records import record_of
from starbattle.formats.writing import losses, write
from starbattle.game import Game
from starbattle.propagation.phrases import cells_named, conflicts_named
from starbattle.puzzle import units_of
from starbattle.render.text import POINTER, board_text
from starbattle.vocabulary import Verdict, counted

_LEGEND = "r2c5 is row 2, column 5. A cell is open until it has a star or an X."
_TILES = (
    "\nA tile holds one star at most. r2c5-r3c6 is all the cells between those corners, "
    "and r2c5/r3c6 is just those two."
)


def solve(options: dict[str, Any], game: Game) -> Answer:
    result = sb.solve(game, **options)
    status = Status.LIMIT if result.verdict == Verdict.UNKNOWN else Status.ANSWERED
    return Answer(result.to_record(), partial(str, result), status, verdict=result.summary)


def check(game: Game) -> Answer:
    conflicts, puzzle = game.conflicts, game.puzzle
    units = units_of(puzzle)
    placed = f"{len(game.stars)} of {units.total}" if units.total else len(game.stars)
    lines = ["Solved." if game.is_solved else f"Not solved: {placed} stars are placed."]
    lines += conflicts_named(conflicts, units)
    record: dict[str, Any] = {
        "solved": game.is_solved,
        "touching": conflicts.touching,
        "overfull": [unit.to_record() for unit in conflicts.overfull],
    }
    record |= {"own_rule": conflicts.own_rule} if units.own_rule else {}
    return Answer(
        record,
        lambda: "\n".join([str(game), *lines]),
        Status.ANSWERED if game.is_solved else Status.NO,
        verdict=lines[0],
    )


def hint(options: dict[str, Any], game: Game) -> Answer:
    step = sb.hint(game, **options)
    pointed = step.wrong or step.stars or step.empty
    tiles = _TILES if step.tiles else ""
    legend = f"({POINTER} marks the hint's cells. {_LEGEND}{tiles})" if pointed else ""
    board = partial(board_text, game.puzzle, game.stars, game.notes, pointed)
    return Answer(
        step.to_record(), lambda: f"{board()}\n{step.text}\n{legend}".rstrip(), verdict=step.text
    )


def explain(options: dict[str, Any], game: Game) -> Answer:
    explanation = sb.explain(game, **options)
    return Answer(
        explanation.to_record(),
        lambda: f"{game}\n{_LEGEND}{_TILES}\n\n{explanation}\n{explanation.game}",
        verdict=explanation.conclusion,
    )


def rate(options: dict[str, Any], game: Game) -> Answer:
    try:
        rating = sb.rate(game, **options)
    except sb.TimeLimitError as error:
        rating = sb.Rating(Verdict.UNKNOWN)
        return Answer(rating.to_record(), partial(str, rating), Status.LIMIT, str(error))
    return Answer(rating.to_record(), partial(str, rating), verdict=str(rating).partition("\n")[0])


def count(options: dict[str, Any], game: Game) -> Answer:
    found = sb.count(game, **options)
    timed_out = not found.exact and found != options["limit"]
    status, remark = (
        (Status.LIMIT, "the time limit ran out") if timed_out else (Status.ANSWERED, "")
    )
    return Answer(found.to_record(), partial(str, found), status, remark, str(found))


def repair(options: dict[str, Any], format: str, game: Game) -> Answer:
    repaired = sb.repair(game.puzzle, **options)
    moved, puzzle = repaired.moved, repaired.puzzle
    summary = f"unique after moving {counted(len(moved), 'cell')}" + (
        f": {cells_named(moved)}" if moved else ""
    )
    status = Status.LIMIT if options["fewest"] and not repaired.exact else Status.ANSWERED
    if options["fewest"] and moved:
        summary += "; no fewer will do" if repaired.exact else "; time ran out, and fewer may do"
    summary += f" (seed {repaired.seed})"
    if format == "text":
        board = partial(board_text, puzzle, pointed=moved)
        return Answer(
            repaired.to_record(), lambda: f"{board()}\n{summary}", status, verdict=summary
        )
    text = puzzle.to(format)
    return Answer(repaired.to_record(), lambda: text, status, "" if format == "json" else summary)


def convert(format: str, keep_fields: bool, game: Game) -> Answer:
    if format == "text":
        return Answer({}, partial(str, game))
    if format == "json":
        return Answer(record_of(game, keep_fields), str)
    text = write(game, format)
    return Answer({}, lambda: text, remark=losses(game, format))
