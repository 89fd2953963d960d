"""The techniques of levels 1 to 3: one propagator, applied once."""

from dataclasses import dataclass, replace

from starbattle.explaining.path import NO_COST, Cost, Offer, Path, StepOrder, Technique
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.explaining.wording import lettered
from starbattle.propagation.engine import apply, findings
from starbattle.propagation.phrases import units_named
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Finding, Propagator
from starbattle.propagation.propagators import BY_NAME, QUICK, full_unit, propagator_set


@dataclass(frozen=True)
class Direct(Technique):
    """The propagator of the same name, as a technique."""

    effort: int

    @property
    def most_effort(self) -> int:
        return self.effort

    @property
    def propagator(self) -> Propagator:
        return BY_NAME[self.name]

    @property
    def quick_propagator(self) -> int:
        return propagator_set(self.name) & QUICK if self.level <= 2 else 0

    def advance(self, path: Path) -> int | None:
        return self.effort if apply(path.position, self.propagator) else None

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        found = findings(path.position, self.propagator) if under > NO_COST else []
        if not found:
            return None
        # Full units are all cleared in one step, which comes before any other.
        if self.propagator is full_unit.PROPAGATOR:
            lines, regions, empty = (
                sum((getattr(each, part) for each in found), ())
                for part in ("lines", "regions", "empty")
            )
            every = found[0]._replace(lines=lines, regions=regions, empty=empty)
            return Offer(NO_COST, lambda: worded(path.position, every, self.level))
        easiest = min(found, key=_cost)
        return Offer(_cost(easiest), lambda: worded(path.position, easiest, self.level))


def worded(position: Position, finding: Finding, level: int) -> Step:
    """Turn a finding into a step, which marks only the cells that its words account for."""
    propagator, argument = finding.propagator, finding.propagator.argue(position, finding)
    finding = argument.finding
    step = Step(
        CONTRADICTION,
        level,
        lettered(argument.text, argument.tiles),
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
    """Put contradictions first, and then arguments about few stars and units that decide much."""
    units = max(len(finding.lines), len(finding.regions))
    return (
        bool(finding.cells),
        finding.need + units - (2 if finding.stars else 0),
        not finding.stars,
        -len(finding.cells),
    )
