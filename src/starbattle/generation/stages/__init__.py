"""The stages of a plan. Each is a small frozen value, kept beside its kernels."""

from abc import ABC, abstractmethod
from typing import ClassVar

from starbattle.generation.draft import Draft
from starbattle.generation.job import Job


class Stage(ABC):
    """One step towards a puzzle. Its fields are the numbers that steer it."""

    phase: ClassVar[str] = "reshape"
    """The name under which progress and statistics show it."""

    @abstractmethod
    def run(self, draft: Draft, job: Job) -> None:
        """Change the draft, or raise `BudgetError` to have the plan started again."""
