"""Generating one puzzle."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from starbattle.generation.impossible import refuse_if_impossible
from starbattle.generation.job import Job, Progress, Statistics
from starbattle.generation.options import Seed
from starbattle.generation.pipeline import make
from starbattle.generation.reach import check_reach
from starbattle.generation.request import Request
from starbattle.own_rule import Constraints
from starbattle.puzzle import Puzzle
from starbattle.rules import Rules
from starbattle.support.limits import Deadline
from starbattle.support.progress import is_watched, meter
from starbattle.support.threads import threads
from starbattle.vocabulary import Size


def generate(
    preset: str | None = None,
    *,
    size: Size | None = None,
    stars: int | None = None,
    seed: Seed | None = None,
    level: int | None = None,
    strategy: str = "auto",
    min_region: int | None = None,
    max_region: int | None = None,
    symmetry: str | None = None,
    effort: tuple[float | None, float | None] | None = None,
    technique: str | None = None,
    allow: Iterable[str] | None = None,
    plain: bool = False,
    template: Any = None,
    style: str | None = None,
    regionless: bool = False,
    constraints: Constraints | None = None,
    rules: Rules | None = None,
    twins: int | None = None,
    jobs: int = 1,
    time_limit: float | None = None,
    progress: bool | Callable[[Progress], object] | None = None,
    stats: Statistics | None = None,
) -> Puzzle:
    """Make a puzzle that CP-SAT has proved unique. The same arguments give the same puzzle.

    Give a preset (`easy`, `medium`, `hard`), a size, or a template.

    Args:
        preset: `easy` is 6 by 6, `medium` 8 by 8, and `hard` 10 by 10 with two stars.
        size: The cells along a side, from 4 to 256; or `(rows, columns)`, with `rules`.
        stars: The stars in each row, column and region: at most a quarter of the size. The default
            is `(size - 1) // 4`, and at least 1.
        seed: A number or any text. Without one, one is drawn and kept in the recipe.
        level: Exactly this level of reasoning, from 1 to 5.
        strategy: How the board is made unique: `auto`, `logic`, `backtrack` or `cpsat`.
        min_region, max_region: The fewest and the most cells in a region.
        symmetry: A symmetry of the regions: `half-turn` or `diagonal`.
        effort: A band `(least, most)` that holds the rating's effort. None leaves an end open.
        technique: The name of a technique that the puzzle needs. Its explanation shows it, twice
            or more where it can.
        allow: Beyond level 1, the puzzle is solved with these techniques and `technique` alone.
        plain: Every step of the puzzle's explanation is plain.
        template: Rows in which `.` is free, `#` is blocked, and each other label is a region.
        style: The look of the regions: `round` or `winding`.
        regionless: Make a puzzle whose only clues are blocked cells, each of them needed. Unless
            you ask for a level, it may be of any level.
        constraints: A rule of your own, as in `Rules`. The puzzle carries it, and has a second
            solution without it.
        rules: The `Rules` of a variant. Without any one rule that they add, the puzzle has a second
            solution.
        twins: How many further boards to lay out, which the same stars solve. Each is needed.
        jobs: How many cores the rating of large, deep candidates may use. The puzzle is the same.
        time_limit: Seconds, after which it raises `TimeLimitError`.
        progress: After a second, progress is shown in a terminal or a notebook. This turns that on
            or off, or is a function that is called with each `Progress`.
        stats: A `Statistics`, to which the run is added.

    >>> import starbattle as sb
    >>> puzzle = sb.generate(size=14, stars=3, level=3, seed=1)
    >>> len(puzzle.solution), sb.rate(puzzle).level
    (42, 3)
    """
    request = Request.checked(
        preset=preset,
        size=size,
        stars=stars,
        seed=seed,
        level=level,
        strategy=strategy,
        min_region=min_region,
        max_region=max_region,
        symmetry=symmetry,
        effort=effort,
        technique=technique,
        allow=allow,
        plain=plain,
        template=template,
        style=style,
        regionless=regionless,
        constraints=constraints,
        rules=rules,
        twins=twins,
    )
    check_reach(request)
    is_shown = is_watched() if progress is None else progress and not callable(progress)
    with threads(jobs), meter("generating", 1, bool(is_shown)) as shown:
        listener = (
            progress if callable(progress) else lambda now: setattr(shown, "status", str(now))
        )
        return make(request, Job(Deadline(time_limit), stats, listener))


def regenerate(recipe: Mapping[str, Any] | None, *, time_limit: float | None = None) -> Puzzle:
    """Make the puzzle of a recipe again. Raises `InputError` for a recipe that it cannot replay.

    Args:
        recipe: As in `puzzle.recipe`.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> puzzle = sb.generate("hard")
    >>> sb.regenerate(puzzle.recipe) == puzzle
    True
    """
    request = Request.from_recipe(recipe)
    refuse_if_impossible(request)
    return make(request, Job(Deadline(time_limit)))
