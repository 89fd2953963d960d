"""Boards that stand side by side in a record, under names that say that they are twins."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from starbattle.formats.transcript import Transcript
from starbattle.regions import in_order_of_appearance, rectangle
from starbattle.vocabulary import BLOCKED

TWIN = re.compile(
    r"twin.*|second.*|right|(board|regions?|grid|layout)[ _-]?([2-8]|b)", re.IGNORECASE
)


def twinned(first: Transcript, others: Sequence[Transcript], names: Sequence[str]) -> Transcript:
    """Make one puzzle of several boards. A cell that is blocked on any of them takes no star."""
    rules = first.rules.replace(twins=[*first.rules.twins, *(other.labels for other in others)])
    labels = in_order_of_appearance(rectangle(first.labels))
    for twin in map(np.array, rules.twins[len(first.rules.twins) :]):
        if twin.shape == labels.shape:
            labels[twin == BLOCKED] = BLOCKED
    stars = next(filter(None, (board.stars for board in (first, *others))), None)
    puzzle = replace(first, labels=labels.tolist(), stars=stars, rules=rules, spelling=None)
    if not all(name.lower().startswith(("twin", "board_")) for name in names):
        puzzle.add_remark(f"{', '.join(names)} is read as a twin, which the same stars must solve")
    return puzzle
