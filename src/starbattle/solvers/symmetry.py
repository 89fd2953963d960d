"""The symmetries that a solution, and the regions round it, may be asked to have."""

from starbattle.compiled.jit import routine

ASYMMETRIC, HALF_TURN, DIAGONAL = range(3)


@routine
def twin(symmetry: int, height: int, width: int, row: int, column: int) -> tuple[int, int]:
    """The cell to which the symmetry maps this one."""
    if symmetry == HALF_TURN:
        return height - 1 - row, width - 1 - column
    return (column, row) if symmetry == DIAGONAL else (row, column)
