"""Small random variants, and a brute-force solver that shares nothing with the package."""

import random
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations, product

from hypothesis import strategies as st
from ortools.sat.python import cp_model
from own_rules import RULES

import starbattle as sb


def are_near(puzzle, one, other):
    """Whether the rules forbid stars in both of two cells."""
    (height, width), rules = puzzle.regions.shape, puzzle.rules
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    downs = {down, height - down} if rules.wrap == "both" else {down}
    acrosses = {across, width - across} if rules.wrap else {across}
    forbidden = {"none": [], "side": [(0, 1)], "king": [(0, 1), (1, 1)]}
    forbidden["knight"] = [*forbidden["king"], (1, 2)]
    return any(tuple(sorted(way)) in forbidden[rules.apart] for way in product(downs, acrosses))


def cells_of(puzzle):
    return list(product(*map(range, puzzle.regions.shape)))


@cache
def near_pairs(puzzle):
    return {pair for pair in combinations(cells_of(puzzle), 2) if are_near(puzzle, *pair)}


def units_in(puzzle):
    """Each counted unit, as `(kind, index, board)`, with its cells and its stars."""
    rules, cells, (height, width) = puzzle.rules, cells_of(puzzle), puzzle.regions.shape
    groups = [("row", None, height, lambda r, c: r), ("column", None, width, lambda r, c: c)]
    for board, rows in enumerate([puzzle.regions.tolist(), *rules.twins]):
        if last := max(map(max, rows)):
            own = board if rules.twins else None
            groups.append(("region", own, last + 1, lambda r, c, rows=rows: rows[r][c]))
    found = {}
    for kind, board, number, home in groups:
        counts = getattr(rules, f"{kind}s")
        counts = puzzle.stars if counts is None else counts
        for index in range(number):
            stars = counts[index] if isinstance(counts, tuple) else counts
            found[kind, index, board] = {cell for cell in cells if home(*cell) == index}, stars
    for index in range(2):
        stars = rules.diagonals[index] if isinstance(rules.diagonals, tuple) else rules.diagonals
        on_it = {(r, c) for r, c in cells if r == (width - 1 - c if index else c)}
        found["diagonal", index, None] = on_it, stars
    for index, (own, stars) in enumerate(rules.areas):
        found["area", index, None] = set(own), stars
    return {unit: pair for unit, pair in found.items() if pair[1] is not None}


def brute_force(puzzle):
    """Every solution, found by trying each cell with a star and without."""
    cells, units, pairs = cells_of(puzzle), list(units_in(puzzle).values()), near_pairs(puzzle)
    homes = {cell: [at for at, (own, _) in enumerate(units) if cell in own] for cell in cells}
    need, left = [stars for _, stars in units], [len(own) for own, _ in units]

    near = {cell: {other for other in cells if (other, cell) in pairs} for cell in cells}
    blocked, found = {cell for cell in cells if puzzle.regions[cell] < 0}, []

    def fill(place, stars):
        if place == len(cells):
            found.append(stars)
            return
        own = homes[cell := cells[place]]
        may_star = cell not in blocked and near[cell].isdisjoint(stars)
        may_skip = True
        for unit in own:
            left[unit] -= 1
            may_star &= 0 < need[unit] <= left[unit] + 1
            may_skip &= need[unit] <= left[unit]
        if may_star:
            for unit in own:
                need[unit] -= 1
            fill(place + 1, (*stars, cell))
            for unit in own:
                need[unit] += 1
        if may_skip:
            fill(place + 1, stars)
        for unit in own:
            left[unit] += 1

    fill(0, ())
    for add, holds in RULES.values() if puzzle.rules.constraints else ():
        if add.__doc__ == puzzle.rules.constraints.words:
            found = [stars for stars in found if holds(stars, len(puzzle.regions))]
    return sorted(found)


def _cut(chance, shape, seeds, wrap):
    """Flood a board from some groups of cells."""
    owner = {cell: region for region, group in enumerate(seeds) for cell in group}
    while len(owner) < shape[0] * shape[1]:
        row, column = cell = chance.choice(sorted(owner))
        down, across = chance.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        near = row + down, (column + across) % shape[1] if wrap else column + across
        if 0 <= near[0] < shape[0] and 0 <= near[1] < shape[1]:
            owner.setdefault(near, owner[cell])
    return [[owner[row, column] for column in range(shape[1])] for row in range(shape[0])]


def _draw(chance):
    """Scatter some stars, and make up rules that they mostly keep."""
    height = chance.randint(4, 6)
    shape = height, chance.choice([height, height, chance.randint(4, 7)])
    spacing = {
        "wrap": chance.choice([None, None, "columns", "both"]),
        "apart": chance.choice(["king", "king", "side", "knight", "none"]),
    }
    blank = sb.Puzzle([[0] * shape[1]] * height, 1, rules=sb.Rules(rows=2, **spacing))
    cells, stars, most = cells_of(blank), [], chance.choice([1, 1, 2])
    for cell in chance.sample(cells, len(cells)):
        in_lines = (sum(star[axis] == cell[axis] for star in stars) for axis in range(2))
        if max(in_lines) < most and not any(are_near(blank, cell, star) for star in stars):
            stars.append(cell)

    def counts(labels, number, share=None):
        held, share = Counter(labels), chance.choice([0, 0, 0, 0.3]) if share is None else share
        return [None if chance.random() < share else held[at] for at in range(number)]

    def layout(quota):
        order = sorted(stars, key=lambda star: star[chance.randrange(2)])
        groups = [order[at : at + quota] for at in range(0, len(order), quota)]
        return _cut(chance, shape, groups, spacing["wrap"])

    rules = spacing | {
        "rows": counts([row for row, _ in stars], height),
        "columns": counts([column for _, column in stars], shape[1]),
    }
    quota = chance.choice([each for each in (1, 2) if len(stars) % each == 0])
    regions, kind = layout(quota), chance.randrange(6)
    if kind == 0:
        regions = [[0] * shape[1] for _ in range(height)]
    elif kind == 1:
        seeds = [[cell] for cell in chance.sample(cells, chance.randint(2, 7))]
        regions = _cut(chance, shape, seeds, spacing["wrap"])
        order = list(dict.fromkeys(label for row in regions for label in row))
        rules["regions"] = counts([order.index(regions[r][c]) for r, c in stars], len(order))
    else:
        rules |= {"regions": quota, "twins": [layout(quota) for _ in range(kind - 3)]}
    if shape[0] == shape[1] and chance.random() < 0.4:
        on_them = [0 for r, c in stars if r == c] + [1 for r, c in stars if r + c == height - 1]
        rules["diagonals"] = counts(on_them, 2)
    groups = (
        chance.sample(cells, chance.randint(2, 12)) for _ in range(chance.choice([0, 0, 1, 3]))
    )
    rules["areas"] = [(group, len(set(group) & set(stars))) for group in groups]
    for _ in range(chance.choice([0, 0, 0, 1, 3]) if kind != 1 else 0):
        row, column = chance.choice(cells)
        regions[row][column] = chance.choice([-1, regions[row - 1][column]])
    if chance.random() < 0.25:
        rules["areas"].append((chance.sample(cells, 5), 1))
    return sb.Puzzle(regions, chance.randint(1, 2), rules=sb.Rules(**rules))


@cache
def random_variant(seed):
    """A small board with mixed rules, which may be ambiguous or unsolvable; and its solutions."""
    chance = random.Random(seed)
    for _ in range(100):
        with suppress(sb.InputError):
            puzzle = _draw(chance)
            return puzzle, brute_force(puzzle)
    raise AssertionError("no board was drawn")


small_variants = st.integers(0, 10**6).map(random_variant)


def follows_from_its_units(step):
    """With the marks so far and the spacing, do a step's units alone force its marks?"""
    puzzle, every = step.game.puzzle, units_in(step.game.puzzle)
    units = [every[unit.kind, unit.index, unit.board] for unit in step.units]
    stars = {*step.game.stars, *step.stars}
    cleared = {cell for own, count in every.values() if len(own & stars) >= count for cell in own}
    model = cp_model.CpModel()
    star = {cell: model.new_bool_var("") for cell in cells_of(puzzle)}
    for one, other in near_pairs(puzzle):
        model.add_at_most_one(star[one], star[other])
    for cell, variable in star.items():
        if step.game[cell] != "." or puzzle.regions[cell] < 0:
            model.add(variable == (step.game[cell] == "*"))
    for own, count in units:
        model.add(sum(star[cell] for cell in own) == count)
    if step.technique != "contradiction":
        empty = (cell for cell in step.empty if not (step.stars and cell in cleared))
        model.add_bool_or([*(~star[cell] for cell in step.stars), *map(star.get, empty)])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
    solver.parameters.cp_model_presolve = False
    return solver.solve(model) == cp_model.INFEASIBLE


def are_tiles(puzzle, tiles):
    return all(are_near(puzzle, *pair) for tile in tiles for pair in combinations(tile, 2))
