"""The solutions of a caller's model, as boards: each once, however its other variables vary."""

from collections.abc import Iterator

from starbattle.errors import TimeLimitError
from starbattle.puzzle import units_of
from starbattle.solvers.cpsat.constraints import add_givens, exclude
from starbattle.solvers.cpsat.exposed import Model
from starbattle.solvers.cpsat.rule_model import without_steering
from starbattle.solvers.cpsat.runner import Collector, Runner, read_stars
from starbattle.solvers.question import Assumptions
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Size, Solution

_MOST_REPEATS = 100


class _Boards(Collector):
    """Collects distinct boards, until it has enough or keeps meeting ones that it already has."""

    def __init__(self, size: Size, wanted: int) -> None:
        super().__init__()
        self.boards: dict[Solution, None] = {}
        self._size, self._wanted, self._repeats = size, wanted, 0

    def on_solution_callback(self) -> None:
        board = read_stars(self, self._size)
        self._repeats = self._repeats + 1 if board in self.boards else 0
        self.boards[board] = None
        if len(self.boards) >= self._wanted or self._repeats >= _MOST_REPEATS:
            self.stop()


def listed(built: Model, assume: Assumptions, deadline: Deadline) -> Iterator[Solution]:
    """Yield the model's distinct boards.

    They are found in batches. Each batch excludes all earlier boards, and is as large as they are
    together.
    """
    model, runner, found = built.model.clone(), Runner(deadline), 0
    uncounted = units_of(built.puzzle).uncounted()
    without_steering(model)
    add_givens(model, built.cells, assume)
    while True:
        collector = _Boards(built.puzzle.size, max(found, 1))
        try:
            runner.run(model, built.formulation, collector=collector)
        except TimeLimitError:
            yield from collector.boards
            raise
        yield from collector.boards
        if not collector.has_stopped:
            return
        for board in collector.boards:
            exclude(model, built.cells, board, uncounted)
        found += len(collector.boards)
