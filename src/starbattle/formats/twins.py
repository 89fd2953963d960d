"""Boards that stand side by side in a record, under names that say that they are twins."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from starbattle.errors import InputError
from starbattle.formats.transcript import Transcript
from starbattle.vocabulary import BLOCKED

TWIN = re.compile(
    r"twin.*|second.*|right|(board|regions?|grid|layout)[ _-]?([2-8]|b)", re.IGNORECASE
)


_NUMBERED = re.compile(r"board_[1-8]", re.IGNORECASE)


def check_none_is_lost(names: Sequence[str], values: Sequence[object], boards: Set[int]) -> None:
    """Refuse a record whose numbered boards are not all there, unless the last are left empty."""
    numbered = sorted((name, at) for at, name in enumerate(names) if _NUMBERED.fullmatch(name))
    if boards.isdisjoint(at for _, at in numbered):
        return
    for name, at in numbered:
        is_spare = not values[at] and name != numbered[0][0]
        if at not in boards and not is_spare:
            raise InputError(f"{name} should be one of the puzzle's twin boards, but is no board")


def twinned(first: Transcript, others: Sequence[Transcript], names: Sequence[str]) -> Transcript:
    """Make one puzzle of several boards. A cell that is blocked on any of them takes no star."""
    rules = first.rules.replace(twins=[*first.rules.twins, *(it.named_rows for it in others)])
    labels = np.array(first.named_rows, object)
    for twin in map(np.array, rules.twins[len(first.rules.twins) :]):
        if twin.shape == labels.shape:
            labels[twin == BLOCKED] = BLOCKED
    stars = next(filter(None, (board.stars for board in (first, *others))), None)
    puzzle = replace(first, labels=labels.tolist(), stars=stars, rules=rules, spelling=None)
    if not all(name.lower().startswith(("twin", "board_")) for name in names):
        puzzle.add_remark(f"{', '.join(names)} is read as a twin, which the same stars must solve")
    return puzzle
