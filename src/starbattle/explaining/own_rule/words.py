"""Putting a deduction from a user's own rule into words.

The words stay true as more cells are decided, so a page can show them as they are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from starbattle.explaining.own_rule.refuting import switches
from starbattle.explaining.paring import pared
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.propagation.phrases import capital, cells_named, units_named
from starbattle.propagation.position import Position
from starbattle.propagation.sentences import are_empty, are_stars, say
from starbattle.vocabulary import BLOCKED, KINDS, OWN_RULE, Cell, Unit, cells_of, grid_of, listed

_MOST_LISTED, _MOST_LINES, _MOST_PLAIN = 6, 3, 3
_MOST_PARED = 150
"""More marks than this are dropped only in bunches, or a hint would take too long."""


def cell_of(literal: int, position: Position) -> Cell:
    return divmod(max(literal, ~literal), position.geometry.width)


def literal_of(cell: Cell, is_star: bool, position: Position) -> int:
    number = cell[0] * position.geometry.width + cell[1]
    return number if is_star else ~number


def step_against(
    literals: Sequence[int], units: tuple[Unit, ...], position: Position, level: int
) -> Step:
    """Argue against the first literal, and any others that the same units and marks refute.

    If those break the rule whatever the literal, the step is a contradiction.
    """
    rule, marks = position.own_rule, position.marks()
    assert rule
    inside = position.units.inside(units)
    is_free = (inside | grid_of(rule.scope, inside.shape)) & (position.regions != BLOCKED)
    model = switches(position, position.units, units, is_free | position.open_grid())

    def is_refuted(any_of: Sequence[int], cells: Sequence[Cell]) -> bool:
        given = [literal_of(cell, marks[cell], position) for cell in cells]
        return model.find(range(len(units)), any_of, given) is None

    in_units = [cell for cell in marks if inside[cell]]
    others = [cell for cell in marks if is_free[cell] and not inside[cell]]
    bunch = 1 + len(others) // _MOST_PARED
    needed = pared(others, lambda cells: is_refuted(literals[:1], in_units + cells), bunch)
    premises = [rule.words, *_whereabouts(units, position)]
    given, cells = _marks_named(needed, marks), tuple(sorted(needed))
    if is_refuted((), in_units + needed):
        text = " ".join([*premises, capital(say("rule is broken", given=given))])
        return Step(CONTRADICTION, level, text, units=units, cells=cells)
    kinds = {it: (it < 0, cell_of(it, position) in rule.scope) for it in literals}
    alike = (it for it in literals if kinds[it] == kinds[literals[0]])
    decided = tuple(cell_of(it, position) for it in alike if is_refuted([it], in_units + needed))
    stars, empty = (decided, ()) if literals[0] < 0 else ((), decided)
    claim = are_stars(stars) if stars else are_empty(empty)
    harm = "break the rule" if decided[0] in rule.scope else "leave no way to keep the rule"
    sentence = "rule needs a star" if stars else "star breaks the rule"
    text = " ".join(
        [*premises, capital(say(sentence, given=given, cells=decided, harm=harm, claim=claim))]
    )
    where = units_named(units or [position.units.home_of(decided[0])])
    pointer = f"Look at {where}, with this rule in mind: {rule.words}"
    step = Step(OWN_RULE, level, text, stars, empty, units=units, cells=cells, pointer=pointer)
    return replace(step, plain=len(units) <= _MOST_PLAIN)


def _whereabouts(units: Sequence[Unit], position: Position) -> Iterator[str]:
    """Say where the stars of each unit can be if that is soon said, or else how many they are."""
    could_be = position.open_grid() | grid_of(position.decided(True), position.regions.shape)
    others = defaultdict[int, list[Unit]](list)
    for unit in units:
        cells, takes = cells_of(position.units.inside([unit]) & could_be), position.takes(unit)
        if len(cells) > _MOST_LISTED or len(units) > _MOST_PLAIN or not takes:
            others[takes].append(unit)
        else:
            sentence = "star is at" if takes == 1 else "stars are among"
            yield say(sentence, units=[unit], count=takes, cells=cells)
    yield from (say("each takes", units=some, count=takes) for takes, some in others.items())


def _marks_named(cells: list[Cell], marks: dict[Cell, bool]) -> str:
    """The start of a sentence that names some marks: `with the star at r1c2, `."""
    stars, notes = ([cell for cell in cells if marks[cell] == kind] for kind in (True, False))
    parts = [say("the stars", cells=stars)] if stars else []
    rows, columns = (
        {Unit(kind, cell[axis]) for cell in notes} for axis, kind in enumerate(KINDS[:2])
    )
    lines = min(rows, columns, key=len)
    if len(notes) > _MOST_LISTED // 2 and len(lines) <= _MOST_LINES:
        parts.append(f"the marks in {units_named(lines)}")
    elif len(notes) > _MOST_LISTED:
        parts.append("the cells that are ruled out")
    elif notes:
        parts.append(f"no star at {cells_named(notes, 'or')}")
    return f"with {listed(parts)}, " if parts else ""
