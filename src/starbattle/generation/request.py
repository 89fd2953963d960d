"""What a caller asks the generator for, checked; and the recipe, which is that request as JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from starbattle.errors import ImpossibleError, InputError
from starbattle.generation.options import (
    STYLES,
    Band,
    Seed,
    a_seed,
    a_size,
    a_strategy,
    a_symmetry,
    a_technique,
    band,
    board,
    flag,
    optional,
    region_limits,
    size_of,
    some_techniques,
)
from starbattle.generation.template import Template
from starbattle.generation.totals import check_counts, star_total
from starbattle.own_rule import OwnRule
from starbattle.rules import (
    CLASSIC,
    MOST_TWINS,
    Rules,
    fitted,
    has_usual_counts,
    own_rule_on,
    rules_named,
    simplified,
    some_rules,
    without_own_rule,
)
from starbattle.support.arguments import brief, one_of, whole
from starbattle.support.forks import cached_property
from starbattle.vocabulary import OWN_RULE, Record, Size, counted, listed, shape_of, side_named

GENERATOR = 9
"""The generator's version. Raise it for each release in which any seed gives another puzzle."""

_ABOUT_REGIONS = {
    *("room in a region", "confinement", "counting", "crowding", "remainder", "finned count"),
    *("undercount", "overcount"),
}
_CLASHES = (
    ("regionless", {"min_region", "max_region", "style"}, "there are no regions to shape"),
    ("twins", {"regionless"}, "twins are layouts of regions"),
)


@dataclass(frozen=True)
class Request:
    """The arguments of `generate`. Build one with `checked`. An option not given is None."""

    size: Size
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
    effort: Band | None = None
    technique: str | None = None
    template: Template | None = None
    style: str | None = None
    regionless: bool = False
    constraints: OwnRule | None = None
    rules: Rules | None = None
    """All but the `constraints`."""
    twins: int | None = None
    plain: bool = False
    allow: tuple[str, ...] | None = None

    @classmethod
    def checked(
        cls, size: Any = None, stars: Any = None, seed: Any = None, **options: Any
    ) -> "Request":
        asked = cls(size, stars, seed, **options)
        rules = some_rules(asked.rules)
        if asked.constraints is not None:
            if rules.constraints:
                raise InputError("constraints are given twice: one function can add them all")
            rules = rules.replace(constraints=asked.constraints)
        template = None if asked.template is None else Template.read(asked.template, rules)
        preset = asked.preset
        if template:
            size = size_of(template, preset, size)
        elif isinstance(rules.constraints, OwnRule) and (preset, size) == (None, None):
            height, width = rules.constraints.shape
            size = height if height == width else (height, width)
        elif (preset, size, stars) == (None, None, None):
            preset = "medium"
        if not (preset or size is None or stars is not None or isinstance(rules.rows, int)):
            stars = None if isinstance(size := a_size(size), tuple) else max(1, (size - 1) // 4)
        size, stars = board(preset, size, stars, rules)
        rules = fitted(rules, shape_of(size))
        own_rule, rules = own_rule_on(rules, shape_of(size)), without_own_rule(rules)
        # Under constraints, that technique is always needed and always allowed.
        implied = OWN_RULE if own_rule else None
        technique = None if asked.technique == implied else asked.technique
        regions = len(rules.regions) if isinstance(rules.regions, tuple) else size
        is_classic = isinstance(size, int) and (simplified(rules, stars), regions) == (
            CLASSIC,
            size,
        )
        request = replace(
            asked,
            size=size,
            stars=stars,
            seed=a_seed(seed),
            index=whole("index", asked.index),
            preset=preset,
            level=optional(whole, "level", asked.level, 1, 5),
            strategy=a_strategy(asked.strategy),
            symmetry=a_symmetry(asked.symmetry),
            effort=None if asked.effort is None else band(asked.effort),
            technique=None if technique is None else a_technique(technique),
            plain=flag("plain", asked.plain),
            allow=None if asked.allow is None else some_techniques(asked.allow, implied),
            template=template,
            style=optional(one_of, "style", asked.style, STYLES),
            regionless=flag("regionless", asked.regionless),
            constraints=own_rule,
            rules=None if is_classic else rules,
            twins=optional(whole, "twins", asked.twins, 0, MOST_TWINS - len(rules.twins)) or None,
        )
        request._refuse_clashes()
        if template and request.symmetry:
            template = template.symmetric(request.symmetry, rules)
            request = replace(request, template=template)
        if request.rules:
            check_counts(request.rules, size, stars, template, request.regionless)
        elif template and not request.regionless:
            template.check(stars)
        least, most = region_limits(*request.free, asked.min_region, asked.max_region)
        is_crowded = request.rules and 2 * (request.total or 0) > request.cells
        if is_crowded and not (least or request.regionless):
            raise ImpossibleError(
                f"{request.total} stars in {request.cells} cells leave the regions under two cells "
                "for each star: give min_region to allow that"
            )
        return replace(request, min_region=least, max_region=most)

    def _refuse_clashes(self) -> None:
        options = self.options
        for option, others, why in _CLASHES:
            for other in sorted(options & others) if option in options else ():
                raise InputError(f"{option} does not combine with {other}: {why}")
        if self.symmetry == "diagonal" and isinstance(self.size, tuple):
            raise ImpossibleError("only a square board can be mirrored in its diagonal")
        if self.regionless and self.template and self.template.regions:
            raise ImpossibleError("a board without regions cannot hold the template's regions")
        has_areas = self.rules and (self.rules.areas or self.rules.diagonals is not None)
        lacks_level = self.level == 3 and not self.constraints
        if self.regionless and (
            lacks_level or (self.technique in _ABOUT_REGIONS and not has_areas)
        ):
            raise ImpossibleError(f"without regions, no puzzle needs {self.technique or 'level 3'}")

    @classmethod
    def from_recipe(cls, recipe: Mapping[str, Any] | None) -> "Request":
        if not isinstance(recipe, Mapping):
            raise InputError(f"a recipe is the dictionary in puzzle.recipe, not {brief(recipe)}")
        options = dict(recipe)
        if (
            version := whole("a recipe's generator", options.pop("generator", None), 1)
        ) != GENERATOR:
            raise InputError(f"the recipe is {other_version(version)}")
        for unknown in options.keys() - {field.name for field in fields(cls)}:
            raise InputError(f"this release does not know the recipe's option {brief(unknown)}")
        if recipe.get("seed") is None or not (recipe.get("preset") or recipe.get("size")):
            raise InputError("a recipe needs a seed, and a preset or a size")
        return cls.checked(**options)

    def __str__(self) -> str:
        text = f"size {side_named(self.size)} with {counted(self.stars, 'star')}"
        text += f" and {counted(self.twins, 'twin')}" if self.twins else ""
        text += f" under {rules_named(self.all_rules)}" if self.all_rules != CLASSIC else ""
        text += f" at level {self.level}" if self.level else ""
        if self.effort:
            least, most = self.effort
            text += f" and an effort of {least:g} " + (
                "or more" if most is None else f"to {most:g}"
            )
        text += f" that needs {self.technique}" if self.technique else ""
        if self.allow is not None:
            text += f", allowing {listed(self.allow) if self.allow else 'nothing more'}"
        return text + (", in plain steps" if self.plain else "")

    @cached_property
    def all_rules(self) -> Rules:
        return some_rules((self.rules or CLASSIC).replace(constraints=self.constraints))

    @property
    def is_variant(self) -> bool:
        return bool(self.rules or self.twins)

    @property
    def side(self) -> int:
        """The size of a square; of a rectangle, its longer side."""
        return max(shape_of(self.size))

    @property
    def cells(self) -> int:
        return math.prod(shape_of(self.size))

    @cached_property
    def total(self) -> int | None:
        """The stars on the board; None if neither the rows nor the columns count them all."""
        return star_total(self.rules or CLASSIC, self.size, self.stars)

    @property
    def quota(self) -> int:
        """The stars of a region; of a usual one, if the rules list them."""
        counts = self.rules and self.rules.regions
        return counts if isinstance(counts, int) and counts else self.stars

    @property
    def regions(self) -> int:
        """How many regions the board has. If the rules leave that open, it is a guess."""
        if self.rules and isinstance(self.rules.regions, tuple):
            return len(self.rules.regions)
        return (self.total or self.stars * self.side) // self.quota

    @property
    def free(self) -> tuple[int, int]:
        """How many cells, and how many regions, the generator lays out."""
        if self.template:
            return sum(map(len, self.template.areas)), self.regions - len(self.template.regions)
        return self.cells, self.regions

    @property
    def is_even(self) -> bool:
        """Whether the regions must be all, or nearly all, of one size."""
        cells, regions = self.free
        least, most = self.min_region or 0, self.max_region or 2 * cells
        return (least + 1) * regions > cells or (most - 1) * regions < cells

    @cached_property
    def room(self) -> int | None:
        """How far the size is over 4K, the least for its stars; None if the rules change that."""
        rules = self.rules or CLASSIC
        is_usual = has_usual_counts(rules) and rules.apart == CLASSIC.apart
        return self.side - 4 * self.stars if is_usual else None

    @property
    def is_large(self) -> bool:
        """Whether the methods for large boards pay. With one star they do so later."""
        return self.side > (45 if self.stars == 1 else 30)

    @property
    def is_taught(self) -> bool:
        """Whether it asks something of the puzzle's explanation."""
        return bool(self.technique or self.plain or self.allow is not None)

    @property
    def is_rated(self) -> bool:
        """Whether only a whole rating tells if a puzzle is as asked."""
        is_level_rated = (self.level == 5 and not self.is_large) or (
            self.regionless and self.level not in (None, 3)
        )
        return bool(self.effort or self.is_taught or is_level_rated)

    @property
    def is_deep(self) -> bool:
        """Whether it asks only for a hard puzzle like the largest published ones."""
        if self.is_large or not (self.effort and self.options <= {"effort", "level"}):
            return False
        is_like_published = self.side >= 17 and 4 * self.stars < self.side < 5 * self.stars
        return is_like_published and self.level in (None, 4) and self.effort[0] >= 8

    @property
    def given(self) -> Record:
        """The fields that are not at their default, as JSON."""
        values = {field: getattr(self, field.name) for field in fields(self)}
        given = {field.name: value for field, value in values.items() if value != field.default}
        if self.template:
            given["template"] = self.template.rows
        if self.allow is not None:
            given["allow"] = list(self.allow)
        if self.rules:
            given["rules"] = self.rules.to_record()
        return given | ({"constraints": self.constraints.given} if self.constraints else {})

    @cached_property
    def options(self) -> set[str]:
        """The names of the options given, besides the board and the seed."""
        return self.given.keys() - {"size", "stars", "seed", "index", "preset"}

    @property
    def recipe(self) -> Record:
        return {"generator": GENERATOR} | self.given

    @property
    def key(self) -> str:
        """The text to mix into the seed, so that different requests give unrelated puzzles.

        Strategies that find the same puzzle have one name. So have all constraints, whose data
        depends on how they are written, and on the version of ortools.
        """
        asked = {name: value for name, value in self.given.items() if name not in ("seed", "index")}
        asked["strategy"] = "logic" if self.strategy == "auto" else "rivals"
        if self.constraints:
            asked["constraints"] = True
        return json.dumps(asked, sort_keys=True)


def other_version(version: int) -> str:
    """Say what to do about a recipe that another version of the generator made."""
    problem = f"of generator {version}, and this release has generator {GENERATOR}"
    if version > GENERATOR:
        return f"{problem}: use the later release of starbattle that made it"
    return (
        f"{problem}, whose puzzles differ. A stored record still opens; starbattle 1.2 turns a "
        'seed or a recipe into a record, as CHANGELOG.md shows under "Seeds and recipes"'
    )
