"""A puzzle as one HTML file, which needs no server and no network."""

import hashlib
import json
import logging
from contextlib import suppress
from html import escape
from itertools import islice
from string import Template

from starbattle.browser.assets import SCRIPTS, board_data, source
from starbattle.errors import LimitError, TimeLimitError
from starbattle.explaining.explanation import explained
from starbattle.explaining.plain import MOST_LINKS, most_units
from starbattle.explaining.step import Step
from starbattle.explaining.techniques import BURDEN, RATER
from starbattle.explaining.wording import FEW_CELLS, OWN_OPENINGS
from starbattle.game import Game, a_game
from starbattle.geometry import tile_shapes
from starbattle.propagation.phrases import MOST_CELLS, in_naming_order, short_name
from starbattle.propagation.sentences import REPEATS, SENTENCES
from starbattle.puzzle import Puzzle, units_of
from starbattle.solvers.backtrack import BacktrackSolver
from starbattle.solvers.counting import listing
from starbattle.solvers.oracle import BRANCHES, Oracle
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import OWN_RULE, Record, Solution, Verdict

_MOST_SOLUTIONS = 500
_HINTING = "sentences", "position", "room", "counts", "techniques", "covers", "what_ifs", "hints"
"""The scripts in `hints/`, each of which uses those before it."""


@shows_progress("explaining")
def page(
    game: Game | Puzzle,
    *,
    title: str = "Star Battle",
    colour: bool = False,
    time_limit: float | None = None,
) -> str:
    """Return a puzzle as the HTML of a playable page, which needs no server or network.

    The page works out each hint from the player's position.

    Args:
        game: A puzzle; or a game, whose marks the player starts from.
        title: Shown above the board.
        colour: Fill the regions with colours.
        time_limit: Seconds for finding the hard steps that the page holds, after which it raises
            `TimeLimitError`. By default, the page gets those that are found in 20 seconds.

    >>> import starbattle as sb
    >>> sb.page(sb.generate("easy", seed=1), title="Monday").startswith("<!doctype html>")
    True
    """
    game = a_game(game)
    board, marks = board_data(game.puzzle, colour), "".join(game.marks)
    identity = hashlib.sha256(f"{game.puzzle!r} {marks}".encode()).hexdigest()[:16]
    deadline = Deadline.budgeted(time_limit)
    answer = None
    with suppress(TimeLimitError):  # The explanation then says what has become of the limit.
        answer = Oracle(game.puzzle, deadline).find({})
    explanation = explained(Game(game.puzzle), deadline, in_part=time_limit is None)
    if not (explanation.solved or deadline.remaining):
        logging.getLogger("starbattle").warning(
            "The page may lack hard steps: %s.", deadline.error()
        )
    data: Record = {
        "board": board,
        "marks": marks,
        "key": f"starbattle-{identity}",
        "reasoning": _reasoning(game.puzzle),
        "verdict": explanation.verdict,
        "decided": "".join(explanation.game.marks),
        "steps": [_stored(step) for step in explanation.steps if step.chain or step.weights],
        "ruleSteps": [_by_own_rule(it) for it in explanation.steps if it.technique == OWN_RULE],
    }
    solutions = [answer] if answer and explanation.verdict == Verdict.UNIQUE else []
    if explanation.verdict == Verdict.MULTIPLE:
        solutions = _few_solutions(game.puzzle, deadline)
    numbered = [[row * board["width"] + column for row, column in stars] for stars in solutions]
    data["solutions"] = numbered or None
    return Template(source("page.html")).substitute(
        title=_as_html(str(title)),
        rules=_as_html(board["rules"]),
        style=source("board.css"),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=source(*SCRIPTS, *(f"hints/{name}.js" for name in _HINTING), "page.js"),
    )


def _as_html(text: str) -> str:
    return escape(text).encode("ascii", "xmlcharrefreplace").decode()


def _by_own_rule(step: Step) -> Record:
    """A step that the page cannot work out: its words, and the marks that must come before it."""
    assert step.game
    units = units_of(step.game.puzzle)
    inside = units.inside(step.units)
    filled = {unit for star in step.stars for unit in units.homes[star]}
    after = [cell for cell in step.game.givens if inside[cell] or cell in step.cells]
    after += [star for star in step.game.stars if filled.intersection(units.homes[star])]
    return step.to_record() | {"after": [[cell, step.game[cell]] for cell in after]}


def _reasoning(puzzle: Puzzle) -> Record:
    """What the page needs in order to find steps, and to word them as the library does."""
    units, levels = units_of(puzzle), RATER.techniques(puzzle.stars).up_to(3).by_level
    spacing = units.geometry.spacing
    order = {unit: place for place, unit in enumerate(in_naming_order(units.counts))}
    return {
        "sentences": SENTENCES,
        "repeats": REPEATS,
        "fewCells": FEW_CELLS,
        "ownOpenings": OWN_OPENINGS,
        "spacing": spacing._asdict(),
        "tileShapes": tile_shapes(spacing.moves),
        "names": [
            {
                "label": unit.label,
                "short": short_name(unit),
                "where": unit.where,
                "order": order[unit],
            }
            for unit, _ in units.quotas()
        ],
        "mostCells": MOST_CELLS,
        "levels": {some[0].level: [each.name for each in some] for some in levels},
        "mostLinks": MOST_LINKS,
        "mostUnits": most_units(puzzle.stars),
        "burden": BURDEN._asdict(),
    }


def _stored(step: Step) -> Record:
    """A step without its words, which the page writes for the position that it meets."""
    record = step.to_record() | {"chain": [_stored(link) for link in step.chain]}
    return {key: record[key] for key in record if key not in ("text", "pointer", "lemmas", "cells")}


def _few_solutions(puzzle: Puzzle, deadline: Deadline) -> list[Solution]:
    """List all the solutions, or none if they are too many or take too long.

    With them, the page can point out mistakes that the explanation does not reach.
    """
    with suppress(LimitError):
        if puzzle.rules.constraints:
            each = listing(puzzle, None, deadline)
        else:
            each = BacktrackSolver(puzzle, deadline, BRANCHES).solutions({})
        if len(found := list(islice(each, _MOST_SOLUTIONS + 1))) <= _MOST_SOLUTIONS:
            return found
    return []
