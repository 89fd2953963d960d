"""The last resort: ask a solver, and say that this is what happened."""

from dataclasses import dataclass

from starbattle.explaining.own_rule.refuting import switches
from starbattle.explaining.own_rule.words import literal_of, step_against
from starbattle.explaining.paring import pared
from starbattle.explaining.path import ANY_COST, Cost, Offer, Path, StepOrder, Technique
from starbattle.explaining.step import CHOICE, Step
from starbattle.propagation.position import Position
from starbattle.propagation.sentences import are_empty, are_stars, say
from starbattle.puzzle import without_rule
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import Cell, cells_of

_TRIES = 40


@dataclass(frozen=True)
class Search(Technique):
    effort: int

    @property
    def most_effort(self) -> int:
        return self.effort

    def advance(self, path: Path) -> int | None:
        """On a unique puzzle: give away the stars of the units that have the fewest open cells."""
        position = path.position
        solution = path.oracle and path.oracle.find(position.marks())
        if not solution:
            return None
        left = {unit: position.open_in([unit]).sum() for unit in position.open_units()}
        tightest = position.open_in(unit for unit in left if left[unit] == min(left.values()))
        position.mark(star for star in solution if tightest[star])
        return self.effort

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        oracle = path.oracle
        if not oracle or under < ANY_COST or not path.position.open_cells:
            return None
        return Offer((order.heaviest,), lambda: self._step(path.position, oracle))

    def _step(self, position: Position, oracle: Oracle) -> Step:
        """Find a move that every solution from here shares, or else a move of one of them."""
        marks = position.marks()
        stars, free = set(oracle.find(marks) or ()), set[Cell]()
        homes = {cell: position.units.home_of(cell) for cell in cells_of(position.open_grid())}
        left = {unit: position.open_in([unit]).sum() for unit in set(homes.values())}
        cells = sorted(homes, key=lambda cell: (cell not in stars, left[homes[cell]]))
        name, chosen = CHOICE, cells[0]
        text = say("choice", cells=[chosen])
        for _, cell in zip(
            range(_TRIES), (cell for cell in cells if cell not in free), strict=False
        ):
            if other := oracle.find(marks | {cell: cell not in stars}):
                free |= stars ^ set(other)
                continue
            if step := _by_own_rule(position, cell, cell in stars, self.level):
                return step
            claim = (are_stars if cell in stars else are_empty)([cell])
            name, chosen, text = self.name, cell, say("search", claim=claim)
            break
        star, empty = ((chosen,), ()) if chosen in stars else ((), (chosen,))
        pointer = f"No short argument was found here. Try the ways to fill {homes[chosen]}."
        return Step(
            name, self.level, text, star, empty, units=position.open_units(), pointer=pointer
        )


def _by_own_rule(position: Position, cell: Cell, is_star: bool, level: int) -> Step | None:
    """The step for a mark that search has found, if that rests on a rule of the user's own."""
    if not position.own_rule:
        return None
    oracle = Oracle(without_rule(position.puzzle()), position.deadline)
    if not oracle.find(position.marks() | {cell: not is_star}):
        return None
    units, wrong = position.open_units(), [literal_of(cell, not is_star, position)]
    model = switches(position, position.units, units, position.open_grid())
    needed = pared(range(len(units))[::-1], lambda on: model.find(on, wrong) is None)
    return step_against(wrong, tuple(units[at] for at in needed[::-1]), position, level)
