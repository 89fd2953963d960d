"""What a caller asks the generator for, checked; and the recipe, which is that request as JSON."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import Any

from starbattle.arguments import board_size, brief, one_of, whole
from starbattle.errors import ImpossibleError, InputError
from starbattle.puzzle import usual_stars
from starbattle.vocabulary import LARGEST, Record, counted

PRESETS = {"easy": (6, 1), "medium": (8, 1), "hard": (10, 2)}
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

    @classmethod
    def checked(
        cls,
        preset: str | None = None,
        size: int | None = None,
        stars: int | None = None,
        seed: Seed | None = None,
        index: int = 0,
        level: int | None = None,
        strategy: str = "auto",
        min_region: int | None = None,
        max_region: int | None = None,
        symmetry: str | None = None,
    ) -> "Request":
        if preset is None and size is None and stars is None:
            preset = "medium"
        size, stars = board(preset, size, stars)
        return cls(
            size,
            stars,
            a_seed(seed),
            whole("index", index),
            preset,
            None if level is None else whole("level", level, 1, 5),
            one_of("strategy", strategy, STRATEGIES),
            *_region_limits(size, min_region, max_region),
            _symmetry(symmetry),
        )

    @classmethod
    def from_recipe(cls, recipe: Mapping[str, Any] | None) -> "Request":
        if not isinstance(recipe, Mapping):
            raise InputError(f"a recipe is the dictionary in puzzle.recipe, not {brief(recipe)}")
        options = dict(recipe)
        version = options.pop("generator", None)
        for unknown in options.keys() - {field.name for field in fields(cls)}:
            raise InputError(f"this release does not know the recipe's option {brief(unknown)}")
        if options.get("seed") is None or not (options.get("preset") or options.get("size")):
            raise InputError("a recipe needs a seed, and a preset or a size")
        request = cls.checked(**options)
        if version != request.generator:
            raise InputError(
                f"this release replays such recipes of generator {request.generator}, "
                f"not {brief(version)}"
            )
        return request

    def __str__(self) -> str:
        level = f" at level {self.level}" if self.level else ""
        return f"size {self.size} with {counted(self.stars, 'star')}{level}"

    @property
    def generator(self) -> int:
        """The version, which goes up for just those requests that come to give another puzzle."""
        return 2 if self.level == 5 and self.stars >= 4 and self.size <= 25 else 1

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
