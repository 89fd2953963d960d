"""A puzzle as one HTML file, which needs no server and no network."""

import hashlib
import json
import logging
from html import escape
from string import Template

from starbattle.browser.assets import board_data, source
from starbattle.game import Game, a_game
from starbattle.logic.explanation import explained
from starbattle.puzzle import Puzzle
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import counted


@shows_progress("explaining")
def page(
    game: Game | Puzzle,
    *,
    title: str = "Star Battle",
    colour: bool = False,
    time_limit: float | None = None,
) -> str:
    """The HTML of a playable page. Its hints come from the puzzle's explanation, which it holds.

    Without a `time_limit`, the page has the hints that are found in 20 seconds.
    """
    game = a_game(game)
    board, marks = board_data(game.puzzle, colour), "".join(game.marks)
    identity = hashlib.sha256(f"{game.puzzle!r} {marks}".encode()).hexdigest()[:16]
    deadline = Deadline.budgeted(time_limit)
    explanation = explained(Game(game.puzzle), deadline, in_part=time_limit is None)
    if not (explanation.solved or deadline.remaining):
        found = counted(len(explanation.steps), "hint")
        logging.getLogger("starbattle").warning("The page has %s: %s.", found, deadline.error())
    data = explanation.to_record()
    data |= {"board": board, "marks": marks, "key": f"starbattle-{identity}"}
    return Template(source("page.html")).substitute(
        title=escape(str(title)).encode("ascii", "xmlcharrefreplace").decode(),
        rules=board["rules"],
        style=source("board.css"),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=source("game.js", "board.js", "page.js"),
    )
