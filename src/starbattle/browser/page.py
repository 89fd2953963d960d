"""A puzzle as one HTML file, which needs no server and no network."""

import hashlib
import json
import logging
from contextlib import suppress
from html import escape
from itertools import islice
from string import Template

from starbattle.browser.assets import SCRIPTS, board_data, source
from starbattle.errors import LimitError
from starbattle.game import Game, a_game
from starbattle.logic.explanation import explained
from starbattle.logic.mistakes import SENTENCES
from starbattle.puzzle import Puzzle, geometry_of
from starbattle.solvers.backtrack import BacktrackSolver
from starbattle.solvers.oracle import BRANCHES
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Verdict, counted

_MOST_SOLUTIONS = 500
_SENTENCES = SENTENCES | {
    "touching": "The stars at {cells} {never}. Remove one of them.",
    "overfull": "There are too many stars in {units}.",
    "aside": "(This argument leaves some of your marks aside.)",
}
"""The templates that `hints.js` fills in. The page needs three more than `hint` does, because it
has no solver and can only replay the explanation."""


@shows_progress("explaining")
def page(
    game: Game | Puzzle,
    *,
    title: str = "Star Battle",
    colour: bool = False,
    time_limit: float | None = None,
) -> str:
    """Return a puzzle as the HTML of a playable page, which needs no server or network.

    The page holds the puzzle's explanation, and takes its hints from that.

    Args:
        game: A puzzle; or a game, whose marks the player starts from.
        title: Shown above the board.
        colour: Fill the regions with colours.
        time_limit: Seconds for finding the hints, after which it raises `TimeLimitError`. By
            default, the page gets the hints that are found in 20 seconds.

    >>> import starbattle as sb
    >>> sb.page(sb.generate("easy", seed=1), title="Monday").startswith("<!doctype html>")
    True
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
    never = geometry_of(game.puzzle).spacing.never
    data["sentences"] = {name: text.replace("{never}", never) for name, text in _SENTENCES.items()}
    if explanation.verdict == Verdict.MULTIPLE:
        data["solutions"] = _few_solutions(game.puzzle, deadline)
    return Template(source("page.html")).substitute(
        title=escape(str(title)).encode("ascii", "xmlcharrefreplace").decode(),
        rules=board["rules"],
        style=source("board.css"),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=source(*SCRIPTS, "hints.js", "page.js"),
    )


def _few_solutions(puzzle: Puzzle, deadline: Deadline) -> list[list[int]] | None:
    """List all the solutions, or return None if they are too many or take too long.

    With them, the page can point out mistakes that the explanation does not reach.
    """
    width = puzzle.regions.shape[1]
    with suppress(LimitError):
        listing = BacktrackSolver(puzzle, deadline, BRANCHES).solutions({})
        if len(found := list(islice(listing, _MOST_SOLUTIONS + 1))) <= _MOST_SOLUTIONS:
            return [[row * width + column for row, column in stars] for stars in found]
    return None
