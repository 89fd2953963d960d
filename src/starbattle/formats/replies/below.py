"""Reading the text under a board as a player's marks."""

import re
from typing import NamedTuple

from starbattle.formats.replies.final import Claim, final_answer
from starbattle.formats.replies.mention import Outline
from starbattle.formats.transcript import Transcript
from starbattle.game import Game
from starbattle.puzzle import units_of
from starbattle.support.arguments import brief
from starbattle.vocabulary import BLOCKED, Mark, cell_name

_ONLY_CELLS = re.compile(
    r"(?:\W*+r\d++c\d++)++\W*+|(?:\W*+\d++, ?\d++[)\]]){2,}+\W*+", re.IGNORECASE
)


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
    puzzle, unknown = game.puzzle, board.unknown_sign
    final = final_answer(board.below, Outline.of(puzzle)) if board.below.strip() else None
    if not final:
        return Below(game, unknown and _unknown(unknown))
    units, stars, where = units_of(puzzle), final.mention.stars, f"line {board.below_lines[0]}"
    outside = stars.difference(units.geometry.cells)
    if not (
        final.claim > Claim.NONE or final.mention.is_grid or _ONLY_CELLS.fullmatch(board.below)
    ):
        if len(stars) != units.total:
            return Below(game, unknown and _unknown(unknown))
        if outside or any(unit.kind in ("row", "column") for unit, _ in units.surpluses(stars)):
            remark = (
                f'the cells from {where} on are passed over; "Answer:" before them makes them marks'
            )
            return Below(game, remark=remark)
    if final.mention.unknown:
        return Below(game, _unknown(final.mention.unknown))
    if final.has_rival:
        return Below(game, f"there are several answers from {where} on: keep one")
    for cell in sorted(outside) or sorted(
        star for star in stars if puzzle.regions[star] == BLOCKED
    ):
        place = "off the board" if outside else "blocked"
        return Below(game, f"the answer from {where} on has {cell_name(cell)}, which is {place}")
    return Below(Game(puzzle).mark(final.mention.notes, Mark.X).mark(stars, Mark.STAR))


def _unknown(sign: str) -> str:
    known = "write * for a star, x for a note and . for neither"
    return f"the marks have the sign {brief(sign)}, which is not known: {known}"
