"""A reader who checks a step from its evidence and its words, with no code of the package."""

import re
from collections import Counter
from dataclasses import replace
from itertools import product

from ortools.sat.python import cp_model

_UNITS = r"(row|column|region)s? ((?:(?:\d+|[A-Z]+)\b(?:, | and | to )?)+)"
_CELL = r"r(\d+)c(\d+)"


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


def _cells_in(text):
    return [(int(row) - 1, int(column) - 1) for row, column in re.findall(_CELL, text)]


def _boxes_in(text):
    for name in re.findall(r"r\d+c\d+(?:[-/]r\d+c\d+)*", text):
        cells = _cells_in(name)
        rows, columns = (range(min(line), max(line) + 1) for line in zip(*cells, strict=True))
        assert len(rows) <= 2 >= len(columns)
        yield frozenset(product(rows, columns) if "-" in name else cells)


def tiles_in(text):
    """The tiles that a step lists, each as often as it is counted."""
    named = re.search(r"(?:tiles?|for one star): (.*?)\.", text)
    return _weighted(re.sub(r"\((r\d[^)]*)\)", r"\1", named[1]) if named else "", _boxes_in)


def argument_of(step):
    """A step's words after the marks that it begins with, which must be its own."""
    text = step.text
    for kind, cells in ("a star|stars", step.stars), ("empty", step.empty):
        if first := re.match(rf"((?:r\d+c\d+(?:-|, | and )?)+) (?:is|are) (?:{kind})\. ", text):
            assert {*_cells_in(first[1])} <= {*cells}
            text = text[first.end() :]
    return text


def _count_in(text, lemmas):
    """The units of a cover's two sides, and the stars that it says they need and take."""
    if cited := re.match(r"The units of lemma (\d+) need (\d+) .*? can take (\d+)", text):
        return lemmas[cited[1]], cited[2], cited[3]
    lemma, needing, need = re.match(r"(?:Lemma (\d+)\. )?(.*?) needs? (\d+)", text).groups()
    covers = r"(?:of which|lie in) (.*?)(?:, which)? can (?:take|supply at most) (\d+)"
    covering, taken = found.groups() if (found := re.search(covers, text)) else ("", 0)
    lemmas[lemma] = [_weighted(side, _units_in) for side in (needing, covering)]
    return lemmas[lemma], need, taken


def check_cover(step, lemmas):
    """Add up a cover again from its words. `lemmas` keeps the units of the counts shown."""
    game, text = step.game, argument_of(step).removeprefix("This is a hard step. ")
    puzzle, tiles = game.puzzle, tiles_in(text)
    (needing, covering), need, taken = _count_in(text, lemmas)
    surplus, totals = Counter(), []
    for sign, units in (-1, needing), (1, covering):
        totals.append(0)
        for unit, often in units.items():
            cells = cells_in(puzzle, *unit)
            surplus.update(dict.fromkeys(cells, sign * often))
            totals[-1] += often * (puzzle.stars - len(set(cells) & set(game.stars)))
    assert totals == [int(need), int(taken)]
    assert sorted(step.weights) == sorted([*needing.values(), *covering.values(), *tiles.values()])
    room, said = totals[1] + tiles.total(), r"room for (?:just |only )?(?:\d+ \+ \d+ = )?(\d+)"
    assert room == int(re.search(said, text)[1])
    is_open = {
        c
        for c in product(range(puzzle.size), repeat=2)
        if game[c] == "." and puzzle.regions[c] >= 0
    }
    for tile, often in tiles.items():
        surplus.update(dict.fromkeys(tile, often))
    assert min(surplus[cell] for cell in is_open) >= 0
    assert set(tiles) == set(map(frozenset, step.tiles))
    spare = room - totals[0]
    assert (spare < 0) == (step.technique == "contradiction")
    for cell in step.stars:
        assert tiles[frozenset([cell])] > spare

    def lost(cell):
        around = set(product(*((line - 1, line, line + 1) for line in cell))) - {cell}
        return surplus[cell] + sum(often for tile, often in tiles.items() if tile <= around)

    assert step.stars or all(lost(cell) > spare for cell in step.empty)
    for cells, left in re.findall(rf"A star at ([^.]*?) would [^.]*\. That leaves {said}", text):
        assert {room - lost(cell) for cell in _cells_in(cells) or step.empty} == {int(left)}


def check_step(step, lemmas):
    """Check a step of a classic puzzle, and each link of a what-if in its own position."""
    assert follows_from_its_units(step), step.text
    assert set(step.covering) <= set(step.units)
    assert bool(step.chain) == ("what-if" in step.technique)
    assert step.plain != argument_of(step).startswith("This is a hard step.")
    letters = re.findall(r"\b([a-z]) \((r\d[^)]*)\)", "" if step.chain else step.text)
    for letter, name in letters:
        assert [*_boxes_in(name)] == [frozenset(sorted(step.tiles)[ord(letter) - 97])]
    for tile in step.tiles:
        assert all(step.game[cell] == "." for cell in tile)
        assert all(max(line) - min(line) <= 1 for line in zip(*tile, strict=True))
    if step.plain:
        assert not re.search(r"spare|waste|twice|times|lemma", step.text, re.I), step.text
        assert len(step.chain) <= 5
    if step.weights:
        check_cover(step, lemmas)
        most = 6 if step.game.puzzle.stars <= 2 else 8
        assert not step.plain or (set(step.weights) == {1} and len(step.units) <= most)
    game = step.game
    for number, link in enumerate(step.chain):
        assert (f"\n{number}. " if number else "") + link.text in step.text
        if number:
            check_step(
                replace(link, game=game, plain=True) if step.plain else _hard(link, game), {}
            )
        game = link.apply(game)


def _hard(link, game):
    return replace(link, game=game, plain=False, text=f"This is a hard step. {link.text}")
