"""What a caller asks the generator for, checked; and the recipe, which is that request as JSON."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from starbattle.errors import ImpossibleError, InputError
from starbattle.puzzle import usual_stars
from starbattle.support.arguments import board_size, brief, one_of, whole
from starbattle.vocabulary import LARGEST, Record, counted

PRESETS = {"easy": (6, 1), "medium": (8, 1), "hard": (10, 2)}
"""Frozen, like their plans."""
STRATEGIES = "auto", "logic", "backtrack", "cpsat"
SYMMETRIES = "half-turn", "diagonal"

Seed = int | str
_LONGEST_SEED = 1000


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

    @classmethod
    def checked(
        cls, size: Any = None, stars: Any = None, seed: Any = None, **options: Any
    ) -> "Request":
        asked = cls(size, stars, seed, **options)
        preset = "medium" if (asked.preset, size, stars) == (None, None, None) else asked.preset
        size, stars = board(preset, size, stars)
        least, most = _region_limits(size, asked.min_region, asked.max_region)
        return replace(
            asked,
            size=size,
            stars=stars,
            seed=a_seed(seed),
            index=whole("index", asked.index),
            preset=preset,
            level=None if asked.level is None else whole("level", asked.level, 1, 5),
            strategy=one_of("strategy", asked.strategy, STRATEGIES),
            min_region=least,
            max_region=most,
            symmetry=_symmetry(asked.symmetry),
        )

    @classmethod
    def from_recipe(cls, recipe: Mapping[str, Any] | None) -> "Request":
        if not isinstance(recipe, Mapping):
            raise InputError(f"a recipe is the dictionary in puzzle.recipe, not {brief(recipe)}")
        for unknown in recipe.keys() - {field.name for field in fields(cls)}:
            raise InputError(f"this release does not know the recipe's option {brief(unknown)}")
        if recipe.get("seed") is None or not (recipe.get("preset") or recipe.get("size")):
            raise InputError("a recipe needs a seed, and a preset or a size")
        whole("a recipe's generator", recipe.get("generator"), 1)
        return cls.checked(**recipe)

    def __str__(self) -> str:
        level = f" at level {self.level}" if self.level else ""
        return f"size {self.size} with {counted(self.stars, 'star')}{level}"

    @property
    def options(self) -> set[str]:
        """What it asks for besides a board and a seed."""
        return self.recipe.keys() - {"generator", "size", "stars", "seed", "index", "preset"}

    @property
    def recipe(self) -> Record:
        given = {field.name for field in fields(self) if getattr(self, field.name) != field.default}
        return {"generator": self.generator} | {k: v for k, v in asdict(self).items() if k in given}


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


def _region_limits(size: int, least: int | None, most: int | None) -> tuple[int | None, int | None]:
    least = None if least is None else whole("min_region", least, 1)
    most = None if most is None else whole("max_region", most, 1)
    if (least or size) > size or (most or size) < size:
        limit = f"at least {least}" if (least or size) > size else f"at most {most}"
        raise ImpossibleError(
            f"the {size} regions have {size} cells on average, so they cannot all have {limit}"
        )
    return least, most


def _symmetry(symmetry: str | None) -> str | None:
    if symmetry in ("mirror", "left-right", "horizontal", "vertical"):
        raise ImpossibleError(
            "a mirrored layout is never unique: its one solution would be mirrored too, so stars "
            "would touch across the middle, or some rows would hold an odd number and some an even"
        )
    return None if symmetry in (None, "none") else one_of("symmetry", symmetry, SYMMETRIES)
