"""What a caller asks the generator for, checked; and the recipe, which is that request as JSON."""

import math
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from starbattle.errors import ImpossibleError, InputError
from starbattle.generation.template import Template
from starbattle.puzzle import usual_stars
from starbattle.solvers.question import Constraints
from starbattle.support.arguments import board_size, brief, one_of, whole
from starbattle.vocabulary import LARGEST, Record, counted

PRESETS = {"easy": (6, 1), "medium": (8, 1), "hard": (10, 2)}
"""Frozen, like their plans."""
STRATEGIES = "auto", "logic", "backtrack", "cpsat"
SYMMETRIES = "half-turn", "diagonal"
STYLES = "round", "winding"

Seed = int | str
Band = tuple[float, float | None]
"""The least and the most. None is no limit."""
T = TypeVar("T")

_LONGEST_SEED = 1000
_MOST_EFFORT = 100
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
    """Build one with `checked`. None is an option that was not given."""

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
            size = _size_of(template, preset, size)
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
            level=_optional(whole, "level", asked.level, 1, 5),
            strategy=one_of("strategy", asked.strategy, STRATEGIES),
            symmetry=_symmetry(asked.symmetry),
            effort=None if asked.effort is None else _band(asked.effort),
            technique=_technique(asked.technique),
            template=template,
            style=_optional(one_of, "style", asked.style, STYLES),
            regionless=_flag("regionless", asked.regionless),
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
        if self.technique and (least := _technique_levels()[self.technique]) > (self.level or 5):
            raise ImpossibleError(
                f"{self.technique} is of level {least}, so no puzzle of level {self.level} needs it"
            )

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
        """Whether its limits leave the regions all, or nearly all, of one size."""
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
        """What it asks for besides a board and a seed."""
        return self.given.keys() - {"generator", "size", "stars", "seed", "index", "preset"}

    @property
    def recipe(self) -> Record | None:
        """None if it holds a function, which JSON cannot."""
        return None if self.constraints else {"generator": self.generator} | self.given


def _optional(check: Callable[..., T], name: str, value: Any, *limits: Any) -> T | None:
    return None if value is None else check(name, value, *limits)


def _flag(name: str, value: Any) -> bool:
    if value not in (True, False, None):
        raise InputError(f"{name} is True or False, not {brief(value)}")
    return bool(value)


def _size_of(template: Template, preset: str | None, size: int | None) -> int:
    drawn = len(template.rows)
    if (asked := board(preset, size, None)[0] if preset else size) not in (None, drawn):
        raise InputError(f"the template has size {drawn}, and not {brief(asked)}")
    return drawn


def _band(effort: Any) -> Band:
    try:
        least, most = [] if isinstance(effort, str | bytes) else list(effort)
        least, most = float(least or 0), math.inf if most is None else float(most)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"effort is a band, such as (8, 10), not {brief(effort)}") from None
    if not 0 <= least <= most or least > _MOST_EFFORT:
        raise InputError(
            f"a band of effort runs upwards, from a start between 0 and {_MOST_EFFORT}; "
            f"not from {least:g} to {most:g}"
        )
    if math.ceil(round(least * 100, 6)) > round(min(most, 2 * _MOST_EFFORT) * 100, 6):
        raise ImpossibleError(f"an effort has two decimals, so none lies from {least} to {most}")
    return least, None if most == math.inf else most


def a_seed(seed: Seed | None) -> Seed:
    """The seed in its one spelling. Without one, a new one is drawn."""
    if seed is None:
        return secrets.randbelow(2**53)
    if not isinstance(seed, str):
        seed = whole("a seed that is not text", seed)
    if len(seed) > _LONGEST_SEED if isinstance(seed, str) else seed >= 10**_LONGEST_SEED:
        raise InputError(f"a seed has at most {_LONGEST_SEED} characters")
    if not isinstance(seed, str) or (seed.isascii() and seed.isdigit()):
        return int(seed)
    with suppress(UnicodeError):  # An ASCII locale hands over an argument's UTF-8 undecoded.
        return seed.encode(errors="surrogateescape").decode()
    return seed


def board(preset: str | None, size: int | None, stars: int | None) -> tuple[int, int]:
    """The size and the stars that these arguments mean, if such a board exists."""
    if preset is not None:
        chosen = PRESETS[one_of("a preset", preset, PRESETS)]
        if size not in (None, chosen[0]) or stars not in (None, chosen[1]):
            raise InputError(
                f"the preset {preset} is size {chosen[0]} with {counted(chosen[1], 'star')}: "
                "give a preset, or a size and stars"
            )
        return chosen
    if stars is not None:
        stars = whole("stars", stars, 1, LARGEST**2)
    if size is None:
        raise InputError("give a size together with the stars")
    size = board_size(size)
    stars = stars or usual_stars(size)
    if size < 4 * stars:
        raise ImpossibleError(
            f"{stars} stars a row need a size of at least {4 * stars}, not {size}: two adjacent "
            f"rows hold {2 * stars} stars, no two in the same or neighbouring columns, which takes "
            f"{4 * stars - 1} columns; and with just that many, every other column stays empty"
        )
    return size, stars


def region_limits(cells: int, regions: int, least: Any, most: Any) -> tuple[int | None, int | None]:
    """`min_region` and `max_region`, if so many regions could keep them."""
    least, most = _optional(whole, "min_region", least, 1), _optional(whole, "max_region", most, 1)
    is_crowded = (least or 0) * regions > cells
    if is_crowded or (most or cells) * regions < cells:
        limit = f"at least {least}" if is_crowded else f"at most {most}"
        raise ImpossibleError(
            f"the {regions} regions have {cells / regions:.3g} cells on average, "
            f"so they cannot all have {limit}"
        )
    return least, most


def _symmetry(symmetry: str | None) -> str | None:
    if symmetry in ("mirror", "left-right", "horizontal", "vertical"):
        raise ImpossibleError(
            "a mirrored layout is never unique: its one solution would be mirrored too, so stars "
            "would touch across the middle, or some rows would hold an odd number and some an even"
        )
    return None if symmetry in (None, "none") else one_of("symmetry", symmetry, SYMMETRIES)


def _technique_levels() -> dict[str, int]:
    from starbattle.logic.ladder import technique_levels

    return technique_levels()


def _technique(name: Any) -> str | None:
    return None if name is None else one_of("technique", name, _technique_levels())
