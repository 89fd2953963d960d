"""Everything that starbattle raises on purpose."""


class StarBattleError(Exception):
    """The base class of every error that starbattle raises."""


class InputError(StarBattleError, ValueError):
    """A puzzle, a file or an argument is not valid."""


class ParseError(InputError):
    """Text or a picture could not be read as a puzzle.

    `cause` says what is wrong. `source` names the input and `line` gives the line, counted from 1;
    each is None if it is not known.
    """

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class FormatError(InputError):
    """The chosen format cannot hold this board, game or model."""


class ImpossibleError(InputError):
    """No puzzle can meet the request, and the message says why."""


class NotUniqueError(StarBattleError):
    """The call needs exactly one solution, and the puzzle has several or none."""


class NoSolutionError(NotUniqueError):
    """The puzzle has no solution, or none with the given marks, and the call needs one."""


class LimitError(StarBattleError):
    """The work stopped at a limit, so the question is still open."""


class TimeLimitError(LimitError, TimeoutError):
    """The time limit ran out."""


class BudgetError(LimitError):
    """A bounded search used up its attempts, or a count would need tables that are too large."""


class MissingExtraError(StarBattleError, ImportError):
    """An optional dependency is not installed. The message names the install command."""


class WorkerError(StarBattleError):
    """A worker could not be reached, could not return its result, or kept dying on one task."""


class UnchartedWarning(UserWarning):
    """The request lies beyond the boards that are known to generate in reasonable time."""


class SolverError(StarBattleError):
    """A solver's answer failed its check. This is a bug, here or in the solver."""
