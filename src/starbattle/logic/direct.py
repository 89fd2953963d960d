"""Steps of levels 1 to 3: one rule, applied once."""

from dataclasses import replace
from itertools import groupby

from starbattle.kernels import codes
from starbattle.logic.findings import Finding, findings
from starbattle.logic.levels import TECHNIQUES
from starbattle.logic.phrases import agree, capital, units_named
from starbattle.logic.sentences import all_full, argue
from starbattle.logic.step import Step
from starbattle.position import Position

CONTRADICTION = "contradiction"

_POINTERS = {
    codes.FULL: "Count the stars in {units}.",
    codes.CONFINED: "Compare {regions} with {lines}.",
    codes.MATCHING: "Count {regions} against {lines}.",
    codes.REMAINDER: "Count how many stars each region can put in {lines}.",
    codes.FINNED: "Look for a cell where a star would leave {regions} too few rows or columns.",
}
_ROOM_POINTER = "Look at where the stars of {units} can fit."


def take(position: Position, finding: Finding) -> Step:
    """Put a finding into words, and make on the position the marks that the words account for."""
    argument = argue(position, finding)
    finding = argument.finding
    technique, level = TECHNIQUES[finding.rule]
    units = finding.lines + finding.regions
    names = {"units": units, "lines": finding.lines, "regions": finding.regions}
    pointer = _POINTERS.get(finding.rule, _ROOM_POINTER)
    step = Step(
        technique if finding.cells else CONTRADICTION,
        level,
        argument.text,
        finding.stars,
        finding.empty,
        units=units,
        cells=argument.cells,
        pointer=pointer.format_map({key: units_named(some) for key, some in names.items() if some})
        if finding.cells
        else "",
    )
    return made(position, step)


def made(position: Position, step: Step) -> Step:
    """Make a step's marks, and return it with the cells that its stars clear."""
    before = position.facts
    position.mark(step.stars, step.empty)
    empty, text = position.decided(False, before), step.text
    if len(empty) > len(step.empty):
        text += f" The cells around {agree(step.stars, 'it', 'them')} are empty."
    return replace(step, text=text, empty=empty)


def take_full_units(position: Position) -> Step | None:
    """One step for every unit that has its stars, or None if there is nothing to clear."""
    found = findings(position, codes.FULL)
    if len(found) < 2:
        return take(position, found[0]) if found else None
    units = tuple(unit for finding in found for unit in finding.lines + finding.regions)
    empty = tuple(sorted(cell for finding in found for cell in finding.empty))
    position.mark(empty=empty)
    text = f"{capital(all_full(units, position.board.stars))}, so their other cells are empty."
    pointer = _POINTERS[codes.FULL].format(units=units_named(units))
    return Step(*TECHNIQUES[codes.FULL], text, empty=empty, units=units, pointer=pointer)


def take_easiest(position: Position) -> Step | None:
    """The easiest step of levels 1 to 3, or a contradiction, if the rules see either."""
    if step := take_full_units(position):
        return step
    for _, rules in groupby(TECHNIQUES, key=lambda rule: TECHNIQUES[rule][1]):
        if found := [finding for rule in rules for finding in findings(position, rule)]:
            return take(position, min(found, key=_effort))
    return None


def _effort(finding: Finding) -> tuple[bool, int, bool, int]:
    """Contradictions first; then arguments about few stars and few units, that decide much."""
    units = max(len(finding.lines), len(finding.regions))
    return (
        bool(finding.cells),
        finding.need + units - 2 * bool(finding.stars),
        not finding.stars,
        -len(finding.cells),
    )
