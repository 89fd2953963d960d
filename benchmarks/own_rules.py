"""Nine rules of one's own, each written for any size."""

from itertools import product


def stars_for(cells):
    return max(1, (len(cells) - 1) // 4)


def first_in(model, line):
    first = model.new_int_var(0, len(line), "")
    model.add_min_equality(first, [len(line) - (len(line) - at) * it for at, it in enumerate(line)])
    return first


def order(model, cells):
    """The first star of column 2 is above the first star of column 5."""
    model.add(first_in(model, cells[:, 1]) < first_in(model, cells[:, 4]))


def distance(model, cells):
    """No star of column 1 is exactly five steps from a star of the first three columns."""
    for own, other, column in product(range(len(cells)), range(len(cells)), range(3)):
        if abs(own - other) + column == 5:
            model.add_implication(cells[own][0], ~cells[other][column])


def parity(model, cells):
    """An odd number of the stars in the top half are on dark squares of a chessboard."""
    dark = product(range(len(cells) // 2), range(len(cells)))
    model.add_bool_xor([cells[cell] for cell in dark if sum(cell) % 2])


def few_in_line(model, cells):
    """No diagonal of any length has more than one star more than a row has."""
    for grid, shift in product((cells[:, :], cells[:, ::-1]), range(-len(cells), len(cells))):
        model.add(sum(grid.diagonal(shift)) <= stars_for(cells) + 1)


def outside_clues(model, cells):
    """The first stars of rows 3 and 6 are in odd columns."""
    for line in cells[2], cells[5]:
        model.add_modulo_equality(0, first_in(model, line), 2)


def at_most(model, cells):
    """The five by five block at the top left has fewer stars than its share."""
    model.add(sum(cells[:5, :5].flat) * len(cells) < 25 * stars_for(cells))


def at_least(model, cells):
    """The edge of the board has as many stars as its four lines take, so no corner has one."""
    edge = [*cells[0], *cells[-1], *cells[1:-1, 0], *cells[1:-1, -1]]
    model.add(sum(edge) >= 4 * stars_for(cells))


def table(model, cells):
    """The first stars of rows 1 and 3 are in columns whose numbers add up to a multiple of 3."""
    pairs = [pair for pair in product(range(len(cells)), repeat=2) if sum(pair) % 3 == 1]
    model.add_allowed_assignments([first_in(model, cells[0]), first_in(model, cells[2])], pairs)


def automaton(model, cells):
    """Along the falling diagonal, no two stars have just one cell between them."""
    moves = [(0, 0, 1), (1, 0, 2), (2, 0, 2), (0, 1, 0), (2, 1, 0)]
    model.add_automaton(list(cells[:, :].diagonal()), 2, [0, 1, 2], moves)


RULES = order, distance, parity, few_in_line, outside_clues, at_most, at_least, table, automaton
