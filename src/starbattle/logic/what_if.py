"""Steps of level 4: suppose a star, and follow the rules to a contradiction.

The kernel only says which cells are refuted. Here the rounds are played again, and then every
link that the contradiction does not need is dropped.
"""

from starbattle.deduction.engine import confirm, findings, refuted
from starbattle.deduction.phrases import units_named
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Finding, Propagator
from starbattle.deduction.propagators import QUICK, propagators_in
from starbattle.errors import SolverError
from starbattle.logic.covers.relaxation import TILE_WEIGHT
from starbattle.logic.direct import worded
from starbattle.logic.path import READABLE, Cost, Offer, Path, Technique, made
from starbattle.logic.step import CONTRADICTION, Step
from starbattle.rules import home_of
from starbattle.vocabulary import Cell, cell_name

_SUPPOSING, _LINK = 4, 3
"""What a what-if weighs besides its units and tiles: marks that must be held in the head."""
_CANDIDATES = 4
"""How many equally quick what-ifs are worked out, to show the shortest."""


class WhatIf(Technique):
    name, level = "what-if", 4

    def __init__(self, propagators: int, rounds: int) -> None:
        self._propagators, self._rounds = propagators, rounds
        self.most_effort = self.effort(rounds)

    def _soonest(self, path: Path) -> tuple[tuple[Cell, ...], int, int]:
        """The cells with the easiest what-ifs, the rounds that these take, and their rules.

        Chains that need only quick rules count as easier than any other.
        """
        for propagators in sorted({self._propagators & QUICK, self._propagators}):
            cells, rounds = refuted(path.position, propagators, self._rounds, path.check)
            if cells:
                break
        return cells, rounds, propagators

    def advance(self, path: Path) -> int | None:
        cells, rounds, _ = self._soonest(path)
        path.position.mark(empty=cells)
        return self.effort(rounds) if cells else None

    def effort(self, rounds: int) -> int:
        return 50 * (1 + rounds)

    def offer(self, path: Path, under: Cost) -> Offer | None:
        if under[0] <= _SUPPOSING + _LINK:
            return None
        cells, _, propagators = self._soonest(path)
        chains = [_Chain(path, propagators).against(cell) for cell in cells[:_CANDIDATES]]
        chain = min(chains, key=_weight, default=None)
        if chain is None or _weight(chain) > READABLE:
            return None
        cost = path.cost(_weight(chain), (), chain[0].stars)
        return Offer(cost, lambda: self._worded(path.position, chain))

    def _worded(self, position: Position, chain: list[Step]) -> Step:
        supposed, *links = chain
        (cell,), end = supposed.stars, links[-1]
        lines = [supposed.text, *(f"{number}. {link.text}" for number, link in enumerate(links, 1))]
        home = home_of(position.regions, cell)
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
    """It may be easier to read than a search, but is no easier to find."""

    name, level = "long what-if", 5

    def advance(self, path: Path) -> None:
        return None


def _weight(chain: list[Step]) -> float:
    links = (_LINK + len(link.units) + TILE_WEIGHT * len(link.tiles) for link in chain[1:])
    return _SUPPOSING + sum(links)


class _Chain:
    def __init__(self, path: Path, propagators: int) -> None:
        self._position, self._deadline = path.position, path.deadline
        self._propagators = propagators_in(propagators)

    def against(self, cell: Cell) -> list[Step]:
        """The steps from a star in this cell to a contradiction. The position is left as it was."""
        position, before = self._position, self._position.facts
        position.mark([cell])
        text = f"Suppose that {cell_name(cell)} is a star, and so the cells around it are empty."
        steps = [Step("assumption", 0, text, (cell,), position.decided(False, before))]
        # One pass is enough, unless two rules disagree about a cell and trimming loses one of them.
        for _ in range(position.open_cells + 1):
            start = position.facts
            links, last_propagator = self._play()
            links = self._needed(start, links, last_propagator)
            single = [link.only({cell}) for link in links for cell in link.cells]
            needed = {link.cells[0] for link in self._needed(start, single, last_propagator)}
            position.rewind(start)
            steps += self._told([link.only(needed) for link in links])
            if steps[-1].technique == CONTRADICTION:
                position.rewind(before)
                return steps
        raise SolverError("a what-if lost its contradiction when it was trimmed")

    def _play(self) -> tuple[list[Finding], Propagator]:
        """Every finding, round by round, and the rule that ends them with a contradiction."""
        links: list[Finding] = []
        for _ in range(self._position.open_cells + 1):
            self._deadline.check()
            found = [
                link
                for propagator in self._propagators
                for link in findings(self._position, propagator)
            ]
            for link in found:
                if not link.cells:
                    return links, link.propagator
            links += [link for link in map(self._mark, found) if link.cells]
        raise SolverError("a what-if did not end in its contradiction")

    def _mark(self, link: Finding) -> Finding:
        """Make those of a link's marks whose cells are still open, and return that part of it."""
        decide = self._position.decide
        return link.only({cell for cell in link.cells if decide(cell, cell in link.stars)})

    def _needed(
        self, start: int, links: list[Finding], last_propagator: Propagator
    ) -> list[Finding]:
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
            if not self._contradicts(kept, last_propagator):
                kept.insert(0, link)
        return kept

    def _contradicts(self, links: list[Finding], last_propagator: Propagator) -> bool:
        for link in links:
            if not confirm(self._position, link.propagator, link.stars, link.empty):
                return True
        enders = (
            propagator
            for propagator in self._propagators
            if propagator.level <= last_propagator.level
        )
        return not all(confirm(self._position, propagator, (), ()) for propagator in enders)

    def _told(self, links: list[Finding]) -> list[Step]:
        """Argue each link afresh, because it now stands on fewer marks than when it was found."""
        steps = []
        for link in links:
            for _ in link.cells:
                found = self._easiest(set(link.cells), link.propagator)
                if found is None:
                    break
                steps.append(made(self._position, worded(self._position, found)))
                if not found.cells:
                    return steps
        end = self._easiest(set(), self._propagators[-1])
        return [*steps, worded(self._position, end)] if end else steps

    def _easiest(self, cells: set[Cell], hardest: Propagator) -> Finding | None:
        """The easiest contradiction, or argument for some of these cells."""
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
