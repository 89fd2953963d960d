"""Steps of level 4: suppose a star, and follow the easier techniques to a contradiction.

The kernel only says which cells are refuted. Here the rounds are played again, and then every
link that the contradiction does not need is dropped.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from starbattle.deduction.engine import confirm, findings
from starbattle.deduction.phrases import units_named
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Finding, Propagator
from starbattle.deduction.propagators import propagator_set
from starbattle.deduction.supposing import refuted
from starbattle.errors import SolverError
from starbattle.logic.direct import Direct, worded
from starbattle.logic.path import ANY_COST, Cost, Offer, Path, StepOrder, Technique, made
from starbattle.logic.step import CONTRADICTION, Step
from starbattle.vocabulary import Cell, cell_name


@dataclass(frozen=True)
class WhatIf(Technique):
    by: tuple[Direct, ...]
    """The techniques that a chain may use."""
    rounds: int
    """The most rounds of them between the assumption and the contradiction."""
    efforts: tuple[int, ...] = ()
    """The effort of a what-if that takes 0 rounds, 1 round, and so on. Only ratings need it."""
    is_thrifty: bool = False
    """Whether it skips work that can hardly matter, and uses threads. It decides the same cells."""

    @property
    def most_effort(self) -> int:
        return max(self.efforts, default=0)

    @cached_property
    def _choices(self) -> dict[int, Sequence[Direct]]:
        """The sets of propagators to try. A chain of quick ones is easier than any other."""
        quick = [each for each in self.by if each.quick_propagator]
        return {propagator_set(*(each.name for each in by)): by for by in (quick, self.by)}

    def _soonest(
        self, path: Path, choices: int = 2
    ) -> tuple[tuple[Cell, ...], int, Sequence[Direct]]:
        """Find the cells with the easiest what-ifs, and the rounds and techniques of those."""
        for propagators in list(self._choices)[:choices]:
            cells, rounds = refuted(
                path.position, propagators, self.rounds, path.check, self.is_thrifty
            )
            if cells:
                break
        return cells, rounds, self._choices[propagators]

    def advance(self, path: Path) -> int | None:
        cells, rounds, _ = self._soonest(path)
        path.position.mark(empty=cells)
        if not cells:
            return None
        return self.efforts[rounds] if self.efforts else 0

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        if under[0] <= order.assumption + order.link:
            return None
        # A chain that needs level 3 takes long to find, and seldom beats a step that is in hand.
        cells, _, by = self._soonest(path, 1 if self.is_thrifty and under < ANY_COST else 2)
        chains = [_Chain(path, by).against(cell) for cell in cells[: order.what_ifs_compared]]
        chain = min(chains, key=lambda chain: _weight(chain, order), default=None)
        if chain is None or (weight := _weight(chain, order)) > order.heaviest:
            return None
        cost = path.cost(order, weight, (), chain[0].stars)
        return Offer(cost, lambda: self._worded(path.position, chain))

    def _worded(self, position: Position, chain: list[Step]) -> Step:
        supposed, *links = chain
        (cell,), end = supposed.stars, links[-1]
        lines = [supposed.text, *(f"{number}. {link.text}" for number, link in enumerate(links, 1))]
        home = position.units.home_of(cell)
        return Step(
            self.name,
            self.level,
            "\n".join([*lines, f"That cannot be, so {cell_name(cell)} is empty."]),
            empty=(cell,),
            units=tuple(dict.fromkeys(unit for step in chain for unit in step.units)),
            cells=end.cells,
            chain=tuple(chain),
            tiles=tuple(dict.fromkeys(tile for step in chain for tile in step.tiles)),
            pointer=f"Try a star in {home}, and see what becomes of {units_named(end.units)}.",
        )


class LongWhatIf(WhatIf):
    """A what-if that ratings pass over. It is easier to read than a search, but not to find."""

    def advance(self, path: Path) -> None:
        return None


def _weight(chain: list[Step], order: StepOrder) -> float:
    links = (order.link + len(link.units) + order.tile * len(link.tiles) for link in chain[1:])
    return order.assumption + sum(links)


class _Chain:
    def __init__(self, path: Path, by: Sequence[Direct]) -> None:
        self._position, self._deadline = path.position, path.deadline
        self._levels = {each.propagator: each.level for each in by}
        self._propagators = list(self._levels)

    def against(self, cell: Cell) -> list[Step]:
        """The steps from a star in this cell to a contradiction. The position is left as it was."""
        position, before = self._position, self._position.facts
        position.mark([cell])
        spacing, text = position.geometry.spacing, f"Suppose that {cell_name(cell)} is a star"
        text += (
            f", and so the cells {spacing.around.format('it')} are empty." if spacing.moves else "."
        )
        steps = [Step("assumption", 0, text, (cell,), position.decided(False, before))]
        # One pass is enough, unless two findings disagree about a cell and trimming loses one.
        for _ in range(position.open_cells + 1):
            start = position.facts
            links, last = self._play()
            links = self._needed(start, links, last)
            single = [link.only({cell}) for link in links for cell in link.cells]
            needed = {link.cells[0] for link in self._needed(start, single, last)}
            position.rewind(start)
            steps += self._told([link.only(needed) for link in links])
            if steps[-1].technique == CONTRADICTION:
                position.rewind(before)
                return steps
        raise SolverError("a what-if lost its contradiction when it was trimmed")

    def _play(self) -> tuple[list[Finding], Propagator]:
        """List the findings round by round, and the propagator that meets the contradiction."""
        links: list[Finding] = []
        for _ in range(self._position.open_cells + 1):
            self._deadline.check()
            found = [link for each in self._propagators for link in findings(self._position, each)]
            for link in found:
                if not link.cells:
                    return links, link.propagator
            links += [link for link in map(self._mark, found) if link.cells]
        raise SolverError("a what-if did not end in its contradiction")

    def _mark(self, link: Finding) -> Finding:
        """Make those of a link's marks whose cells are still open, and return that part of it."""
        decide = self._position.decide
        return link.only({cell for cell in link.cells if decide(cell, cell in link.stars)})

    def _needed(self, start: int, links: list[Finding], last: Propagator) -> list[Finding]:
        """From the last link back, drop each one without which the contradiction still comes."""
        self._position.rewind(start)
        starts = []
        for link in links:
            starts.append(self._position.facts)
            self._mark(link)
        kept: list[Finding] = []
        for link, facts in zip(links[::-1], starts[::-1], strict=True):
            self._deadline.check()
            self._position.rewind(facts)
            if not self._contradicts(kept, last):
                kept.insert(0, link)
        return kept

    def _contradicts(self, links: list[Finding], last: Propagator) -> bool:
        for link in links:
            if not confirm(self._position, link.propagator, link.stars, link.empty):
                return True
        enders = (each for each, level in self._levels.items() if level <= self._levels[last])
        return not all(confirm(self._position, each, (), ()) for each in enders)

    def _told(self, links: list[Finding]) -> list[Step]:
        """Argue each link afresh, because it now stands on fewer marks than when it was found."""
        steps = []
        for link in links:
            for _ in link.cells:
                found = self._easiest(set(link.cells), link.propagator)
                if found is None:
                    break
                steps.append(made(self._position, self._worded(found)))
                if not found.cells:
                    return steps
        end = self._easiest(set(), self._propagators[-1])
        return [*steps, self._worded(end)] if end else steps

    def _worded(self, finding: Finding) -> Step:
        return worded(self._position, finding, self._levels[finding.propagator])

    def _easiest(self, cells: set[Cell], hardest: Propagator) -> Finding | None:
        """Find the easiest contradiction, or the easiest argument for some of these cells."""
        for propagator in self._propagators[: self._propagators.index(hardest) + 1]:
            found = findings(self._position, propagator)
            if found and not found[0].cells:
                return found[0]
            parts = (
                finding.only(cells) for finding in found if not cells.isdisjoint(finding.cells)
            )
            if best := max(parts, key=lambda part: len(part.cells), default=None):
                return best
        return None
