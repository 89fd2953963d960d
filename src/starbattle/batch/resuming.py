"""Resuming a batch from the file that an earlier run of the same command wrote."""

from dataclasses import replace

from starbattle.batch.journal import OtherJobError
from starbattle.batch.many import Batch, Ramp
from starbattle.errors import InputError
from starbattle.generation.request import GENERATOR, Request, other_version
from starbattle.puzzle import Puzzle
from starbattle.vocabulary import Record

LINE_START = '{"format": '
"""How a record begins, whatever its format."""


def take_record(batch: Batch, seed_was_drawn: bool, record: Record) -> None:
    """Add a stored puzzle to a batch, which takes the stored seed if the user gave none."""
    match record.get("recipe"):
        case {"generator": int(version)} if version != GENERATOR:
            raise OtherJobError(f"is left as it is: it holds a batch {other_version(version)}")
    try:
        stored = Request.from_recipe(record.get("recipe"))
        known = {"rules": record.get("rules"), "solution": record.get("solution", ())}
        puzzle = Puzzle(record.get("regions"), record.get("stars"), **known)
    except InputError:
        raise OtherJobError("holds puzzles that this release did not generate") from None
    if seed_was_drawn and not len(batch):
        batch.request = replace(batch.request, seed=stored.seed)
    if not batch.is_next(stored.index) or stored != batch.request_at(stored.index):
        ramp = "; a ramp is continued only with its own count" if isinstance(batch, Ramp) else ""
        raise OtherJobError(f"holds another job: {stored}, seed {stored.seed!r}{ramp}")
    if batch.repeats_answer(puzzle):
        raise OtherJobError("holds a batch in which answers repeat")
    batch.add(puzzle, stored.index)
