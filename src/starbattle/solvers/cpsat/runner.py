"""One call of CP-SAT, which Ctrl-C and a deadline can both end."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice

from ortools.sat.python import cp_model

from starbattle.errors import BudgetError, InputError
from starbattle.support.limits import Deadline
from starbattle.support.threads import interruptibly
from starbattle.vocabulary import Size, Solution, shape_of

_TRUSTED_WORKERS = 9
"""With more workers than this, CP-SAT 9.15 is reported to give false proofs. A proof that there is
no solution is then repeated with this many."""
_UNHEARD = 0.1
"""The seconds for which a call may run without hearing Ctrl-C."""
_SMALL = 500
"""A model with no more variables is mostly solved within that."""


class UnfinishedError(BudgetError):
    """A call used up its budget."""

    def __init__(self, solver: cp_model.CpSolver) -> None:
        super().__init__("CP-SAT used up its budget")
        self._solver = solver

    def proved(self, variables: int) -> dict[int, int]:
        """Return the values that CP-SAT had proved, among the model's first `variables`."""
        domains = (list(each.domain) for each in self._solver.response_proto.tightened_variables)
        first = enumerate(islice(domains, variables))
        return {index: domain[0] for index, domain in first if domain[0] == domain[-1]}


class Collector(cp_model.CpSolverSolutionCallback):
    """A callback that receives every solution until it stops the search."""

    has_stopped = False

    def stop(self) -> None:
        self.has_stopped = True
        self.stop_search()


@dataclass
class Runner:
    """The settings for a series of calls, and their effort so far."""

    deadline: Deadline
    workers: int = 1
    formulation: str = "plain"
    """That of the latest model of a puzzle."""
    branches: int = 0
    conflicts: int = 0
    _has_been_slow: bool = False

    def run(
        self,
        model: cp_model.CpModel,
        formulation: str = "plain",
        budget: float = math.inf,
        collector: Collector | None = None,
        is_brief: bool = False,
    ) -> cp_model.CpSolver | None:
        """Solve a model.

        Returns the solver with a solution, or None if it proves that there is none.

        A model with a decision strategy gives the first solution in that order. `budget` is in
        CP-SAT's deterministic seconds, so that no clock decides when a call is given up.
        A `collector` gets one worker, because several would lose some solutions.

        A call that `is_brief`, as that of a small model is, gets a first try in this thread.
        """
        workers = 1 if collector else self.workers
        is_brief |= not self._has_been_slow and len(model.proto.variables) <= _SMALL
        if is_brief and self.workers == 1 and not collector:
            solver = self._solver(
                model, formulation, budget, min(self.deadline.remaining, _UNHEARD)
            )
            if (status := solver.solve(model)) in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
                return self._concluded(solver, status)
            self._has_been_slow = True
        solved = self._run(model, formulation, budget, workers, collector)
        if solved is None and workers > _TRUSTED_WORKERS:
            return self._run(model, formulation, budget, _TRUSTED_WORKERS)
        return solved

    def _solver(
        self, model: cp_model.CpModel, formulation: str, budget: float, seconds: float
    ) -> cp_model.CpSolver:
        self.deadline.check()
        solver = cp_model.CpSolver()
        settings = solver.parameters
        settings.num_workers = 1
        settings.max_time_in_seconds = seconds
        settings.max_deterministic_time = budget
        settings.fill_tightened_domains_in_response = budget < math.inf
        settings.linearization_level = 2 if formulation == "lp" else 0
        settings.cp_model_presolve = False  # Presolve has given false proofs.
        settings.use_sat_inprocessing = formulation == "probing"
        settings.cp_model_probing_level = 2 if formulation == "probing" else 0
        settings.symmetry_level = 0
        settings.new_linear_propagation = False  # On wide domains it can loop, deaf to any limit.
        settings.at_most_one_max_expansion_size = 5  # A block, or a tile, becomes plain clauses.
        # CP-SAT's own handler reports Ctrl-C as UNKNOWN, and lets the next one kill the process.
        settings.catch_sigint_signal = False
        if len(model.proto.search_strategy):
            settings.search_branching = cp_model.FIXED_SEARCH
        return solver

    def _run(
        self,
        model: cp_model.CpModel,
        formulation: str,
        budget: float,
        workers: int,
        collector: Collector | None = None,
    ) -> cp_model.CpSolver | None:
        solver = self._solver(model, formulation, budget, self.deadline.remaining)
        settings = solver.parameters
        settings.num_workers = workers
        settings.enumerate_all_solutions = collector is not None
        status = interruptibly(partial(solver.solve, model, collector), solver.stop_search)
        found = self._concluded(solver, status)
        if status == cp_model.MODEL_INVALID:
            raise InputError(f"CP-SAT refused the model: {model.validate()}")
        if status == cp_model.FEASIBLE and collector and not collector.has_stopped:
            raise self.deadline.error()
        if status == cp_model.UNKNOWN:
            if budget == math.inf:
                raise self.deadline.error()
            self.deadline.check()
            raise UnfinishedError(solver)
        return found

    def _concluded(self, solver: cp_model.CpSolver, status: object) -> cp_model.CpSolver | None:
        self.branches += solver.num_branches
        self.conflicts += solver.num_conflicts
        return None if status == cp_model.INFEASIBLE else solver


def read_stars(
    solver: cp_model.CpSolver | cp_model.CpSolverSolutionCallback, size: Size
) -> Solution:
    """Read the stars from a solver's answer. The cells are the model's first variables."""
    height, width = shape_of(size)
    starred = compress(range(height * width), solver.response_proto.solution)
    return tuple(divmod(index, width) for index in starred)
