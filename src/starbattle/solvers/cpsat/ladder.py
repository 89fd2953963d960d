"""The strip ladder: a constraint that the rules imply, and that makes dense boards easy.

Two adjacent lines hold 2K stars, at 2K positions of which no two are neighbours. So star number t,
counted from 0, stands from 2t to 2t + slack, where the slack is N - 4K + 1.
"""

from ortools.sat.python.cp_model import CpModel, LiteralT

from starbattle.solvers.cpsat.constraints import Line


def add_ladder(model: CpModel, one: Line, other: Line, total: int) -> None:
    """Say where each of the strip's `total` stars stands, and tie that to the cells."""
    size = len(one)
    slack = size - 2 * total + 1
    if slack < 0:
        model.add_bool_or([])
        return
    rungs = [[model.new_bool_var("") for _ in range(slack)] for _ in range(total)]

    def reaches(star: int, position: int) -> LiteralT:
        """The literal that says the star stands at this position or later.

        Stars numbered beyond either end of the strip count as infinitely far away.
        """
        shift = position - 2 * star
        if not 0 <= star < total:
            return star >= total
        return rungs[star][shift - 1] if 0 < shift <= slack else shift <= 0

    for star in range(total):
        for position in range(2 * star, 2 * star + slack + 1):
            here, beyond = reaches(star, position), reaches(star, position + 1)
            _imply(model, beyond, here)
            _imply(model, here, reaches(star + 1, position + 2))
            _imply(model, here, beyond, one[position], other[position])
    # A position between one star and the next is empty.
    for star in range(-1, total):
        for position in range(max(2 * star, 0), min(2 * star + slack + 3, size)):
            for cell in one[position], other[position]:
                _imply(
                    model, reaches(star + 1, position + 1), reaches(star, position), cell.negated()
                )


def _imply(model: CpModel, premise: LiteralT, *options: LiteralT) -> None:
    """Add the clause that if the premise holds, so does one of the options."""
    clause = [not premise if isinstance(premise, bool) else ~premise, *options]
    if not any(literal is True for literal in clause):
        model.add_bool_or([literal for literal in clause if literal is not False])
