"""Every variant as a CP-SAT model, from its JSON record, with nothing but ortools.

A variant is two lists: units, which take an exact number of stars, and pairs of cells that may not
both hold one.
"""

from itertools import product

from ortools.sat.python import cp_model
from star_battle import solve

EXAMPLE = {
    "stars": 1,
    "regions": [
        [0, 0, 1, 1, 1, 1],
        [0, 0, 0, 2, 2, 2],
        [0, 0, 0, 2, 2, 2],
        [0, 0, 0, 3, 3, 3],
        [0, 3, 3, 3, 3, 4],
        [5, 5, 3, 4, 4, 4],
    ],
    "rules": {"diagonals": 1},
}

SIDE = [(0, 1), (1, 0)]
KING = [*SIDE, (1, 1), (1, -1)]
MOVES = {
    "none": [],
    "side": SIDE,
    "king": KING,
    "knight": [*KING, (1, 2), (1, -2), (2, 1), (2, -1)],
}


def units(cells, record):
    """Yield the cells of each unit, with its stars; or with None, if it is not counted."""
    rules, last = record.get("rules", {}), cells[-1][1]
    homes = [("rows", lambda r, c: r), ("columns", lambda r, c: c)]
    for layout in record["regions"], *rules.get("twins", []):
        if max(map(max, layout)) > 0:  # A board with one label has no regions.
            homes.append(("regions", lambda r, c, layout=layout: layout[r][c]))
    for name, home in homes:
        for number in {home(*cell) for cell in cells} - {-1}:
            own = [cell for cell in cells if home(*cell) == number]
            yield own, entry(rules.get(name, record["stars"]), number)
    yield [(r, c) for r, c in cells if r == c], entry(rules.get("diagonals"), 0)
    yield [(r, c) for r, c in cells if r + c == last], entry(rules.get("diagonals"), 1)
    for area in rules.get("areas", []):
        yield map(tuple, area["cells"]), area["stars"]


def entry(counts, number):
    return counts[number] if isinstance(counts, list) else counts


def variant_model(record):
    regions, rules = record["regions"], record.get("rules", {})
    height, width, wrap = len(regions), len(regions[0]), rules.get("wrap")
    model, cells = cp_model.CpModel(), list(product(range(height), range(width)))
    x = {cell: model.new_bool_var(f"x{cell}") for cell in cells}
    model.add_bool_and(~x[r, c] for r, c in cells if regions[r][c] < 0)
    for own, stars in units(cells, record):
        if stars is not None:
            model.add(sum(x[cell] for cell in own) == stars)
    for (r, c), (down, across) in product(cells, MOVES[rules.get("apart", "king")]):
        row = (r + down) % height if wrap == "both" else r + down
        column = (c + across) % width if wrap else c + across
        if (row, column) in x:
            model.add_at_most_one(x[r, c], x[row, column])
    return model, x


def verdict(record):
    """Solve, exclude that solution, and solve again. Another may have more stars, or fewer."""
    model, x = variant_model(record)
    stars = solve(model, x)
    if stars is None:
        return "unsolvable"
    model.add_bool_or(~x[cell] if cell in stars else x[cell] for cell in x)
    return "unique" if solve(model, x) is None else "multiple"


if __name__ == "__main__":
    print("with the diagonals:", verdict(EXAMPLE))
    print("without them:", verdict(EXAMPLE | {"rules": {}}))
