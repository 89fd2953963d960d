"""The techniques of levels 1 to 3: one compiled rule, applied once."""

from dataclasses import replace

from starbattle.deduction.engine import apply, findings
from starbattle.deduction.phrases import units_named
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Finding, Propagator
from starbattle.deduction.propagators import QUICK, full_unit, propagator_set, propagators_in
from starbattle.logic.path import NO_COST, Cost, Offer, Path, Technique
from starbattle.logic.step import CONTRADICTION, Step

_EFFORTS = {1: 1, 2: 4, 3: 12}


class Direct(Technique):
    def __init__(self, propagator: Propagator) -> None:
        self.propagator, self.name, self.level = propagator, propagator.name, propagator.level
        self.quick_propagators = propagator_set(propagator.name) & QUICK
        self.most_effort = 0 if propagator is full_unit.PROPAGATOR else _EFFORTS[propagator.level]

    def advance(self, path: Path) -> int | None:
        return self.most_effort if apply(path.position, self.propagator) else None

    def offer(self, path: Path, under: Cost) -> Offer | None:
        found = findings(path.position, self.propagator) if under > NO_COST else []
        if not found:
            return None
        if (
            self.propagator is full_unit.PROPAGATOR
        ):  # They are cleared together, and before all else.
            lines, regions, empty = (
                sum((getattr(each, part) for each in found), ())
                for part in ("lines", "regions", "empty")
            )
            every = replace(found[0], lines=lines, regions=regions, empty=empty)
            return Offer(NO_COST, lambda: worded(path.position, every))
        easiest = min(found, key=_cost)
        return Offer(_cost(easiest), lambda: worded(path.position, easiest))


def direct(propagators: int) -> list[Direct]:
    """The techniques of a set of rules."""
    return [Direct(propagator) for propagator in propagators_in(propagators)]


def worded(position: Position, finding: Finding) -> Step:
    """A step for those of a finding's cells that its words account for."""
    propagator, argument = finding.propagator, finding.propagator.argue(position, finding)
    finding = argument.finding
    step = Step(
        CONTRADICTION,
        propagator.level,
        argument.text,
        units=tuple(dict.fromkeys(finding.units + argument.covering + argument.others)),
        cells=argument.cells,
        tiles=argument.tiles,
        covering=argument.covering,
    )
    if not finding.cells:
        return step
    names = {"units": finding.units, "lines": finding.lines, "regions": finding.regions}
    pointer = propagator.pointer.format_map(
        {key: units_named(some) for key, some in names.items() if some}
    )
    return replace(
        step, technique=propagator.name, stars=finding.stars, empty=finding.empty, pointer=pointer
    )


def _cost(finding: Finding) -> Cost:
    """Contradictions first; then arguments about few stars and few units, that decide much."""
    units = max(len(finding.lines), len(finding.regions))
    return (
        bool(finding.cells),
        finding.need + units - 2 * bool(finding.stars),
        not finding.stars,
        -len(finding.cells),
    )
