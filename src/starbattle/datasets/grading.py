"""Judging a reply by the rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from starbattle.datasets.prompts import OPENING, prompt
from starbattle.formats.replies.final import final_answer
from starbattle.formats.replies.mention import Outline
from starbattle.propagation.phrases import agree, cells_named, conflicts_named, miscounted
from starbattle.puzzle import Puzzle, a_puzzle, units_of
from starbattle.rules import Conflicts
from starbattle.units import Units
from starbattle.vocabulary import BLOCKED, Record, Solution, counted

_MOST_IF_WRONG = 0.5
_NO_ANSWER = "The reply has no final answer that can be read."


@dataclass(frozen=True)
class Grade:
    """The result of `grade`. It is truthy if the answer is right."""

    correct: bool
    """Whether the final answer is a solution."""
    score: float
    """1 if it is right. A wrong answer earns up to 0.5, by the share of a solution's stars that it
    places without breaking a rule; and 0 if it has too many, or if it is one of several."""
    stars: Solution
    """The cells of the final answer that are on the board, counted from 0."""
    reason: str
    """What is wrong; empty if nothing is."""

    def to_record(self) -> Record:
        """Return the grade as a dictionary that can be written as JSON."""
        return asdict(self)

    def __bool__(self) -> bool:
        return self.correct


def grade(puzzle: Puzzle, reply: Any) -> Grade:
    """Find the final answer in a reply, and judge it by the rules. Any solution is right.

    No reply makes it raise an error, and nothing in a reply is run.

    Args:
        puzzle: The puzzle that was asked.
        reply: Text of any length. The answer may be cells such as `r1c3`, pairs, a column for each
            row, a grid, nested lists or a Markdown table.

    >>> import starbattle as sb
    >>> puzzle = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
    >>> sb.grade(puzzle, "Region B is small, so I start there. Answer: [2, 4, 1, 3]").correct
    True
    >>> sb.grade(puzzle, "Answer: r1c2, r2c4, r3c1").reason
    'The answer has 3 stars, and a solution has 4.'
    """
    units, text = units_of(a_puzzle(puzzle)), _text(reply)
    if OPENING in text:
        echoed = set(prompt(puzzle).splitlines())
        text = "\n".join(line for line in text.splitlines() if line.rstrip() not in echoed)
    final = final_answer(text, Outline.of(puzzle))
    if not final or not final.mention.stars:
        return Grade(False, 0.0, (), _NO_ANSWER)
    if final.has_rival:
        return Grade(False, 0.0, (), "The reply gives several answers.")
    stars = tuple(sorted(final.mention.stars.intersection(units.geometry.cells)))
    if outside := sorted(final.mention.stars.difference(stars)):
        verb = agree(outside, "is", "are")
        return Grade(
            False, 0.0, stars, f"The answer has {cells_named(outside)}, which {verb} off the board."
        )
    if units.are_met_by(stars):
        return Grade(True, 1.0, stars, "")
    return Grade(False, _score(units, stars), stars, " ".join(_faults(units, stars)))


def _text(reply: Any) -> str:
    """A reply may be missing from a table, or be a list of cells and no text."""
    with suppress(Exception):
        if isinstance(reply, bytes):
            return reply.decode(errors="replace")
        return str(reply.tolist() if hasattr(reply, "tolist") else reply)
    return ""


def _score(units: Units, stars: Solution) -> float:
    if len(stars) > (units.total or len(stars)):
        return 0.0
    overfull = [unit for unit, surplus in units.surpluses(stars) if surplus > 0]
    is_barred = units.inside(overfull) | (units.layouts[0] == BLOCKED)
    sound = [star for star in set(stars).difference(units.touching(stars)) if not is_barred[star]]
    return _MOST_IF_WRONG * len(sound) / (units.total or len(stars))


def _faults(units: Units, stars: Solution) -> Iterator[str]:
    is_miscounted = units.total not in (None, len(stars))
    if is_miscounted:
        yield f"The answer has {counted(len(stars), 'star')}, and a solution has {units.total}."
    if is_miscounted and len(stars) > (units.total or 0) + 1:
        return
    if blocked := [star for star in stars if units.layouts[0][star] == BLOCKED]:
        yield f"No star may stand in a blocked cell: {cells_named(blocked)}."
    touching, surpluses = units.touching(stars), list(units.surpluses(stars))
    overfull = tuple(unit for unit, surplus in surpluses if surplus > 0)
    is_only_the_rule = not (surpluses or touching or blocked)
    yield from conflicts_named(Conflicts(touching, overfull, is_only_the_rule), units)
    if not is_miscounted and (short := [unit for unit, surplus in surpluses if surplus < 0]):
        yield miscounted(short, "few")
