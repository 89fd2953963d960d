"""Another genre under the same uniqueness check: Sudoku, with and without the diagonal rule."""

import random
from itertools import product

from ortools.sat.python import cp_model

import starbattle as sb

CELLS = list(product(range(9), range(9)))


def sudoku_model(clues, diagonal=False):
    """Build the model, and return it with its 81 variables. `clues` maps cells to digits."""
    model = cp_model.CpModel()
    digit = {cell: model.new_int_var(1, 9, f"digit{cell}") for cell in CELLS}
    for unit in range(9):
        model.add_all_different(digit[unit, at] for at in range(9))
        model.add_all_different(digit[at, unit] for at in range(9))
        model.add_all_different(
            digit[row, column] for row, column in CELLS if row // 3 * 3 + column // 3 == unit
        )
    if diagonal:
        model.add_all_different(digit[at, at] for at in range(9))
        model.add_all_different(digit[at, 8 - at] for at in range(9))
    for cell, value in clues.items():
        model.add(digit[cell] == value)
    return model, list(digit.values())


def diagonal_puzzle(seed):
    """Give clues from one full grid, each where a rival differs from it, until no rival is left."""
    chance, clues = random.Random(seed), {}
    answer = sb.check_unique(*sudoku_model({}, diagonal=True)).solutions[0]
    for _ in CELLS:
        found = sb.check_unique(*sudoku_model(clues, diagonal=True))
        if found.verdict == "unique":
            break
        rival = next(solution for solution in found.solutions if solution != answer)
        index = chance.choice([index for index in range(81) if rival[index] != answer[index]])
        clues[CELLS[index]] = answer[index]
    return clues


if __name__ == "__main__":
    clues = diagonal_puzzle(seed=1)
    for row in range(9):
        print(*(clues.get((row, column), ".") for column in range(9)))
    print("with the diagonals:", sb.check_unique(*sudoku_model(clues, diagonal=True)).verdict)
    print("without them:", sb.check_unique(*sudoku_model(clues)).verdict)
