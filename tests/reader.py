"""A reader who checks a step from its evidence and its words, with no code of the package."""

import re
from collections import Counter
from itertools import product

from ortools.sat.python import cp_model

_UNITS = r"(row|column|region)s? ((?:(?:\d+|[A-Z]+)\b(?:, | and | to )?)+)"
_BOX = r"r(\d+)c(\d+)(?:-r(\d+)c(\d+))?"


def cells_in(puzzle, kind, index):
    places = {"row": lambda c: c[0], "column": lambda c: c[1], "region": puzzle.regions.item}
    return [c for c in product(range(puzzle.size), repeat=2) if places[kind](c) == index]


def follows_from_its_units(step):
    """With the marks so far and no two stars touching, do its units alone force its marks?"""
    game, puzzle, model = step.game, step.game.puzzle, cp_model.CpModel()
    star = {cell: model.new_bool_var("") for cell in product(range(puzzle.size), repeat=2)}
    for r, c in product(range(puzzle.size - 1), repeat=2):
        model.add_at_most_one(star[cell] for cell in product((r, r + 1), (c, c + 1)))
    for cell, variable in star.items():
        if game[cell] != "." or puzzle.regions[cell] < 0:
            model.add(variable == (game[cell] == "*"))
    for unit in step.units:
        model.add(sum(star[c] for c in cells_in(puzzle, unit.kind, unit.index)) == puzzle.stars)
    cleared, stars = set(), {*game.stars, *step.stars}
    for r, c in step.stars:
        homes = [("row", r), ("column", c), ("region", puzzle.regions[r, c])]
        for cells in (cells_in(puzzle, *home) for home in homes[: 3 - puzzle.regionless]):
            cleared.update(cells if len(stars.intersection(cells)) >= puzzle.stars else ())
    departures = [~star[c] for c in step.stars] + [star[c] for c in step.empty if c not in cleared]
    if step.technique != "contradiction":
        model.add_bool_or(departures)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    solver.parameters.catch_sigint_signal = False
    return solver.solve(model) == cp_model.INFEASIBLE


def _weighted(text, things_in):
    """`A and B plus C (twice)`, as a counter."""
    counts = Counter()
    for part in text.split(" plus "):
        often = re.search(r"\((?:each )?(?:twice|(\d+) times)\)", part)
        for thing in things_in(part.partition("(")[0]):
            counts[thing] += int(often[1] or 2) if often else 1
    return counts


def _units_in(text):
    for kind, labels in re.findall(_UNITS, text[:1].lower() + text[1:]):
        indices = [
            int(x) - 1 if x.isdigit() else ord(x) - 65 for x in re.findall(r"\d+|[A-Z]", labels)
        ]
        yield from (
            (kind, i) for i in (range(indices[0], indices[1] + 1) if " to " in labels else indices)
        )


def _boxes_in(text):
    for top, left, bottom, right in re.findall(_BOX, text):
        rows, columns = (
            range(int(top) - 1, int(bottom or top)),
            range(int(left) - 1, int(right or left)),
        )
        assert len(rows) <= 2 >= len(columns)
        yield frozenset(product(rows, columns))


def check_cover(step, lemmas):
    """Add up a cover again from its words. `lemmas` keeps the units of the counts shown."""
    game, text = step.game, step.text
    puzzle = game.puzzle
    if cited := re.match(r"The units of lemma (\d+) need (\d+) .*? can take (\d+)", text):
        (needing, covering), need, taken = lemmas[cited[1]], cited[2], cited[3]
    else:
        pattern = r"(?:Lemma (\d+)\. )?(.*?) needs? (\d+) stars?"
        pattern += r"(?:, of which (.*?) can take (\d+))?\."
        lemma, needing, need, covering, taken = re.match(pattern, text).groups("")
        needing, covering = lemmas[lemma] = [_weighted(s, _units_in) for s in (needing, covering)]
    named = re.search(r"2 by 2: (.*?)\.", text)
    tiles = _weighted(named[1] if named else "", _boxes_in)
    surplus, totals = Counter(), []
    for sign, units in (-1, needing), (1, covering):
        totals.append(0)
        for unit, often in units.items():
            cells = cells_in(puzzle, *unit)
            surplus.update(dict.fromkeys(cells, sign * often))
            totals[-1] += often * (puzzle.stars - len(set(cells) & set(game.stars)))
    assert totals == [int(need), int(taken or 0)]
    room = totals[1] + tiles.total()
    assert room == int(re.search(r"room for (?:just |only )?(\d+)", text)[1])
    is_open = {
        c
        for c in product(range(puzzle.size), repeat=2)
        if game[c] == "." and puzzle.regions[c] >= 0
    }
    for tile, often in tiles.items():
        surplus.update(dict.fromkeys(tile, often))
    assert min(surplus[cell] for cell in is_open) >= 0
    assert {tile & is_open for tile in tiles} == set(map(frozenset, step.tiles))
    spare = room - totals[0]
    assert (spare < 0) == (step.technique == "contradiction")
    for cell in step.stars:
        assert sum(often for tile, often in tiles.items() if tile & is_open == {cell}) > spare
    for cells in re.findall(r"at ((?:r\d+c\d+(?:, | or )?)+)[^.;]*? would", text):
        for ((r, c),) in _boxes_in(cells):
            around = set(product((r - 1, r, r + 1), (c - 1, c, c + 1))) - {(r, c)}
            emptied = sum(often for tile, often in tiles.items() if tile & is_open <= around)
            assert surplus[r, c] + emptied > spare
