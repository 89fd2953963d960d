"""Choosing the step that a person is shown. Hints and explanations take their steps from here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from starbattle.errors import BudgetError
from starbattle.explaining.path import Finder, Path, StepOrder, made
from starbattle.explaining.plain import is_plain
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.propagation.sentences import say
from starbattle.vocabulary import Cell

Groups = Sequence[Sequence[Finder]]
"""A step comes from the first group that has one."""


@dataclass(frozen=True)
class Tutor:
    """Everything, besides a path's techniques, that decides which steps explain a puzzle."""

    order: StepOrder
    by_stars: Mapping[int, Groups]
    """For boards with at least that number of stars: the finders that are tried after
    level 3, and before the path's own harder techniques."""

    def step(self, path: Path) -> Step | None:
        """Take the easiest step."""
        position, levels = path.position, path.techniques.by_level
        step = path.cheapest((it for it in levels if it[0].level <= 3), self.order)
        if step is None and position.open_cells and path.techniques.level > 3:
            groups = self.by_stars[max(least for least in self.by_stars if least <= position.stars)]
            found = path.cheapest(groups, self.order)
            step = _levelled(path, found) if found else None
            step = step or path.cheapest((it for it in levels if it[0].level > 3), self.order)
        if step and not is_plain(step, position.stars):
            text, pointer = (say("hard", text=it) for it in (step.text, step.pointer))
            step = replace(step, plain=False, text=text, pointer=pointer)
        return step and made(position, step)

    def steps(self, path: Path) -> Iterator[Step]:
        """Take every step. One that places stars also clears the units that they fill."""
        clearing = Path(path.position, path.techniques.only("full unit"), path.deadline)
        while step := self.step(path):
            after = clearing.step(self.order) if step.stars else None
            if after and after.technique != CONTRADICTION:
                empty = tuple(sorted(step.empty + after.empty))
                step, after = replace(step, text=f"{step.text} {after.text}", empty=empty), None
            yield from filter(None, [step, after])
            if (after or step).technique == CONTRADICTION:
                return


def _levelled(path: Path, step: Step) -> Step:
    """Give a step level 5 if a rating's level 4 would never come to its marks, by any way.

    So the hardest step of an explanation has the puzzle's level.
    """
    wanted = {*step.stars, *step.empty}
    known: set[Cell] = path.memory.setdefault(_levelled, set())
    position, facts = path.position, path.position.facts
    if not wanted <= known:
        rating = path.with_techniques(path.techniques.up_to(4))
        with suppress(BudgetError):
            for _ in rating.rounds():
                known.update(position.decided(True, facts), position.decided(False, facts))
                if wanted <= known:
                    break
        position.rewind(facts)
    if wanted <= known:
        return step
    return replace(step, level=5, technique="long what-if" if step.chain else step.technique)
