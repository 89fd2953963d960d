"""A puzzle's rules in words."""

from collections import defaultdict
from collections.abc import Iterator

from starbattle.puzzle import Puzzle, is_classic, units_of
from starbattle.units import Units
from starbattle.vocabulary import counted, listed

_OUTLINED = "outlined region"
_JOINED = {
    "columns": "The left and right edges are joined.",
    "both": "The left and right edges are joined, and so are the top and bottom.",
}


def classic_rules(quota: int | None, regionless: bool = False, region: str = _OUTLINED) -> str:
    """State the classic rules in two sentences.

    `quota` is the number of stars, or None for a set of puzzles that each state their own.
    """
    stars = "the stated number of stars" if quota is None else f"exactly {counted(quota, 'star')}"
    units = "row and every column" if regionless else f"row, every column and every {region}"
    return (
        f"Put {stars} in every {units}. Stars may not touch, "
        "not even at a corner; stars further apart on a diagonal are fine."
    )


def rules_in_full(puzzle: Puzzle, region: str = _OUTLINED) -> str:
    """State the rules for someone who has never played."""
    if is_classic(puzzle):
        return classic_rules(puzzle.stars, puzzle.regionless, region)
    line = rules_in_a_line(puzzle)
    return f"Put exactly {line[0].lower()}{line[1:]}"


def rules_in_a_line(puzzle: Puzzle) -> str:
    """State a variant's rules, to go under its drawing."""
    units, rules = units_of(puzzle), puzzle.rules
    sentences = [f"{counts_in_words(units).capitalize()}."]
    if rules.twins:
        boards = "both" if len(rules.twins) == 1 else f"all {len(units.layouts)}"
        sentences.append(f"The same stars solve {boards} boards.")
    if rules.wrap:
        sentences.append(_JOINED[rules.wrap])
    sentences.append(units.geometry.spacing.rule)
    return " ".join([*sentences, units.own_rule.words] if units.own_rule else sentences)


def counts_in_words(units: Units) -> str:
    """Say what each unit takes: `2 stars in each row and column, and 1 in each region`."""
    first, *others = _counts(units)
    return f"{', '.join([first, *others[:-1]])}, and {others[-1]}" if others else first


def _counts(units: Units) -> Iterator[str]:
    kinds = defaultdict[str, set[int | None]](set)
    for family in units.families:
        kinds[family.kind].update(family.counts)
    diagonals = {unit: stars for unit, stars in units.counts.items() if unit.kind == "diagonal"}
    if len(diagonals) == 2 and len(set(diagonals.values())) == 1:
        kinds["long diagonal"], diagonals = {*diagonals.values()}, {}
    for unit, quota in units.others.items():
        if unit.kind == "area":
            kinds["marked area"].add(quota.stars)

    by_count, numbered = defaultdict[int, list[str]](list), []
    for kind, (stars, *others) in kinds.items():
        if others:
            numbered.append(kind)
        elif stars is not None:
            by_count[stars].append(kind)
    for stars, some in by_count.items():
        yield f"{counted(stars, 'star')} in each {listed(some)}"
    for unit, stars in diagonals.items():
        yield f"{counted(stars, 'star')} on {unit}"
    if numbered:
        yield f"as many stars in each numbered {listed(numbered)} as its number says"
