"""The generator's options, and the check of each by itself."""

import math
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from starbattle.errors import ImpossibleError, InputError
from starbattle.generation.template import Template
from starbattle.puzzle import usual_stars
from starbattle.rules import CLASSIC, Rules, simplified
from starbattle.support.arguments import board_size, brief, one_of, whole
from starbattle.support.limits import clock
from starbattle.vocabulary import LARGEST, Size, counted, shape_of, side_named, size_named


class Preset(NamedTuple):
    """A board, with a level and sizes of region that give way to the caller's options."""

    size: int
    stars: int
    level: int | None
    min_region: int
    max_region: int


PRESETS = {
    "easy": Preset(size=6, stars=1, level=None, min_region=3, max_region=12),
    "medium": Preset(size=8, stars=1, level=3, min_region=3, max_region=18),
    "hard": Preset(size=10, stars=2, level=4, min_region=5, max_region=22),
}
STRATEGIES = "auto", "logic", "backtrack", "cpsat"
SYMMETRIES = "half-turn", "diagonal"
STYLES = "round", "winding"

Seed = int | str
Band = tuple[float, float | None]
"""The least and the most. None is no limit."""
T = TypeVar("T")

_LONGEST_SEED = 1000
_MOST_EFFORT = 100


def optional(check: Callable[..., T], name: str, value: Any, *limits: Any) -> T | None:
    return None if value is None else check(name, value, *limits)


def flag(name: str, value: Any) -> bool:
    if value not in (True, False, None):
        raise InputError(f"{name} is True or False, not {brief(value)}")
    return bool(value)


def a_size(size: Any) -> Size:
    """Check the side of a square, or a rectangle's rows and columns."""
    if not isinstance(size, tuple | list):
        return board_size(size)
    if len(size) != 2:
        raise InputError(f"a size is one number, or a pair (rows, columns), not {brief(size)}")
    height, width = map(board_size, size)
    return height if height == width else (height, width)


def size_of(template: Template, preset: str | None, size: Any) -> Size:
    drawn = a_size(template.grid.shape)
    asked = board(preset, size, None)[0] if preset else size
    if asked is not None and a_size(asked) != drawn:
        raise InputError(f"the template has size {side_named(drawn)}, and not {brief(asked)}")
    return drawn


def band(effort: Any) -> Band:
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
    """Check a seed, or draw one. A text of digits is the same seed as that number."""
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


def square_board(size: Any, stars: Any) -> tuple[int, int]:
    """Check the size and the stars of a classic board."""
    side, stars = board(None, size if size is None else board_size(size), stars)
    return shape_of(side)[0], stars


def board(
    preset: str | None, size: Any, stars: int | None, rules: Rules = CLASSIC
) -> tuple[Size, int]:
    """Work out the size and the stars, and refuse a classic board that has no placement."""
    if preset is not None:
        chosen = PRESETS[one_of("a preset", preset, PRESETS)]
        if size not in (None, chosen.size) or stars not in (None, chosen.stars):
            raise InputError(
                f"the preset {preset} is size {chosen.size} with {counted(chosen.stars, 'star')}: "
                "give a preset, or a size and stars"
            )
        return chosen.size, chosen.stars
    if stars is not None:
        stars = whole("stars", stars, 1, LARGEST**2)
    if size is None:
        raise InputError("give a size together with the stars")
    size = a_size(size)
    if isinstance(size, tuple) and rules.rows is None and rules.columns is None:
        raise ImpossibleError(
            f"the rows and the columns of a board of {size_named(size)} cannot take equally many "
            "stars: give one their own count, with --rule columns=K, or Rules(columns=K) in Python"
        )
    stars = stars or usual_stars(size, rules)
    if isinstance(size, int) and size < 4 * stars and simplified(rules, stars) == CLASSIC:
        raise ImpossibleError(
            f"{stars} stars a row need a size of at least {4 * stars}, not {size}: two adjacent "
            f"rows hold {2 * stars} stars, no two in the same or neighbouring columns, which takes "
            f"{4 * stars - 1} columns; and with just that many, every other column stays empty"
        )
    return size, stars


def region_limits(cells: int, regions: int, least: Any, most: Any) -> tuple[int | None, int | None]:
    """Check `min_region` and `max_region` against the cells that the regions must share."""
    least, most = optional(whole, "min_region", least, 1), optional(whole, "max_region", most, 1)
    is_crowded = (least or 0) * regions > cells
    if is_crowded or (most or cells) * regions < cells:
        limit = f"at least {least}" if is_crowded else f"at most {most}"
        raise ImpossibleError(
            f"the {regions} regions have {cells / regions:.3g} cells on average, "
            f"so they cannot all have {limit}"
        )
    return least, most


def a_strategy(strategy: str) -> str:
    return "auto" if strategy == "logic" else one_of("strategy", strategy, STRATEGIES)


def a_symmetry(symmetry: str | None) -> str | None:
    if symmetry in ("mirror", "left-right", "horizontal", "vertical"):
        raise ImpossibleError(
            "a mirrored layout is never unique: its one solution would be mirrored too, so stars "
            "would touch across the middle, or some rows would hold an odd number and some an even"
        )
    return None if symmetry in (None, "none") else one_of("symmetry", symmetry, SYMMETRIES)


def a_technique(name: Any) -> str:
    with clock.loading():  # The command's help needs no numba.
        from starbattle.explaining.techniques import TECHNIQUE_NAMES

    return one_of("technique", name, TECHNIQUE_NAMES)


def some_techniques(names: Any, implied: str | None = None) -> tuple[str, ...]:
    """Check a list of techniques, or one alone. Their order does not matter."""
    names = [names] if isinstance(names, str) else names
    if not isinstance(names, Iterable):
        raise InputError(f"allow is a list of the names of techniques, not {brief(names)}")
    return tuple(sorted({a_technique(name) for name in names if not (implied and name == implied)}))
