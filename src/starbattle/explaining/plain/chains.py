"""Telling a chain in as few and as small links as it can be told."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from starbattle.explaining.chain import Chain, joined
from starbattle.explaining.covers.cover import Cover
from starbattle.explaining.path import made
from starbattle.explaining.plain.counts import Count, tiled, told
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.propagation.chains import Outline
from starbattle.propagation.engine import findings
from starbattle.propagation.propagator import Finding, Propagator
from starbattle.propagation.propagators import full_unit
from starbattle.propagation.sentences import are_stars, say
from starbattle.vocabulary import Cell, cells_of

_FULL_UNIT = full_unit.PROPAGATOR


class ShortChain(Chain):
    """One supposed star, and the links that have been played from it."""

    _assumption: Step
    _start: int
    _links: list[Finding]

    @contextmanager
    def supposing(self, cell: Cell) -> Iterator[None]:
        """Put a star in a cell for a while, and clear the units that it fills."""
        before, self._assumption = self._position.facts, self._suppose(cell)
        self._start, self._links = self._position.facts, []
        try:
            self._clear()
            yield
        finally:
            self._position.rewind(before)

    def play_round(self) -> None:
        """Play all that the techniques find now, unless that is a contradiction."""
        found = [link for each in self._propagators for link in findings(self._position, each)]
        if all(link.cells for link in found):
            self._follow(link.only(set(it)) for link in found for it in (link.stars, link.empty))

    def outlined(self, outline: Outline) -> list[Step]:
        """The steps of a chain that the search has found; none if trimming loses its end."""
        with self.supposing(outline.star):
            self._follow(outline.links)
            ends = partial(self._is_refuted, outline.end)
            return self._ended(self._told(self._trimmed(self._start, self._links, ends)))

    def short_of_room(self, count: Count, may_cross: bool) -> list[Step]:
        """The steps to a cover with too little room; none if this count gives no such cover.

        The links that have been played are then played again.
        """
        position, steps = self._position, []

        def short() -> Cover | None:
            """A unit that has its stars gives no room, and needs none."""
            sides = (tuple(unit for unit in side if position.need(unit) > 0) for side in count)
            return tiled(position, Count(*sides), -1, may_cross)

        if short():
            steps = self._told(self._trimmed(self._start, self._links, lambda: bool(short())))
            if not self._ended(steps) and (cover := short()):
                steps.append(told(position, cover))
            position.rewind(self._start)
            for link in self._links:
                self._mark(link)
        return self._ended(steps)

    def _ended(self, steps: list[Step]) -> list[Step]:
        is_ended = steps and steps[-1].technique == CONTRADICTION
        return list(joined([self._assumption, *steps])) if is_ended else []

    def _follow(self, links: Iterable[Finding]) -> None:
        for link in map(self._mark, links):
            if link.cells:
                self._links.append(link)
            if link.stars:
                self._clear()

    def _clear(self) -> None:
        self._follow(findings(self._position, _FULL_UNIT))

    def _told(self, links: list[Finding]) -> list[Step]:
        return [*self._cleared(), *super()._told(links)]

    def _linked(self, part: Finding) -> list[Step]:
        """Make every mark that the argument plainly gives, and clear every unit that it fills.

        A reader who follows with a pencil would make those marks, and must find the same counts.
        """
        position, step = self._position, self._worded(part)
        if marks := {*step.stars, *step.empty}:
            found = next(it for it in findings(position, part.propagator) if marks <= {*it.cells})
            whole = self._worded(found if step.stars else found.only({*found.empty}))
            step = whole if marks < {*whole.stars, *whole.empty} else step
        step = replace(made(position, step), text=step.text)
        for _ in step.tiles if len(step.tiles) == part.need else ():  # Each must hold a star.
            step = self._with_lone_cells(step)
        return [step, *(self._cleared() if step.stars else ())]

    def _with_lone_cells(self, step: Step) -> Step:
        """Add a star in each of a step's tiles that has just one open cell."""
        is_open = self._position.open_grid()
        lone = [tile for tile in step.tiles if sum(map(is_open.item, tile)) == 1]
        if not lone:
            return step
        cells = sorted(cell for tile in lone for cell in tile)
        stars, lost = ([it for it in cells if is_open[it] == kind] for kind in (True, False))
        sentence = "tile is left" if lost else "tile is single"
        text = say(sentence, cells=stars, lost=lost, stars=are_stars(stars))
        more = made(self._position, Step(step.technique, step.level, "", tuple(stars)))
        return replace(
            step,
            text=f"{step.text} {text}",
            stars=tuple(sorted(step.stars + more.stars)),
            empty=tuple(sorted(step.empty + more.empty)),
        )

    def _cleared(self) -> list[Step]:
        """Clear all the full units, and return a step for each."""
        position = self._position
        full = [unit for unit in position.open_units() if not position.need(unit)]
        steps = [
            Step(_FULL_UNIT.name, 1, "", empty=cells_of(position.open_in([unit])), units=(unit,))
            for unit in full
        ]
        return [made(position, step) for step in steps]

    def _easiest(self, cells: set[Cell], hardest: Propagator) -> Finding | None:
        """Prefer the argument for the most of the cells, and then that of the fewest units."""
        parts = []
        for propagator in self._propagators[: self._propagators.index(hardest) + 1]:
            found = findings(self._position, propagator)
            if found and not found[0].cells:
                return found[0]
            parts += [finding.only(cells) for finding in found if cells & {*finding.cells}]
        return min(parts, key=lambda part: (-len(part.cells), len(part.units)), default=None)
