"""Star Battle as a CP-SAT model, and the uniqueness check, with nothing but ortools."""

from itertools import product

from ortools.sat.python import cp_model

EXAMPLE = [
    "AAAAAAABBB",
    "CCCAAABBBB",
    "CCCCCDBBBB",
    "EEECCDBBBF",
    "GEEECDDBBF",
    "GEEEEDDBFF",
    "GEEHEDFFFF",
    "GIIHHHFJJJ",
    "GIIHHHFFJJ",
    "GIIIHFFFJJ",
]


def plain_model(regions, stars):
    """Build the model and its Booleans: `x[row, column]` is true where there is a star."""
    model, lines = cp_model.CpModel(), range(len(regions))
    x = {cell: model.new_bool_var(f"x{cell}") for cell in product(lines, lines)}
    for line in lines:
        model.add(sum(x[line, column] for column in lines) == stars)
        model.add(sum(x[row, line] for row in lines) == stars)
    for region in sorted({label for row in regions for label in row}):
        model.add(
            sum(x[row, column] for row, column in x if regions[row][column] == region) == stars
        )
    for row, column in product(lines[:-1], lines[:-1]):
        model.add_at_most_one(
            x[row + down, column + across] for down in (0, 1) for across in (0, 1)
        )
    return model, x


def solve(model, x):
    """The cells of a solution's stars, or None if it is proved that there is no solution."""
    solver = cp_model.CpSolver()
    solver.parameters.cp_model_presolve = False
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return None
    if status != cp_model.OPTIMAL:
        raise RuntimeError(f"no verdict: {solver.status_name(status)}")
    return [cell for cell in x if solver.value(x[cell])]


def verdict(model, x):
    """Solve, exclude that solution, and solve again."""
    stars = solve(model, x)
    if stars is None:
        return "unsolvable"
    model.add_bool_or(~x[cell] for cell in stars)
    return "unique" if solve(model, x) is None else "multiple"


if __name__ == "__main__":
    print(verdict(*plain_model(EXAMPLE, stars=2)))
