"""Claims, and the uses of the rules on tallies, in words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from starbattle.deduction.phrases import agree, are_empty, are_stars, capital, those, units_named
from starbattle.logic.tallies.claims import Claim, Claims, Part, cells_claimed
from starbattle.logic.tallies.rules import Group, Sum
from starbattle.vocabulary import Unit, counted, listed, region_name, touch

Sources = Mapping[int, str]
"""For each premise, where the reader finds it: `item 3`, `lemma 2`, `supposed`."""

BY_SHAPE = "by its shape"
"""The source of a bound that the room in a region gives."""


def stated(claims: Sequence[Claim], stars: int) -> str:
    """`r1c2 is a star and region C has at most 1 star in rows 2 to 4`."""
    starred, empty = cells_claimed(claims, True), cells_claimed(claims, False)
    # Later items cite these cells, so no list is cut short.
    said = [
        say(cells, in_full=True)
        for say, cells in ((are_stars, starred), (are_empty, empty))
        if cells
    ]
    for claim in claims:
        if isinstance(part := claim.about, Part):
            region, lines = Unit("region", part.region), units_named(part.band.units)
            said.append(f"{region} has {_amount(claim, stars)} in {lines}")
    return listed(said)


def _amount(claim: Claim, stars: int) -> str:
    if claim.stars == (stars if claim.is_least else 0):
        return "all its stars" if claim.is_least else "no star"
    return f"at {'least' if claim.is_least else 'most'} {counted(claim.stars, 'star')}"


def argued(claims: Claims, rule: Sum | Group, sources: Sources, conclusions: Sequence[int]) -> str:
    """A sum has one conclusion and a group has any number. With none, it is a contradiction."""
    if isinstance(rule, Sum):
        return _sum(claims, rule, sources, conclusions)
    return _group(claims, rule, sources, [claims[number] for number in conclusions])


def _group(claims: Claims, rule: Group, sources: Sources, conclusions: list[Claim]) -> str:
    stars, whose = claims.position.board.stars, f"the stars of {units_named(rule.units)}"
    by_source = defaultdict(list)
    for premise, where in sources.items():
        by_source[where].append(claims[premise])
    given = "; ".join(f"{stated(some, stars)} ({where})" for where, some in by_source.items())
    given = capital(given) if given.startswith("region") else given
    if not conclusions:
        return (
            f"{given}. That leaves no way to place {whose}."
            if given
            else f"There is no way to place {whose}."
        )
    if len(sources) == 1 and all(_clears(claims[min(sources)], other) for other in conclusions):
        return f"{given}, so {stated(conclusions, stars)}."
    however = f"{given}. So however" if given else "However"
    return f"{however} {whose} are placed, {stated(conclusions, stars)}."


def _clears(star: Claim, other: Claim) -> bool:
    """Is one claim a star, and the other about a cell next to it?"""
    if isinstance(star.about, Part) or isinstance(other.about, Part) or not star.is_least:
        return False
    return touch(star.about, other.about)


def _sum(claims: Claims, rule: Sum, sources: Sources, conclusions: Sequence[int]) -> str:
    stars, lines = claims.position.board.stars, rule.units
    need = (
        f"{capital(units_named(lines))} {agree(lines, 'takes', 'take')} {stars * len(lines)} stars"
    )
    if not conclusions:
        return f"{need}, but the regions have {_bounds(claims, rule, sources, None)}."
    claim, tally = claims[conclusions[0]], claims.tally_of[conclusions[0]]
    (own,) = (region for region, part in rule.parts.items() if part is tally)
    text = f"{need}. The other regions have {_bounds(claims, rule, sources, own)}. So "
    if not isinstance(claim.about, Part) or claim.about.band.axis != rule.band.axis:
        text += f"{Unit('region', own)} has {_amount(claim, stars)} there: "
    elif claim.about.band != rule.band:
        return f"{text}{stated([claim], stars)}, its part of {those(lines)}."
    return f"{text}{stated([claim], stars)}."


def _bounds(claims: Claims, rule: Sum, sources: Sources, own: int | None) -> str:
    """The other regions' bounds: in all, and one by one. Shape gives those that cite nothing."""
    cited = {claims.tally_of[premise]: premise for premise in sources}
    regions = defaultdict(list)
    for region, tally in rule.parts.items():
        bound, where = tally.fewest if rule.is_least else tally.most, ""
        if (premise := cited.get(tally)) is not None:
            bound = claims[premise].stars
            where = "" if sources[premise] == BY_SHAPE else f", {sources[premise]}"
        if region != own and (bound or where):
            regions[where, bound].append(region_name(region))
    total = sum(bound * len(names) for (_, bound), names in regions.items())
    said = "; ".join(
        f"{listed(names)}: {bound}{agree(names, '', ' each')}{where}"
        for (where, bound), names in sorted(regions.items(), key=lambda item: bool(item[0][0]))
    )
    in_all = f"at {'least' if rule.is_least else 'most'} {total} there"
    return f"{in_all} ({said})" if said else in_all
