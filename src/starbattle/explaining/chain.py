"""The chain of a what-if: the steps from a supposed star to a contradiction.

Kernels only say which cells are refuted. Here the deductions are played again, and then every link
and every mark that the contradiction does not need is dropped.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from starbattle.errors import SolverError
from starbattle.explaining.direct import Direct, worded
from starbattle.explaining.path import Path, made
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.propagation.engine import confirm, findings
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Finding, Propagator
from starbattle.propagation.propagators import full_unit
from starbattle.propagation.sentences import are_empty, say
from starbattle.vocabulary import Cell

_FULL_UNIT = full_unit.PROPAGATOR.name


def what_if(position: Position, chain: Sequence[Step], name: str, level: int) -> Step:
    """Tell a chain as one step."""
    assumption, *links = chain = tuple(joined(chain))
    (cell,), end = assumption.stars, links[-1]
    lines = [assumption.text, *(f"{number}. {link.text}" for number, link in enumerate(links, 1))]
    return Step(
        name,
        level,
        "\n".join([*lines, say("refuted", empty=are_empty([cell]))]),
        empty=(cell,),
        units=tuple(dict.fromkeys(unit for step in chain for unit in step.units)),
        cells=end.cells,
        chain=chain,
        tiles=tuple(dict.fromkeys(tile for step in chain for tile in step.tiles)),
        pointer=say("try", home=[position.units.home_of(cell)], units=end.units),
    )


def joined(chain: Sequence[Step]) -> Iterator[Step]:
    """Join each link that places stars with those after it that clear the units which it fills."""
    at = 0
    while at < len(chain):
        link, later = chain[at], chain[at + 1 :] if chain[at].stars else ()
        full = list(takewhile(lambda step: step.technique == _FULL_UNIT, later))
        at += 1 + len(full)
        if full:
            units = tuple(dict.fromkeys(unit for step in full for unit in step.units))
            empty = tuple(cell for step in full for cell in step.empty)
            link = replace(
                link,
                text=f"{link.text} {say('fills', units=units)}",
                empty=tuple(sorted(link.empty + empty)),
                units=tuple(dict.fromkeys(link.units + units)),
            )
        yield link


class Chain:
    """Tells the chain that the techniques give when they are applied round by round."""

    def __init__(self, path: Path, by: Sequence[Direct]) -> None:
        self._position, self._deadline = path.position, path.deadline
        self._levels = {each.propagator: each.level for each in by}
        self._propagators = list(self._levels)

    def against(self, cell: Cell) -> list[Step]:
        """The steps from a star in this cell to a contradiction. The position is left as it was."""
        position, before = self._position, self._position.facts
        steps = [self._suppose(cell)]
        # One pass is enough, unless two findings disagree about a cell and trimming loses one.
        for _ in range(position.open_cells + 1):
            start = position.facts
            links, last = self._play()
            steps += self._told(self._trimmed(start, links, partial(self._is_refuted, last)))
            if steps[-1].technique == CONTRADICTION:
                position.rewind(before)
                return steps
        raise SolverError("a what-if lost its contradiction when it was trimmed")

    def _suppose(self, cell: Cell) -> Step:
        text = say("suppose", cells=[cell])
        return replace(made(self._position, Step("assumption", 0, "", (cell,))), text=text)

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

    def _is_refuted(self, last: Propagator) -> bool:
        """Whether a propagator of no higher level than this one finds a contradiction."""
        enders = (each for each, level in self._levels.items() if level <= self._levels[last])
        return not all(confirm(self._position, each, (), ()) for each in enders)

    def _trimmed(self, start: int, links: list[Finding], ends: Callable[[], bool]) -> list[Finding]:
        """Keep the links, and then the marks, that it takes for the chain to end.

        The position goes back to its first `start` facts.
        """
        links = self._needed(start, links, ends)
        single = [link.only({cell}) for link in links for cell in link.cells]
        needed = {link.cells[0] for link in self._needed(start, single, ends)}
        self._position.rewind(start)
        return [link.only(needed) for link in links]

    def _needed(self, start: int, links: list[Finding], ends: Callable[[], bool]) -> list[Finding]:
        """From the last link back, drop each one without which the chain still ends."""
        self._position.rewind(start)
        starts = []
        for link in links:
            starts.append(self._position.facts)
            self._mark(link)
        kept: list[Finding] = []
        for link, facts in zip(links[::-1], starts[::-1], strict=True):
            self._deadline.check()
            self._position.rewind(facts)
            are_sound = (confirm(self._position, it.propagator, it.stars, it.empty) for it in kept)
            if all(are_sound) and not ends():
                kept.insert(0, link)
        return kept

    def _told(self, links: list[Finding]) -> list[Step]:
        """Argue each link afresh, because it now stands on fewer marks than when it was found."""
        steps = []
        for link in links:
            for _ in link.cells:
                found = self._easiest(set(link.cells), link.propagator)
                if found is None:
                    break
                steps += self._linked(found)
                if not found.cells:
                    return steps
        end = self._easiest(set(), self._propagators[-1])
        return [*steps, self._worded(end)] if end else steps

    def _linked(self, part: Finding) -> list[Step]:
        """Argue for a part of a link, and make its marks."""
        step = self._worded(part)
        return [replace(made(self._position, step), text=step.text)]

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
