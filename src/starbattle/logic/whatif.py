"""Steps of level 4: suppose a star, and follow the rules to a contradiction.

The kernel only says which cells are refuted. Here the rounds are played again, and then every
link that the contradiction does not need is dropped.
"""

from starbattle.errors import SolverError
from starbattle.kernels import codes
from starbattle.limits import Deadline
from starbattle.logic.direct import CONTRADICTION, take
from starbattle.logic.findings import Finding, findings
from starbattle.logic.levels import (
    LONG_WHAT_IF,
    TECHNIQUES,
    WHAT_IF,
    soonest_refuted,
    what_if_rounds,
)
from starbattle.logic.phrases import units_named
from starbattle.logic.step import Step
from starbattle.position import Position
from starbattle.vocabulary import Cell, Unit, cell_name

_CANDIDATES = 4
"""How many equally quick what-ifs are worked out, to show the shortest."""


def take_what_if(position: Position, deadline: Deadline, is_long: bool = False) -> Step | None:
    """The easiest what-if in a position where levels 1 to 3 are stuck, if there is one."""
    rounds = position.open_cells if is_long else what_if_rounds(position.board.stars)
    cells, _, rules = soonest_refuted(position, codes.LEVEL_3, rounds, deadline)
    if not cells:
        return None
    chains = [_Chain(position, rules, deadline).against(cell) for cell in cells[:_CANDIDATES]]
    chain = min(chains, key=lambda steps: sum(step.level for step in steps))
    supposed, *links, end = chain
    (cell,) = supposed.stars
    position.mark(empty=[cell])
    lines = [
        supposed.text,
        *(f"{number}. {link.text}" for number, link in enumerate([*links, end], 1)),
    ]
    home = Unit("region", int(position.regions[cell]))
    return Step(
        *((LONG_WHAT_IF, 5) if is_long else (WHAT_IF, 4)),
        text="\n".join([*lines, f"That cannot be, so {cell_name(cell)} is empty."]),
        empty=(cell,),
        units=tuple(dict.fromkeys(unit for step in chain for unit in step.units)),
        cells=end.cells,
        chain=tuple(chain),
        pointer=f"Try a star in {home}, and see what becomes of {units_named(end.units)}.",
    )


class _Chain:
    def __init__(self, position: Position, rules: int, deadline: Deadline) -> None:
        self._position, self._deadline = position, deadline
        self._rules = [rule for rule in TECHNIQUES if rules >> rule & 1]

    def against(self, cell: Cell) -> list[Step]:
        """The steps from a star in this cell to a contradiction. The position is left as it was."""
        position, before = self._position, self._position.facts
        position.mark([cell])
        text = f"Suppose that {cell_name(cell)} is a star, and so the cells around it are empty."
        steps = [Step("assumption", 0, text, (cell,), position.decided(False, before))]
        # One pass is enough, unless two rules disagree about a cell and trimming loses one of them.
        for _ in range(position.open_cells + 1):
            start = position.facts
            links, last_rule = self._play()
            links = self._needed(start, links, last_rule)
            single = [link.only({cell}) for link in links for cell in link.cells]
            needed = {link.cells[0] for link in self._needed(start, single, last_rule)}
            position.rewind(start)
            steps += self._told([link.only(needed) for link in links])
            if steps[-1].technique == CONTRADICTION:
                position.rewind(before)
                return steps
        raise SolverError("a what-if lost its contradiction when it was trimmed")

    def _play(self) -> tuple[list[Finding], int]:
        """Every finding, round by round, and the rule that ends them with a contradiction."""
        links: list[Finding] = []
        for _ in range(self._position.open_cells + 1):
            self._deadline.check()
            found = [link for rule in self._rules for link in findings(self._position, rule)]
            for link in found:
                if not link.cells:
                    return links, link.rule
            links += [link for link in map(self._mark, found) if link.cells]
        raise SolverError("a what-if did not end in its contradiction")

    def _mark(self, link: Finding) -> Finding:
        """Make those of a link's marks whose cells are still open, and return that part of it."""
        decide = self._position.decide
        return link.only({cell for cell in link.cells if decide(cell, cell in link.stars)})

    def _needed(self, start: int, links: list[Finding], last_rule: int) -> list[Finding]:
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
            if not self._contradicts(kept, last_rule):
                kept.insert(0, link)
        return kept

    def _contradicts(self, links: list[Finding], last_rule: int) -> bool:
        for link in links:
            if not self._position.confirm(link.rule, link.stars, link.empty):
                return True
        level = TECHNIQUES[last_rule][1]
        enders = (rule for rule in self._rules if TECHNIQUES[rule][1] <= level)
        return not all(self._position.confirm(rule, (), ()) for rule in enders)

    def _told(self, links: list[Finding]) -> list[Step]:
        """Argue each link afresh, because it now stands on fewer marks than when it was found."""
        steps = []
        for link in links:
            for _ in link.cells:
                found = self._easiest(set(link.cells), link.rule)
                if found is None:
                    break
                steps.append(take(self._position, found))
                if not found.cells:
                    return steps
        end = self._easiest(set(), self._rules[-1])
        return [*steps, take(self._position, end)] if end else steps

    def _easiest(self, cells: set[Cell], hardest: int) -> Finding | None:
        """The easiest contradiction, or argument for some of these cells."""
        for rule in self._rules[: self._rules.index(hardest) + 1]:
            found = findings(self._position, rule)
            if found and not found[0].cells:
                return found[0]
            parts = (
                finding.only(cells) for finding in found if not cells.isdisjoint(finding.cells)
            )
            if best := max(parts, key=lambda part: len(part.cells), default=None):
                return best
        return None
