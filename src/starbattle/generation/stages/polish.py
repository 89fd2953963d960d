"""Polishing a solved layout, to make its regions round and their dead ends no giveaway."""

from dataclasses import dataclass

from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Annealing, anneal


@dataclass(frozen=True)
class Polish(Stage):
    """Anneal the shape in rounds, by moves after which propagation still solves the layout."""

    annealing: Annealing
    proposals: int
    """The moves that one round tries."""
    rounds: tuple[int, int]
    """The fewest rounds, and the most. It goes on between them while the tell is too high."""
    most_tell: int
    """In per cent. It holds for later stages too."""

    def run(self, draft: Draft, job: Job) -> None:
        position, (fewest, most) = draft.position(), self.rounds
        draft.layout.most_tell = self.most_tell
        for done in range(most):
            draft.measure()
            if done >= fewest and draft.layout.surplus_ends <= 0:
                return
            anneal(position, draft, self.annealing, self.proposals, draft.regions.size + 1, job)
