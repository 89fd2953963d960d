"""One run of the generator: its deadline, and what it reports."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from starbattle.errors import InputError
from starbattle.support.arguments import brief
from starbattle.support.limits import Deadline
from starbattle.vocabulary import counted


@dataclass(frozen=True)
class Progress:
    """How far a call of `generate` has got. It is passed to a `progress` function."""

    phase: str
    """`place`, `grow`, `reshape`, `harden` or `certify`."""
    open_cells: int
    """While reshaping, a count of the cells that are still ambiguous, which falls towards 0.
    While hardening, the cells that the level below leaves open, which rises."""
    restarts: int
    """How many attempts have been given up."""
    seconds: float
    """The time since the call began."""
    effort: float | None = None
    """While hardening towards a band of effort, an estimate of the effort so far."""

    def __str__(self) -> str:
        parts = [self.phase]
        if self.effort is not None:
            parts.append(f"effort about {self.effort:.1f}")
        elif self.open_cells:
            parts.append(f"{counted(self.open_cells, 'cell')} open")
        if self.restarts:
            parts.append(f"attempt {self.restarts + 1}")
        return ", ".join(parts)


@dataclass
class Statistics:
    """Totals of the generator's work. Pass one to `generate` as `stats`, to have a run added."""

    seconds: dict[str, float] = field(default_factory=dict)
    """The time in each phase."""
    proposals: int = 0
    """The changes to regions that were tried."""
    moves: int = 0
    """The changes that were kept."""
    restarts: int = 0
    """The attempts that were given up. Their work counts too, as does that of a failed call."""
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
