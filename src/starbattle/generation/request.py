"""What a caller asks the generator for, checked; and the recipe, which is that request as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from starbattle.errors import ImpossibleError, InputError
from starbattle.generation.options import (
    STRATEGIES,
    STYLES,
    Band,
    Seed,
    a_seed,
    a_symmetry,
    a_technique,
    band,
    board,
    flag,
    optional,
    region_limits,
    size_of,
)
from starbattle.generation.template import Template
from starbattle.solvers.question import Constraints
from starbattle.support.arguments import brief, one_of, whole
from starbattle.vocabulary import Record, counted

_ABOUT_REGIONS = {
    *("room in a region", "confinement", "counting", "crowding", "remainder", "finned count"),
    *("undercount", "overcount"),
}
_CLASHES = (
    (
        "regionless",
        {"min_region", "max_region", "style", "strategy"},
        "there are no regions to shape",
    ),
    ("regionless", {"template", "symmetry"}, "some blocked cells might then be needless"),
    ("template", {"symmetry"}, "draw the symmetric part yourself"),
    ("constraints", {"level", "effort", "technique"}, "ratings know nothing of an added rule"),
)


@dataclass(frozen=True)
class Request:
    """The arguments of `generate`. Build one with `checked`. An option not given is None."""

    size: int
    stars: int
    seed: Seed
    index: int = 0
    """Which puzzle of the seed's endless batch."""
    preset: str | None = None
    level: int | None = None
    strategy: str = "auto"
    min_region: int | None = None
    max_region: int | None = None
    symmetry: str | None = None
    generator: int | None = None
    """The version of the plans. None is the newest."""
    effort: Band | None = None
    technique: str | None = None
    template: Template | None = None
    style: str | None = None
    regionless: bool = False
    constraints: Constraints | None = None

    @classmethod
    def checked(
        cls, size: Any = None, stars: Any = None, seed: Any = None, **options: Any
    ) -> "Request":
        asked = cls(size, stars, seed, **options)
        template = None if asked.template is None else Template.read(asked.template)
        preset = asked.preset
        if template:
            size = size_of(template, preset, size)
        elif (preset, size, stars) == (None, None, None):
            preset = "medium"
        size, stars = board(preset, size, stars)
        request = replace(
            asked,
            size=size,
            stars=stars,
            seed=a_seed(seed),
            index=whole("index", asked.index),
            preset=preset,
            level=optional(whole, "level", asked.level, 1, 5),
            strategy=one_of("strategy", asked.strategy, STRATEGIES),
            symmetry=a_symmetry(asked.symmetry),
            effort=None if asked.effort is None else band(asked.effort),
            technique=None if asked.technique is None else a_technique(asked.technique),
            template=template,
            style=optional(one_of, "style", asked.style, STYLES),
            regionless=flag("regionless", asked.regionless),
        )
        if not (asked.constraints is None or callable(asked.constraints)):
            raise InputError(
                f"constraints is a function add(model, cells), not {brief(asked.constraints)}"
            )
        request._refuse_clashes()
        if template:
            template.check(stars)
        least, most = region_limits(*request.free, asked.min_region, asked.max_region)
        return replace(request, min_region=least, max_region=most)

    def _refuse_clashes(self) -> None:
        options = self.options
        for option, others, why in _CLASHES:
            for other in sorted(options & others) if option in options else ():
                raise InputError(f"{option} does not combine with {other}: {why}")
        if self.constraints and self.strategy not in ("auto", "cpsat"):
            raise InputError("only CP-SAT knows the constraints, so the strategy must be cpsat")
        if self.regionless and (self.level == 3 or self.technique in _ABOUT_REGIONS):
            raise ImpossibleError(f"without regions, no puzzle needs {self.technique or 'level 3'}")

    @classmethod
    def from_recipe(cls, recipe: Mapping[str, Any] | None) -> "Request":
        if not isinstance(recipe, Mapping):
            raise InputError(f"a recipe is the dictionary in puzzle.recipe, not {brief(recipe)}")
        for unknown in recipe.keys() - ({field.name for field in fields(cls)} - {"constraints"}):
            raise InputError(f"this release does not know the recipe's option {brief(unknown)}")
        if recipe.get("seed") is None or not (recipe.get("preset") or recipe.get("size")):
            raise InputError("a recipe needs a seed, and a preset or a size")
        whole("a recipe's generator", recipe.get("generator"), 1)
        return cls.checked(**recipe)

    def __str__(self) -> str:
        text = f"size {self.size} with {counted(self.stars, 'star')}"
        text += f" at level {self.level}" if self.level else ""
        if self.effort:
            least, most = self.effort
            text += f" and an effort of {least:g} " + (
                "or more" if most is None else f"to {most:g}"
            )
        return text + (f" that needs {self.technique}" if self.technique else "")

    @property
    def free(self) -> tuple[int, int]:
        """How many cells, and how many regions, the generator lays out."""
        return self.template.free if self.template else (self.size**2, self.size)

    @property
    def is_even(self) -> bool:
        """Whether the regions must be all, or nearly all, of one size. Generator 5 reads this."""
        cells, regions = self.free
        least, most = self.min_region or 0, self.max_region or 2 * cells
        return (least + 1) * regions > cells or (most - 1) * regions < cells

    @property
    def given(self) -> Record:
        """The fields that are not at their default, as JSON. Constraints show only as present."""
        values = {field: getattr(self, field.name) for field in fields(self)}
        given = {field.name: value for field, value in values.items() if value != field.default}
        if self.template:
            given["template"] = self.template.rows
        return given | ({"constraints": True} if self.constraints else {})

    @property
    def options(self) -> set[str]:
        """The names of the options given, besides the board and the seed."""
        return self.given.keys() - {"generator", "size", "stars", "seed", "index", "preset"}

    @property
    def recipe(self) -> Record | None:
        """The request as JSON; None if it has constraints, which JSON cannot hold."""
        return None if self.constraints else {"generator": self.generator} | self.given
