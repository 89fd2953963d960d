"""Resuming a batch from the file that an earlier run of the same command wrote."""

from dataclasses import replace

from starbattle.batch.journal import Journal, OtherJobError
from starbattle.batch.many import Batch
from starbattle.errors import InputError
from starbattle.generation.request import Request
from starbattle.puzzle import Puzzle

LINE_START = '{"format": '
"""How a record begins, whatever its format."""


def resume(batch: Batch, journal: Journal, seed_was_drawn: bool) -> None:
    """Give a new batch the puzzles that the journal holds.

    The batch keeps the stored generator version, and the stored seed too if the user gave none.
    """
    request = batch.request
    for record in journal.records():
        try:
            stored = Request.from_recipe(record.get("recipe"))
            known = {"rules": record.get("rules"), "solution": record.get("solution", ())}
            puzzle = Puzzle(record.get("regions"), record.get("stars"), **known)
        except InputError:
            raise OtherJobError("holds puzzles that this release did not generate") from None
        if not len(batch):
            seed = stored.seed if seed_was_drawn else request.seed
            batch.request = replace(request, seed=seed)
        if not batch.is_next(stored.index) or stored != batch.request_at(stored.index):
            raise OtherJobError(f"holds another job: {stored}, seed {stored.seed!r}")
        if batch.repeats_answer(puzzle):
            raise OtherJobError("holds a batch in which answers repeat")
        batch.add(puzzle, stored.index)
