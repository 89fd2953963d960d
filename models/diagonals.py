"""A variant, where both long diagonals hold K stars: two lines added to the library's model."""

import starbattle as sb


def diagonal_model(puzzle):
    built, last = sb.build_model(puzzle), puzzle.size - 1
    built.model.add(sum(row[at] for at, row in enumerate(built.cells)) == puzzle.stars)
    built.model.add(sum(row[last - at] for at, row in enumerate(built.cells)) == puzzle.stars)
    return built


def example():
    """A grown board that is ambiguous by the usual rules, and unique with the diagonals."""
    for seed in range(200):
        board = sb.grow(sb.place(8, 1, seed=seed), seed=seed)
        if sb.count(board) > 1 and diagonal_model(board).solve().verdict == "unique":
            return board
    raise LookupError("none of these seeds gives an example")


if __name__ == "__main__":
    board = example()
    print(f"By the usual rules there are {sb.count(board)}. With the diagonals:")
    print(diagonal_model(board).solve())
