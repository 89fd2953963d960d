"""The technique of a user's own rule: with a few units, the rule decides a cell."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from weakref import WeakKeyDictionary

import numpy as np

from starbattle.explaining.own_rule.refuting import Refuter
from starbattle.explaining.own_rule.words import cell_of, step_against
from starbattle.explaining.path import ANY_COST, Cost, Offer, Path, StepOrder, Technique
from starbattle.propagation.position import Position
from starbattle.vocabulary import Grid

_MOST_WITNESSES, _MOST_POSITIONS = 1000, 10_000


@dataclass
class _Memory:
    """What has been learnt on one position, while its marks and its regions change."""

    witnesses: deque[Grid] = field(default_factory=lambda: deque(maxlen=_MOST_WITNESSES))
    without_rule: deque[Grid] = field(default_factory=lambda: deque(maxlen=_MOST_WITNESSES))
    refuted: dict[bytes, list[tuple[list[int], list[int]]]] = field(default_factory=dict)
    """For each state of the position, and for 0, 1, 2... units: the literals that so many refute
    and no fewer; and those of them for which they need the rule."""


_memories = WeakKeyDictionary[Position, _Memory]()


@dataclass(frozen=True)
class ByOwnRule(Technique):
    """It decides the cells that take the fewest units, and would take more without the rule."""

    effort: int
    units: int
    """The most units that an argument may use."""
    most_open: int
    """Among more open cells, no such argument is looked for."""

    @property
    def most_effort(self) -> int:
        return self.effort

    def advance(self, path: Path) -> int | None:
        literals, _ = self._refuted(path.position)
        for literal in literals:
            path.position.decide(cell_of(literal, path.position), literal < 0)
        return self.effort if literals else None

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        position, rule = path.position, path.position.own_rule
        if under < ANY_COST or not rule:
            return None
        if not (position.open_cells or rule.is_kept_by(position.decided(True))):
            return Offer((0,), lambda: step_against((), (), position, self.level))
        literals, size = self._refuted(position)
        if not literals:
            return None
        literals = sorted(literals, key=lambda it: cell_of(it, position) not in rule.scope)
        refuter = Refuter(position, position.units, _memory(position).witnesses)
        units = refuter.against(literals[0], size)
        return Offer((size,), lambda: step_against(literals, units, position, self.level))

    def _refuted(self, position: Position) -> tuple[list[int], int]:
        sizes = range(self.units + 1 if position.open_cells <= self.most_open else 0)
        found = zip(sizes, _by_size(position), strict=False)
        return next(((literals, size) for size, literals in found if literals), ([], 0))


def _memory(position: Position) -> _Memory:
    return _memories.setdefault(position, _Memory())


def _by_size(position: Position) -> Iterator[list[int]]:
    """Yield the literals that are refuted by the rule alone, then by it and one unit, and so on."""
    memory, is_open = _memory(position), position.open_grid()
    if len(memory.refuted) > _MOST_POSITIONS:
        memory.refuted.clear()
    state = [is_open, np.array(position.decided(True))]
    state += [np.where(is_open, layout, -1) for layout in position.units.layouts]
    state.append(np.array([position.need(unit) for unit in position.open_units()]))
    known = memory.refuted.setdefault(sha256(b"".join(map(np.ndarray.tobytes, state))).digest(), [])
    yield from (needing for _, needing in known)
    cells = np.flatnonzero(is_open).tolist()
    done = {literal for refuted, _ in known for literal in refuted}
    left = [it for it in [*(~cell for cell in cells), *cells] if it not in done]
    refuter = Refuter(position, position.units, memory.witnesses)
    for size in range(len(known), len(position.open_units()) + 1):
        refuted = needing = sorted(refuter.refuted(left, size), key=left.index)
        if refuted and size:
            plain = Refuter(position, position.units.without_own_rule(), memory.without_rule)
            anyway = plain.refuted(refuted, size)
            needing = [literal for literal in refuted if literal not in anyway]
        known.append((refuted, needing))
        yield needing
        left = [literal for literal in left if literal not in refuted]
