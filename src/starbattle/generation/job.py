"""One run of the generator: its sources of chance and of time, and what it reports."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from starbattle.errors import InputError
from starbattle.support.arguments import brief
from starbattle.support.limits import Deadline
from starbattle.vocabulary import counted


@dataclass(frozen=True)
class Progress:
    """Where a generation stands."""

    phase: str
    """`place`, `grow`, `reshape`, `harden` or `certify`."""
    open_cells: int
    """While reshaping: the cells that logic leaves open, or where the latest rival differs; on a
    large board with much room, those that do not yet suit the planned solve.
    While hardening: the cells that the level below leaves open."""
    restarts: int
    seconds: float
    effort: float | None = None
    """While hardening towards a band: an estimate."""

    def __str__(self) -> str:
        cells = f", {counted(self.open_cells, 'cell')} open" * bool(self.open_cells)
        if self.effort is not None:
            cells = f", effort about {self.effort:.1f}"
        return self.phase + cells + f", attempt {self.restarts + 1}" * bool(self.restarts)


@dataclass
class Statistics:
    """Pass one to `generate` as `stats`, and the run is added to it, also if it fails."""

    seconds: dict[str, float] = field(default_factory=dict)
    """The time in each phase."""
    proposals: int = 0
    moves: int = 0
    """The changes of regions that were tried, and those that were kept."""
    restarts: int = 0
    solver_calls: int = 0
    """The searches for a rival, and the two calls of CP-SAT that certify."""

    def __str__(self) -> str:
        phases = ", ".join(f"{phase} {seconds:.3f} s" for phase, seconds in self.seconds.items())
        tallies = counted(self.restarts, "restart"), counted(self.solver_calls, "solver call")
        moves = f"{counted(self.moves, 'move')} of {self.proposals:,} tried"
        return f"{phases}; {moves}, {', '.join(tallies)}"


class Job:
    def __init__(
        self,
        deadline: Deadline,
        stats: Statistics | None = None,
        listener: Callable[[Progress], object] | None = None,
    ) -> None:
        if not isinstance(stats, Statistics | None):
            raise InputError(f"stats takes a Statistics() to fill in, not {brief(stats)}")
        self.deadline, self.stats, self._listener = deadline, stats or Statistics(), listener
        self._phase = ""
        self._efforts: tuple[float, ...] = ()

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        self._phase, started = name, self.deadline.elapsed
        try:
            self.report()
            yield
        finally:
            seconds = self.stats.seconds
            seconds[name] = seconds.get(name, 0) + self.deadline.elapsed - started

    def report(self, open_cells: int = 0, effort: float | None = None) -> None:
        """Tell the listener, and stop here if the time is up."""
        if effort is not None:
            seen = effort, *self._efforts
            self._efforts = min(seen), max(seen)
        self.deadline.check()
        if self._listener:
            restarts, seconds = self.stats.restarts, self.deadline.elapsed
            self._listener(Progress(self._phase, open_cells, restarts, seconds, effort))

    @property
    def efforts_seen(self) -> str:
        """A sentence for a run that fails, if it was steering by effort."""
        if not self._efforts:
            return ""
        return ". The efforts seen ran from about {:.1f} to {:.1f}".format(*self._efforts)
