"""The rules of a variant, as a value."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, NamedTuple

from starbattle.errors import InputError
from starbattle.geometry import SPACINGS, WRAPS
from starbattle.own_rule import Constraints, OwnRule, RuleFunction, own_rule
from starbattle.regions import in_order_of_appearance, labels_of, rectangle
from starbattle.support.arguments import board_cell, brief, one_of, whole
from starbattle.vocabulary import (
    LARGEST,
    ORDINALS,
    Cell,
    Labels,
    Record,
    Unit,
    cell_name,
    counted,
    listed,
    size_named,
)

Counts = int | tuple[int | None, ...] | None
"""The stars in each of some units: one number for all, or an entry for each."""

MOST_TWINS = len(ORDINALS) - 1
MOST_AREAS, MOST_CELLS_IN_AREAS = 1024, LARGEST**2

_USUALLY_STARS = "rows", "columns", "regions"


class Twin(tuple[tuple[int, ...], ...]):
    """A twin's rows of region numbers. Its labels, like a puzzle's, do not affect equality."""

    labels: Labels = ()


class Area(NamedTuple):
    cells: tuple[Cell, ...]
    stars: int


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """The ways in which a puzzle differs from the classic game, which is `Rules()`.

    Rules combine freely. Give them to `Puzzle` or to `generate`, and every call obeys them.

    Args:
        rows, columns, regions: The stars in each, where that is not the puzzle's `stars`. A list
            has an entry for each unit, and an entry of None leaves that unit uncounted. Regions
            are listed in order of first appearance.
        diagonals: The stars on each of the two long diagonals.
        areas: Further groups of cells, which may overlap. Each is a pair `(cells, stars)`.
        twins: Further layouts of regions, which the same stars must satisfy.
        wrap: `columns` joins the left and right edges. `both` joins the top and bottom too.
        apart: `king` keeps stars from touching. `side` lets them touch at a corner, `knight` also
            forbids a knight's move, and `none` lets them stand anywhere.
        constraints: A rule of your own: a function `add(model, cells)` that adds constraints on
            `cells[row][column]` to a CP-SAT model. Its docstring states the rule. A puzzle keeps
            those words and those constraints, and not the function.

    >>> import starbattle as sb
    >>> torus = sb.generate(size=10, stars=2, rules=sb.Rules(wrap="both"), seed=1)
    >>> torus.rules
    Rules(wrap='both')
    """

    rows: Counts = None
    """The stars in each row; None if that is the puzzle's `stars`."""
    columns: Counts = None
    """The stars in each column; None if that is the puzzle's `stars`."""
    regions: Counts = None
    """The stars in each region, of the twins too; None if that is the puzzle's `stars`."""
    diagonals: Counts = None
    """The stars on each long diagonal, the falling one first; None if they are not counted."""
    areas: tuple[Area, ...] = ()
    """Each area's `cells`, in reading order, and its `stars`."""
    twins: tuple[tuple[tuple[int, ...], ...], ...] = ()
    """Each twin's rows of region numbers."""
    wrap: str | None = None
    """Which edges are joined: `columns`, `both` or None."""
    apart: str = "king"
    """How far apart the stars stay: `king`, `side`, `knight` or `none`."""
    constraints: OwnRule | RuleFunction | None = None
    """A rule of your own, whose `words` state it; None if there is none."""

    def __init__(
        self,
        *,
        rows: int | Iterable[int | None] | None = None,
        columns: int | Iterable[int | None] | None = None,
        regions: int | Iterable[int | None] | None = None,
        diagonals: int | Iterable[int | None] | None = None,
        areas: Iterable[Any] | None = (),
        twins: Iterable[Any] | None = (),
        wrap: str | None = None,
        apart: str = "king",
        constraints: Constraints | Mapping[str, Any] | OwnRule | RuleFunction | None = None,
    ) -> None:
        self.__dict__.update(
            rows=_counts("rows", rows),
            columns=_counts("columns", columns),
            regions=_counts("regions", regions),
            diagonals=_counts("diagonals", diagonals),
            areas=_areas(areas),
            twins=_twins(twins),
            wrap=None if wrap is None else one_of("wrap", wrap, WRAPS),
            apart=one_of("apart", apart, SPACINGS),
        )
        if constraints is not None:
            self.__dict__["constraints"] = own_rule(constraints)

    def __getstate__(self) -> Record:
        own = {"constraints": self.constraints.given} if self.constraints else {}
        return vars(self) | own

    def __setstate__(self, state: Record) -> None:
        self.__dict__.update(state)
        if "constraints" in state:
            self.__dict__["constraints"] = own_rule(state["constraints"])

    def replace(self, /, **changes: Any) -> "Rules":
        """Return these rules with some of them changed, as in `rules.replace(wrap=None)`."""
        for name in changes:
            one_of("a rule", name, NAMES)
        return Rules(**vars(self) | changes)

    def to_record(self) -> Record:
        """Return the rules that are not defaults, as a dictionary that can be written as JSON.

        `Rules(**record)` gives them back. `constraints` have a record only in a puzzle's rules.
        """
        if isinstance(self.constraints, RuleFunction):
            raise InputError("constraints depend on the board's size: use those of puzzle.rules")
        record = {name: _as_lists(value) for name, value in self._given().items()}
        if self.areas:
            record["areas"] = [{"cells": cells, "stars": n} for cells, n in record["areas"]]
        return record | ({"constraints": self.constraints.given} if self.constraints else {})

    def _given(self) -> Record:
        values = {field: getattr(self, field.name) for field in fields(self)}
        return {field.name: value for field, value in values.items() if value != field.default}

    def __repr__(self) -> str:
        shown = {name: _as_lists(value) for name, value in self._given().items()}
        if self.areas:
            shown["areas"] = [(list(cells), stars) for cells, stars in self.areas]
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


@dataclass(frozen=True)
class Conflicts:
    """The ways in which a player's stars already break the rules. It is falsy if there are none."""

    touching: tuple[Cell, ...]
    """The stars that are too near another. In the classic game, those are the ones that touch."""
    overfull: tuple[Unit, ...]
    """The rows, columns, regions and other units with too many stars."""
    own_rule: bool = False
    """Whether the stars break a rule of your own. If cells are left, only a short search looks."""

    def __bool__(self) -> bool:
        return bool(self.touching or self.overfull or self.own_rule)


def _as_lists(value: Any) -> Any:
    return list(map(_as_lists, value)) if isinstance(value, tuple) else value


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def _counts(name: str, value: Any) -> Counts:
    if _is_list(value):
        return tuple(None if n is None else _stars(f"an entry of {name}", n) for n in value)
    return None if value is None else _stars(name, value)


def _stars(name: str, value: Any) -> int:
    return whole(name, value, 0, LARGEST**2)


def _listed(name: str, value: Any, what: str, most: int) -> list[Any]:
    if not (value is None or _is_list(value)):
        raise InputError(f"the rule {name} is a list of {what}, not {brief(value)}")
    items = [] if value is None else list(value)
    if len(items) > most:
        raise InputError(f"a puzzle has at most {most:,} {name}, not {len(items):,}")
    return items


def _areas(areas: Any) -> tuple[Area, ...]:
    found = []
    for number, area in enumerate(_listed("areas", areas, "pairs (cells, stars)", MOST_AREAS), 1):
        try:
            found.append(_area(area))
        except InputError as error:
            raise InputError(f"area {number}: {error}") from None
    if sum(len(area.cells) for area in found) > MOST_CELLS_IN_AREAS:
        raise InputError(f"the areas may have at most {MOST_CELLS_IN_AREAS:,} cells in all")
    return tuple(found)


def _area(area: Any) -> Area:
    try:
        cells, stars = (area["cells"], area["stars"]) if isinstance(area, Mapping) else area
        cells = list(cells)
    except (TypeError, ValueError, KeyError):
        raise InputError(f"give its cells and its stars, not {brief(area)}") from None
    try:
        times = Counter(board_cell(cell, LARGEST) for cell in cells)
    except InputError as error:
        raise InputError(f"a cell is off the board, or is no cell: {error}") from None
    if not times:
        raise InputError("it has no cells")
    if len(times) < len(cells):
        raise InputError(f"it lists {cell_name(times.most_common(1)[0][0])} more than once")
    return Area(tuple(sorted(times)), _stars("its stars", stars))


def _twins(twins: Any) -> tuple[tuple[tuple[int, ...], ...], ...]:
    found = []
    for number, twin in enumerate(_listed("twins", twins, "layouts", MOST_TWINS), 1):
        if isinstance(twin, str) or (
            isinstance(twin, list | tuple) and all(isinstance(it, Integral) for it in twin)
        ):
            raise InputError("the rule twins is a list of layouts, even for one: write [layout]")
        try:
            rows = rectangle(getattr(twin, "regions", twin))
        except InputError as error:
            raise InputError(f"twin {number}: {error}") from None
        found.append(Twin(map(tuple, in_order_of_appearance(rows).tolist())))
        found[-1].labels = labels_of(rows) or tuple(getattr(twin, "labels", ()))
    return tuple(found)


CLASSIC = Rules()
NAMES = [field.name for field in fields(Rules)]


def some_rules(rules: Any) -> Rules:
    """Accept `Rules`, their record, or None for the classic game."""
    if rules is None or rules is CLASSIC:
        return CLASSIC
    if isinstance(rules, Rules):
        return CLASSIC if rules == CLASSIC else rules
    if not isinstance(rules, Mapping):
        raise InputError(f"rules must be starbattle.Rules, not {brief(rules)}")
    given = {str(name): value for name, value in rules.items() if value is not None}
    return some_rules(CLASSIC.replace(**given))


def fitted(rules: Rules, shape: tuple[int, int]) -> Rules:
    """Return the rules for a board of this shape, with any function run; or refuse them."""
    (height, width), board = shape, f"the board is {size_named(shape)}"
    for number, twin in enumerate(rules.twins, 1):
        if (own := (len(twin), len(twin[0]))) != shape:
            raise InputError(f"twin {number} is of another size: {size_named(own)}, and {board}")
    for number, area in enumerate(rules.areas, 1):
        for cell in (cell for cell in area.cells if cell[0] >= height or cell[1] >= width):
            raise InputError(
                f"area {number}: the cell {cell}, or {cell_name(cell)}, is off the board; {board}"
            )
    if rules.diagonals is not None and height != width:
        raise InputError(f"only a square has long diagonals, and {board}")
    for kind, units in ("row", height), ("column", width), ("diagonal", 2):
        _check_length(rules, kind, units, "the board")
    if rules.constraints and (data := rules.constraints.on(shape)) is not rules.constraints:
        return rules.replace(constraints=data)
    return rules


def own_rule_on(rules: Rules, shape: tuple[int, int]) -> OwnRule | None:
    return rules.constraints.on(shape) if rules.constraints else None


def without_own_rule(rules: Rules) -> Rules:
    return some_rules(rules.replace(constraints=None)) if rules.constraints else rules


def check_regions_listed(rules: Rules, regions: list[int]) -> None:
    """Refuse a list of counts that does not fit the number of regions on each board."""
    for number, count in enumerate(regions):
        if count or not any(regions):
            _check_length(rules, "region", count, f"twin {number}" if number else "the board")


def _check_length(rules: Rules, kind: str, units: int, owner: str) -> None:
    counts = getattr(rules, f"{kind}s")
    if isinstance(counts, tuple) and len(counts) != units:
        raise InputError(
            f"{kind}s lists {counted(len(counts), 'count')}, and {owner} has {counted(units, kind)}"
        )


def simplified(rules: Rules, stars: int) -> Rules:
    """Give one spelling to rules that ask the same of a puzzle with these `stars`."""
    if rules is CLASSIC:
        return rules
    changes: Record = {}
    for name in *_USUALLY_STARS, "diagonals":
        counts, usual = getattr(rules, name), stars if name in _USUALLY_STARS else None
        each = set(counts) if isinstance(counts, tuple) else {counts}
        if each == {usual}:
            changes[name] = None
        elif len(each) == 1 and None not in each:
            changes[name] = each.pop()
    return rules.replace(areas=sorted(rules.areas), twins=sorted(rules.twins), **changes)


def has_usual_counts(rules: Rules) -> bool:
    return all(getattr(rules, name) is None for name in _USUALLY_STARS)


def rules_named(rules: Rules) -> str:
    """Name the rules for a message: `the rule wrap=both`, `the rules areas and twins`."""
    given = rules._given().items()
    names = [f"{name}={value}" if isinstance(value, int | str) else name for name, value in given]
    if rules.constraints:
        names[-1] += f"={brief(rules.constraints.words)}"
    return f"the {'rule' if len(names) == 1 else 'rules'} {listed(names)}"
