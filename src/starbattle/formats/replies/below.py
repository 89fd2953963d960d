"""Reading the text under a board as a player's marks."""

import re
from typing import NamedTuple

from starbattle.formats.replies.final import Final, final_answer
from starbattle.formats.replies.markup import plain
from starbattle.formats.replies.mention import Outline
from starbattle.formats.replies.wording import ANNOUNCEMENT
from starbattle.formats.transcript import Transcript
from starbattle.game import Game
from starbattle.puzzle import Puzzle, units_of
from starbattle.support.arguments import brief
from starbattle.vocabulary import BLOCKED, Mark, cell_name

_ONLY_CELLS = re.compile(r"(?:\W*+r\d++c\d++)++\W*+|(?:\W*+\d++, ?\d++[)\]]){2,}+\W*+", re.I)
_WITH_A_NUMBER = re.compile(r"\s*+.*\d")
_KNOWN = "write * for a star, x for a note and . for neither"


class Below(NamedTuple):
    game: Game
    fault: str = ""
    """Why the marks cannot be read."""
    remark: str = ""


def marks_below(board: Transcript, game: Game) -> Below:
    """Mark the game with the answer under its board, if there is one.

    Other data may stand there. So a list counts only if it is called an answer, or is nothing but
    cells, or has the stars that each row and column takes.
    """
    puzzle, text, remark = game.puzzle, board.below, ""
    kept = Below(game, board.unknown_sign and _unknown(board.unknown_sign))
    if not text.strip():
        return kept
    where, final = f"from line {board.below_lines[0]} on", final_answer(text, Outline.of(puzzle))
    if not final:
        announced = ANNOUNCEMENT.search(text := plain(text))
        if announced and _WITH_A_NUMBER.match(text, announced.end()):
            return Below(game, f"the answer {where} cannot be read: list its cells as r1c2, r2c4")
        return kept
    units, (_, _, stars, is_grid, notes, _) = units_of(puzzle), final.mention
    if not (final.claim or is_grid or _ONLY_CELLS.fullmatch(text)):
        if len(stars) != units.total:
            return kept
        wrong = (unit.kind in ("row", "column") for unit, _ in units.surpluses(stars))
        if _fault(final, puzzle) or any(wrong):
            advice = '"Answer:" before them makes them marks'
            return kept._replace(remark=f"the cells {where} are passed over; {advice}")
        remark = f"the numbers {where} are read as the stars of an answer"
    if final.mention.unknown:
        return Below(game, _unknown(final.mention.unknown))
    if fault := _fault(final, puzzle):
        return Below(game, f"the text {where} has {fault}")
    return Below(Game(puzzle).mark(notes, Mark.X).mark(stars, Mark.STAR), remark=remark)


def _fault(final: Final, puzzle: Puzzle) -> str:
    if final.has_rival:
        return "several answers: keep one"
    if outside := final.mention.stars.difference(units_of(puzzle).geometry.cells):
        return f"a star at {cell_name(min(outside))}, which is off the board"
    blocked = [star for star in final.mention.stars if puzzle.regions[star] == BLOCKED]
    return f"a star at {cell_name(min(blocked))}, which is blocked" if blocked else ""


def _unknown(sign: str) -> str:
    return f"the marks have the sign {brief(sign)}, which is not known: {_KNOWN}"
