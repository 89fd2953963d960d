"""A puzzle as one HTML file, which needs no server and no network."""

import hashlib
import json
from html import escape
from string import Template

from starbattle.browser.assets import board_data, source
from starbattle.game import Game, a_game
from starbattle.logic.explanation import explain
from starbattle.puzzle import Puzzle


def page(
    game: Game | Puzzle,
    *,
    title: str = "Star Battle",
    colour: bool = False,
    time_limit: float | None = None,
) -> str:
    """The HTML of a playable page. Its hints come from the puzzle's explanation, which it holds."""
    game = a_game(game)
    board, marks = board_data(game.puzzle, colour), "".join(game.marks)
    identity = hashlib.sha256(f"{game.puzzle!r} {marks}".encode()).hexdigest()[:16]
    data = explain(game.puzzle, time_limit=time_limit).to_record()
    data |= {"board": board, "marks": marks, "key": f"starbattle-{identity}"}
    return Template(source("page.html")).substitute(
        title=escape(str(title)).encode("ascii", "xmlcharrefreplace").decode(),
        rules=board["rules"],
        style=source("board.css"),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=source("game.js", "board.js", "page.js"),
    )
