"""Cutting a reason down until it has nothing to spare."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def pared(items: Sequence[T], suffice: Callable[[list[T]], bool], least: int = 1) -> list[T]:
    """Drop items, the first ones first and in ever smaller bunches, while the rest suffice.

    It stops after the bunches of `least` items or fewer.
    """
    kept, bunch = list(items), 2 * len(items)
    while bunch > least:
        bunch = (bunch + 1) // 2
        for dropped in [kept[start : start + bunch] for start in range(0, len(kept), bunch)]:
            if suffice(rest := [item for item in kept if item not in dropped]):
                kept = rest
    return kept
