"""The techniques of levels 1 to 3: one compiled rule, applied once."""

from dataclasses import replace

from starbattle.deduction.engine import apply, findings
from starbattle.deduction.phrases import units_named
from starbattle.deduction.position import Position
from starbattle.deduction.rule import Finding, Rule
from starbattle.deduction.rules import QUICK, full_unit, rule_set, rules_in
from starbattle.logic.path import NO_COST, Cost, Offer, Path, Technique
from starbattle.logic.step import CONTRADICTION, Step

_EFFORTS = {1: 1, 2: 4, 3: 12}


class Direct(Technique):
    def __init__(self, rule: Rule) -> None:
        self.rule, self.name, self.level = rule, rule.name, rule.level
        self.quick_rules = rule_set(rule.name) & QUICK
        self.most_effort = 0 if rule is full_unit.RULE else _EFFORTS[rule.level]

    def advance(self, path: Path) -> int | None:
        return self.most_effort if apply(path.position, self.rule) else None

    def offer(self, path: Path, under: Cost) -> Offer | None:
        found = findings(path.position, self.rule) if under > NO_COST else []
        if not found:
            return None
        if self.rule is full_unit.RULE:  # They are cleared together, and before all else.
            lines, regions, empty = (
                sum((getattr(each, part) for each in found), ())
                for part in ("lines", "regions", "empty")
            )
            every = replace(found[0], lines=lines, regions=regions, empty=empty)
            return Offer(NO_COST, lambda: worded(path.position, every))
        easiest = min(found, key=_cost)
        return Offer(_cost(easiest), lambda: worded(path.position, easiest))


def direct(rules: int) -> list[Direct]:
    """The techniques of a set of rules."""
    return [Direct(rule) for rule in rules_in(rules)]


def worded(position: Position, finding: Finding) -> Step:
    """A step for those of a finding's cells that its words account for."""
    rule, argument = finding.rule, finding.rule.argue(position, finding)
    finding = argument.finding
    step = Step(
        CONTRADICTION,
        rule.level,
        argument.text,
        units=tuple(dict.fromkeys(finding.units + argument.covering + argument.others)),
        cells=argument.cells,
        tiles=argument.tiles,
        covering=argument.covering,
    )
    if not finding.cells:
        return step
    names = {"units": finding.units, "lines": finding.lines, "regions": finding.regions}
    pointer = rule.pointer.format_map(
        {key: units_named(some) for key, some in names.items() if some}
    )
    return replace(
        step, technique=rule.name, stars=finding.stars, empty=finding.empty, pointer=pointer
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
