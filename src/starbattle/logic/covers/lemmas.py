"""Showing once a count that several covers of an explanation share, and citing it afterwards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from starbattle.logic.covers.cover import Cover
from starbattle.logic.covers.words import count_of
from starbattle.logic.path import Path
from starbattle.logic.step import Step


def with_lemmas(steps: Sequence[Step], path: Path) -> Iterator[Step]:
    """Turn each count that several steps share into a lemma, which the later steps cite.

    A step's cover is found in the path's memory, under the words with which the step begins.
    """
    known: dict[str, Cover] = path.memory.get(Cover, {})
    covers = [next((known[t] for t in known if step.text.startswith(t)), None) for step in steps]
    counts = [c and c.covering and (*c.needing.items(), None, *c.covering.items()) for c in covers]
    uses, numbers = Counter(filter(None, counts)), dict[object, int]()
    for step, cover, count in zip(steps, covers, counts, strict=True):
        if not (cover and count and uses[count] > 1):
            yield step
            continue
        rest = step.text.removeprefix(count_of(cover) + " ")
        if count in numbers:
            yield replace(step, text=f"{count_of(cover, numbers[count])} {rest}")
        else:
            numbers[count] = len(numbers) + 1
            text = f"Lemma {len(numbers)}. {count_of(cover)}"
            lemma = Step("count", step.level, text, units=step.units, covering=step.covering)
            yield replace(step, text=f"{text}\n{rest}", lemmas=(lemma,))
