"""The symmetries that a solution, and the regions round it, may be asked to have."""

from starbattle.compiled.jit import kernel, routine

ASYMMETRIC, HALF_TURN, DIAGONAL = range(3)


@routine
def twin(symmetry: int, size: int, row: int, column: int) -> tuple[int, int]:
    """The cell to which the symmetry maps this one."""
    if symmetry == HALF_TURN:
        return size - 1 - row, size - 1 - column
    return (column, row) if symmetry == DIAGONAL else (row, column)


@kernel
def mirror_image(symmetry: int, size: int, row: int, column: int) -> tuple[int, int]:
    """Call `twin` from Python."""
    return twin(symmetry, size, row, column)
