"""Which literals a few units refute. A literal is a cell's number for a star there, or `~number`.

A *witness* is a set of stars that agrees with the position and keeps the rule, though it breaks
some units. Units that refute a literal must include one that is broken by each witness in which
the literal is true. So CP-SAT is asked about such units, and either confirms them or gives another
witness. What is found depends only on what the rule means, and not on the witnesses.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from starbattle.propagation.position import Position
from starbattle.support.forks import cached_property
from starbattle.support.limits import clock
from starbattle.units import Units
from starbattle.vocabulary import Grid, Unit, grid_of

if TYPE_CHECKING:
    from starbattle.solvers.cpsat.switches import Switches


def switches(position: Position, units: Units, some: Sequence[Unit], is_free: Grid) -> "Switches":
    with clock.loading():
        from starbattle.solvers.cpsat.switches import Switches
    stars = grid_of(position.decided(True), position.regions.shape)
    return Switches(units, some, is_free, stars, position.deadline)


class Refuter:
    """Refutes literals in one position, by the `units` and any rule that they have.

    It starts from those `witnesses` that fit the position, and adds its own to them.
    """

    def __init__(self, position: Position, units: Units, witnesses: deque[Grid]) -> None:
        self._position, self._units, self._witnesses = position, units, witnesses
        self._open_units, area = position.open_units(), position.regions.size
        members = [units.inside([unit]) for unit in self._open_units]
        self._members = np.array(members, np.float32).reshape(-1, area)
        self._takes = np.array([units.counts[unit] for unit in self._open_units])
        stars = grid_of(position.decided(True), position.regions.shape).ravel()
        known = np.array(witnesses, bool).reshape(-1, area)
        known = known[((known == stars) | position.open_grid().ravel()).all(1)]
        is_kept = known @ self._members.T == self._takes
        order = np.argsort(-is_kept.sum(1), kind="stable")  # The first witness is branched on.
        self._count = len(known)
        self._keeping, self._starring = _sets(is_kept[order]), _sets(known[order])
        """For each unit and each cell, the set of witnesses that keep it, or have a star there."""
        self._broken: dict[int, list[int]] = {}

    def refuted(self, literals: Sequence[int], most: int) -> list[int]:
        """Those that some units refute, with `most` units at most for each."""
        left, refuted = list(literals), list[int]()
        while left:  # Each turn settles a literal, or rules out a set of units for one.
            self._position.deadline.check()
            units = next(self._hitting(self._showing(left[0]), most), None)
            if units is None:
                del left[0]
                continue
            keeping = -1
            for unit in units:
                keeping &= self._keeping[unit]
            untried = [each for each in left if not self._showing(each) & keeping]
            if not self._find_witness(units, untried):
                refuted += untried
                left = [each for each in left if each not in untried]
        return refuted

    def against(self, literal: int, fewest: int) -> tuple[Unit, ...]:
        """The first units that refute a literal, for which so many do, and no fewer."""
        while self._find_witness(
            units := min(map(sorted, self._hitting(self._showing(literal), fewest))), [literal]
        ):
            self._position.deadline.check()
        return tuple(self._open_units[unit] for unit in units)

    def _showing(self, literal: int) -> int:
        """The set of witnesses in which a literal is true."""
        if literal >= 0:
            return self._starring[literal]
        return self._starring[~literal] ^ (1 << self._count) - 1

    def _hitting(self, witnesses: int, most: int) -> Iterator[tuple[int, ...]]:
        """Yield sets of at most so many units, of which each of these witnesses breaks one."""
        if not witnesses:
            yield ()
        elif most:
            for unit in self._broken_by(witnesses & -witnesses):
                if not (left := witnesses & self._keeping[unit]):
                    yield (unit,)
                elif most > 1:
                    yield from ((unit, *rest) for rest in self._hitting(left, most - 1))

    def _broken_by(self, witness: int) -> list[int]:
        if witness not in self._broken:
            self._broken[witness] = [at for at, it in enumerate(self._keeping) if not it & witness]
        return self._broken[witness]

    @cached_property
    def _switches(self) -> "Switches":
        position = self._position
        return switches(position, self._units, self._open_units, position.open_grid())

    def _find_witness(self, units: Sequence[int], any_of: Sequence[int]) -> bool:
        if (stars := self._switches.find(units, any_of)) is None:
            return False
        self._witnesses.append(stars)
        bit, is_kept = 1 << self._count, self._members @ stars == self._takes
        self._count += 1
        for sets, members in (self._keeping, is_kept), (self._starring, stars):
            for at in np.flatnonzero(members).tolist():
                sets[at] |= bit
        return True


def _sets(table: Grid) -> list[int]:
    """Each column of a table of Booleans, as the bits of a number."""
    return [int.from_bytes(bytes(it), "little") for it in np.packbits(table.T, 1, "little")]
