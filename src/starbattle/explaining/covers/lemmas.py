"""Showing once a count that several covers of an explanation share, and citing it afterwards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from starbattle.explaining.covers.cover import Cover
from starbattle.explaining.covers.words import count_of
from starbattle.explaining.path import Path
from starbattle.explaining.step import Step
from starbattle.propagation.sentences import say


def with_lemmas(steps: Sequence[Step], path: Path) -> Iterator[Step]:
    """Turn each count that several weighed covers share into a lemma, which the later ones cite.

    A step's cover is found in the path's memory, under its count and its tiles.
    """
    known: dict[tuple[str, object], Cover] = path.memory.get(Cover, {})
    covers = [
        next((known[it] for it in known if it[0] in step.text and it[1] == step.tiles), None)
        for step in steps
    ]
    counts = [c and c.covering and (*c.needing.items(), None, *c.covering.items()) for c in covers]
    uses, numbers = Counter(filter(None, counts)), dict[object, int]()
    for step, cover, count in zip(steps, covers, counts, strict=True):
        if not (cover and count and uses[count] > 1):
            yield step
        elif count in numbers:
            cited = count_of(cover, numbers[count])
            yield replace(step, text=step.text.replace(count_of(cover), cited))
        else:
            numbers[count] = len(numbers) + 1
            text = say("lemma", number=len(numbers), count=count_of(cover))
            lemma = Step("count", step.level, text, units=step.units, covering=step.covering)
            text = step.text.replace(f"{count_of(cover)} ", f"{text}\n")
            yield replace(step, text=text, lemmas=(lemma,))
