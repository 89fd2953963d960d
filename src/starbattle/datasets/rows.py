"""Making a data set: distinct puzzles, proved unique, and split so that no answer leaks."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from numbers import Real
from typing import NamedTuple

import pandas as pd

from starbattle.batch.mapping import mapped
from starbattle.datasets.prompts import answer_line, prompt
from starbattle.errors import InputError, NotUniqueError, StarBattleError
from starbattle.explaining.explanation import explain
from starbattle.explaining.rating import rate
from starbattle.generation.options import Seed, a_seed, flag
from starbattle.puzzle import Puzzle, a_puzzle, with_solution
from starbattle.solvers.solve import solve
from starbattle.support.arguments import brief
from starbattle.support.limits import Deadline
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import Record, Verdict, counted, listed, side_named

COLUMNS = "id", "split", "question", "answer", "size", "stars", "level", "effort", "record"
_FLAWS = {Verdict.MULTIPLE: "with several solutions", Verdict.UNSOLVABLE: "with no solution"}
_REPEAT = "that repeated another"

_log = logging.getLogger("starbattle")


class _Item(NamedTuple):
    row: Record
    kind: tuple[int, ...]
    """The sides of the board, and the stars in its answer. Turning it changes none of these."""
    answer: str
    """The solution's fingerprint."""


def dataset(
    puzzles: Iterable[Puzzle],
    test: float = 0.2,
    seed: Seed = 1,
    traces: bool = False,
    *,
    jobs: int = 1,
    time_limit: float | None = None,
) -> pd.DataFrame:
    """Make a data set of questions and answers, split into `train` and `test`.

    CP-SAT proves each puzzle unique. Any that is not, or that is a turned, mirrored or relabelled
    copy of an earlier one, is left out with a message. Puzzles with the same answer, even turned or
    mirrored, go to the same side.

    Args:
        puzzles: The puzzles, which keep their order.
        test: The share of each size to keep for testing. It is met as nearly as the answers allow.
        seed: A number or any text, which decides the split.
        traces: Add a `trace` column, with the steps of `explain` and then the answer.
        jobs: How many cores to use.
        time_limit: Seconds for each puzzle, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> rows = sb.dataset(sb.generate_many("medium", count=10, seed=1))
    >>> rows.split.value_counts().to_dict()
    {'train': 8, 'test': 2}
    """
    rows = rows_of(puzzles, test, seed, traces, jobs, time_limit)
    return pd.DataFrame(rows, columns=[*COLUMNS, "trace"] if traces else COLUMNS)


def rows_of(
    puzzles: Iterable[Puzzle],
    test: float,
    seed: Seed,
    traces: bool,
    jobs: int,
    time_limit: float | None,
) -> list[Record]:
    if isinstance(test, bool) or not (isinstance(test, Real) and 0 <= test <= 1):
        raise InputError(f"test is a share from 0 to 1, such as 0.2, not {brief(test)}")
    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        raise InputError(f"puzzles must be a list, such as load_all gives, not {brief(puzzles)}")
    seed, work = a_seed(seed), partial(_item, flag("traces", traces), time_limit)
    Deadline(time_limit)
    items, left_out = list[_Item](), Counter[str]()
    with (
        meter("making rows", None, is_watched()) as shown,
        closing(mapped(work, _distinct(puzzles, left_out), jobs)) as results,
    ):
        for result in results:
            if isinstance(result, StarBattleError):
                raise result
            if isinstance(result, _Item):
                items.append(result)
            else:
                left_out[_FLAWS[result]] += 1
            shown.done += 1
    if left_out:
        losses = listed(f"{counted(number, 'puzzle')} {why}" for why, number in left_out.items())
        if not items:
            raise NotUniqueError(f"no puzzle is left for a data set, after leaving out {losses}")
        _log.warning("Left out %s.", losses)
    tested = _tested(items, test, seed)
    rows = [it.row | {"split": "test" if it.answer in tested else "train"} for it in items]
    if any(isinstance(row["size"], tuple) for row in rows):  # A column of a file has one type.
        return [row | {"size": side_named(row["size"])} for row in rows]
    return rows


def _distinct(puzzles: Iterable[Puzzle], left_out: Counter[str]) -> Iterator[tuple[str, Puzzle]]:
    seen = set[str]()
    for puzzle in map(a_puzzle, puzzles):
        if (fingerprint := puzzle.fingerprint) in seen:
            left_out[_REPEAT] += 1
        else:
            seen.add(fingerprint)
            yield fingerprint, puzzle


def _item(traces: bool, time_limit: float | None, named: tuple[str, Puzzle]) -> _Item | Verdict:
    (fingerprint, puzzle), deadline = named, Deadline(time_limit)
    with deadline.imposed():
        result = solve(puzzle)
        deadline.check()
        if result.verdict != Verdict.UNIQUE:
            return result.verdict
        (solution,) = result.solutions
        puzzle, answer = with_solution(puzzle, solution), answer_line(solution)
        rating = rate(puzzle)
        trace = {"trace": f"{explain(puzzle)}\nAnswer: {answer}"} if traces else {}
    about = puzzle.size, puzzle.stars, rating.level, rating.effort
    values = fingerprint, "", prompt(puzzle), answer, *about, puzzle.to("json", keep_fields=True)
    row, kind = (
        dict(zip(COLUMNS, values, strict=True)),
        (*sorted(puzzle.regions.shape), len(solution)),
    )
    return _Item(row | trace, kind, str(puzzle.solution_fingerprint))


def _tested(items: list[_Item], test: float, seed: Seed) -> set[str]:
    """Choose the answers whose puzzles are for testing. The order of the puzzles plays no part.

    In an order that the seed decides, an answer is taken if that brings its kind of board nearer to
    the share. What is lacking of one kind, the next makes up.
    """
    kinds = defaultdict[tuple[int, ...], Counter[str]](Counter)
    for item in items:
        kinds[item.kind][item.answer] += 1

    def draw(answer: str) -> bytes:
        return hashlib.sha256(f"{seed!a} {answer}".encode()).digest()

    tested, lacking = set[str](), 0.0
    for _, uses in sorted(kinds.items()):
        lacking += test * uses.total()
        for answer in sorted(uses, key=draw):
            if uses[answer] <= 2 * lacking:
                tested.add(answer)
                lacking -= uses[answer]
    answers = {answer: count for uses in kinds.values() for answer, count in uses.items()}
    if 0 < test < 1 and len(answers) == 1:
        _log.warning("The puzzles all have one answer, so they cannot be split.")
    elif 0 < test < 1 and answers and len(tested) in (0, len(answers)):
        tested ^= {min(answers, key=lambda answer: (answers[answer], draw(answer)))}
    return tested
