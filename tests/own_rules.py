"""Rules of one's own, each beside a plain statement of it that needs no solver."""

from itertools import combinations, pairwise, product

RULES = {}
"""For each name: the function, and whether some stars on a board of some size keep its rule."""


def meaning(holds):
    def register(add):
        RULES[add.__name__] = add, holds
        return add

    return register


def columns(stars, row):
    return sorted(column for at, column in stars if at == row)


def weighted(cells):
    return sum(at * cell for at, cell in enumerate(cells))


@meaning(lambda stars, n: sum(columns(stars, 0)) < sum(columns(stars, n - 1)))
def leaning(model, cells):
    """The star of the first row is left of the star of the last row."""
    model.add(weighted(cells[0]) < weighted(cells[-1]))


@meaning(
    lambda stars, n: all(
        abs(sum(columns(stars, row)) - sum(columns(stars, row + 2))) >= 2 for row in range(0, 3, 2)
    )
)
def distances(model, cells):
    """The stars of rows 1 and 3 are two columns apart or more, and so are those of 3 and 5."""
    for one, other in pairwise(cells[:5:2]):
        gap = model.new_int_var(0, len(cells) ** 2, "gap")
        model.add_abs_equality(gap, weighted(one) - weighted(other))
        model.add(gap >= 2)


@meaning(lambda stars, n: sum(r % 2 == c % 2 == 0 for r, c in stars) % 2 == 0)
def parity(model, cells):
    """An even number of stars have both an odd row and an odd column."""
    total = model.new_int_var(0, len(cells) ** 2, "total")
    model.add(total == sum(cells[::2, ::2].flat))
    model.add_modulo_equality(0, total, 2)


def is_slanting_line(a, b, c):
    is_line = (b[0] - a[0]) * (c[1] - a[1]) == (b[1] - a[1]) * (c[0] - a[0])
    return is_line and a[0] != b[0] and a[1] != b[1]


@meaning(lambda stars, n: not any(is_slanting_line(*it) for it in combinations(stars, 3)))
def no_three(model, cells):
    """No three stars are in a slanting line."""
    for three in combinations(product(range(len(cells)), repeat=2), 3):
        if is_slanting_line(*three):
            model.add_bool_or([~cells[row][column] for row, column in three])


@meaning(lambda stars, n: min(columns(stars, 1), default=n) in (2, 3))
def outside_clue(model, cells):
    """Seen from the left, the first star of row 2 comes after two or three cells."""
    size, first = len(cells), model.new_int_var(0, len(cells), "first")
    model.add_min_equality(first, [size - (size - at) * it for at, it in enumerate(cells[1])])
    model.add_allowed_assignments([first], [[2], [3]])


@meaning(lambda stars, n: sum(r < 3 and c < 3 for r, c in stars) <= 1)
def at_most(model, cells):
    """The three by three block at the top left has one star at most."""
    model.add_at_most_one(cells[:3, :3].flat)


@meaning(lambda stars, n: sum(r == c or r + c == n - 1 for r, c in stars) >= 3)
def at_least(model, cells):
    """At least three stars are on the long diagonals."""
    size = len(cells)
    on_them = {(row, at) for row in range(size) for at in (row, size - 1 - row)}
    model.add(sum(cells[row][column] for row, column in sorted(on_them)) >= 3)


@meaning(
    lambda stars, n: 5 not in [b - a for a, b in pairwise(sorted(r * n + c for r, c in stars))]
)
def automaton(model, cells):
    """In reading order, no two stars have just four empty cells between them."""
    moves = [(gap, 0, min(gap + 1, 5)) for gap in range(6)]
    moves += [(gap, 1, 0) for gap in range(6) if gap != 4]
    model.add_automaton([cell for row in cells for cell in row], 5, range(6), moves)


@meaning(lambda stars, n: any((r, c) in stars for r in (0, n - 1) for c in range(n) if c % 3 == 0))
def free_helpers(model, cells):
    """The first or the last row has a star in column 1, 4, 7 or 10."""
    model.new_int_var(0, 3, "unused")
    reasons = []
    for cell in [*cells[0][::3], *cells[-1][::3]]:
        reasons.append(model.new_bool_var(""))
        model.add(cell == 1).only_enforce_if(reasons[-1])
    model.add_bool_or(reasons)


@meaning(lambda stars, n: len({sum(columns(stars, row)) // 2 for row in range(3)}) == 3)
def all_different(model, cells):
    """The stars of the first three rows are in different pairs of columns."""
    halves = []
    for row in cells[:3]:
        place, half = (model.new_int_var(0, len(cells) ** 2, "") for _ in range(2))
        model.add(place == weighted(row))
        model.add_division_equality(half, place, 2)
        halves.append(half)
    model.add_all_different(halves)


@meaning(lambda stars, n: (sum(columns(stars, 0)) % n, n - 1) not in stars)
def element(model, cells):
    """The column of the first row's star names a row that has no star in the last column."""
    place, row = model.new_int_var(0, len(cells) ** 2, ""), model.new_int_var(0, len(cells) - 1, "")
    model.add(place == weighted(cells[0]))
    model.add_modulo_equality(row, place, len(cells))
    model.add_element(row, list(cells[:, -1]), 0)


@meaning(lambda stars, n: all(b - a > 2 for a, b in pairwise(sorted(r for r, c in stars if c < 2))))
def intervals(model, cells):
    """The stars of the first two columns are three rows apart or more."""
    model.add_no_overlap(
        model.new_optional_fixed_size_interval_var(at, 3, cell, "")
        for at, row in enumerate(cells)
        for cell in row[:2]
    )


@meaning(lambda stars, n: not {(r, c) for r in (0, n - 1) for c in (0, n - 1)} & set(stars))
def no_corner(model, cells):
    """No star is in a corner."""
    for row, column in product((0, -1), repeat=2):
        model.add(cells[row][column] == 0)
