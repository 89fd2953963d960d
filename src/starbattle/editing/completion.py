"""Making a unique puzzle round the editor's locked regions.

The generator works from a template. The user never sees that, so errors speak of locked regions.
"""

import warnings

import numpy as np

from starbattle.editing.splits import splits
from starbattle.errors import (
    BudgetError,
    ImpossibleError,
    InputError,
    TimeLimitError,
    UnchartedWarning,
)
from starbattle.generation.generate import generate
from starbattle.generation.options import Seed, board
from starbattle.generation.template import Template
from starbattle.puzzle import Puzzle, has_classic_units
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED


def completed(
    puzzle: Puzzle, locked: frozenset[int], seed: Seed | None, time_limit: float | None
) -> Puzzle:
    """Generate a unique puzzle that keeps the blocked cells and the `locked` ones.

    The locked cells must make up whole regions.
    """
    board(None, puzzle.size, puzzle.stars, puzzle.rules)  # Refuses too many stars.
    rows = np.where(puzzle.regions == BLOCKED, "#", ".").astype(object)
    for cell in locked:
        rows.flat[cell] = puzzle.regions.item(cell)
    for split in splits(puzzle):
        if rows[split.body[0]] == split.region:
            raise InputError(f"the locked region {split}: unlock it")
    advice = ": unlock a region" if locked else ""
    if has_classic_units(puzzle) and (obstacle := Template.read(rows).obstacle(puzzle.stars)):
        raise ImpossibleError(obstacle.fact + advice)
    seconds = Deadline.budgeted(time_limit).seconds
    retry = "try again, or unlock a region" if locked else "try again"
    try:
        with warnings.catch_warnings(action="ignore", category=UnchartedWarning):
            return generate(
                template=rows,
                stars=puzzle.stars,
                rules=puzzle.rules,
                seed=seed,
                time_limit=seconds,
                progress=False,
            )
    except ImpossibleError as error:
        kept = "locked regions" if locked else "blocked cells"
        raise ImpossibleError(f"no unique puzzle can be made round the {kept}{advice}") from error
    except TimeLimitError as error:
        raise TimeLimitError(f"no unique puzzle was found in {seconds:g} s: {retry}") from error
    except BudgetError as error:
        raise BudgetError(f"no unique puzzle was found: {retry}") from error
