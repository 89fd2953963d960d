"""The sums that a variant's counts must meet before any puzzle can."""

import numpy as np

from starbattle.errors import ImpossibleError, InputError
from starbattle.generation.template import Template
from starbattle.rules import Rules
from starbattle.units import Units
from starbattle.vocabulary import Size, counted, shape_of


def star_total(rules: Rules, size: Size, stars: int) -> int | None:
    """The stars on the board; None if the rules leave that open."""
    return Units(np.zeros(shape_of(size), int), stars, rules).total


def check_counts(
    rules: Rules, size: Size, stars: int, template: Template | None, regionless: bool
) -> None:
    if regionless and (rules.twins or rules.regions is not None):
        raise InputError("regionless does not combine with a rule about regions or twins")
    if template and isinstance(rules.regions, tuple):
        _check_drawn(len(rules.regions), template)
    units = Units(np.zeros(shape_of(size), int), stars, rules)
    sums = [(f"the {family.kind}s", family.counts) for family in units.families]
    if not any(any(counts) for _, counts in sums[:2]):
        raise InputError("the generator needs some rows or columns that take stars")
    if isinstance(rules.regions, tuple):
        sums.append(("the regions", rules.regions))
    for whole, counts in (pair for pair in sums if None not in pair[1]):
        total = sum(filter(None, counts))
        for part, others in sums:
            if (taken := sum(filter(None, others))) > total:
                raise ImpossibleError(f"{part} take {taken} stars in all, and {whole} only {total}")
    if not regionless and not isinstance(rules.regions, tuple):
        _check_regions(units.total, stars if rules.regions is None else rules.regions, template)


def _check_regions(total: int | None, quota: int, template: Template | None) -> None:
    if not quota:
        raise ImpossibleError("regions that take no star leave no cell for the rows' stars")
    if total is not None and (total % quota or total == quota):
        raise ImpossibleError(
            f"the board's {counted(total, 'star')} do not make two or more regions of {quota} each"
        )
    if total is not None and template:
        _check_drawn(total // quota, template)


def _check_drawn(regions: int, template: Template) -> None:
    if (drawn := len(template.regions)) > regions:
        raise ImpossibleError(f"the board has {regions} regions, and the template {drawn}")
