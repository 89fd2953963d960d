"""Short names for a puzzle and for an answer, which turning, mirroring and relabelling leave alone.

Users keep these in files, so they are the same in every release. The tests pin some of each kind.
"""

import base64
import hashlib
import json
from functools import lru_cache

import numpy as np

from starbattle.canonical import forms, least_form, spellings
from starbattle.own_rule import OwnRule
from starbattle.regions import orientations, region_count
from starbattle.rules import CLASSIC, Rules, own_rule_on, simplified, some_rules
from starbattle.vocabulary import Grid

_as_json = json.JSONEncoder(separators=(",", ":"), sort_keys=True, check_circular=False).encode


def of_puzzle(regions: Grid, stars: int, rules: Rules) -> str:
    if rules is not CLASSIC:
        stars, rules = _restated(regions, stars, rules)
    if rule := own_rule_on(rules, regions.shape):
        # A rule that is turned along with its board makes the same puzzle. Its words play no part.
        turned = forms(regions, stars, rules.replace(constraints=None), shifts=False)
        spelt = (
            [form.regions, form.rules.to_record(), _spelt(rule, form.source.tobytes())]
            for form in turned
        )
        return min(_digest([stars, *parts]) for parts in spelt)
    form = least_form(regions, stars, rules)
    return _digest([stars, form.regions, {} if form.rules is CLASSIC else form.rules.to_record()])


def of_answer(is_star: Grid) -> str:
    return _digest(min([it.shape, np.flatnonzero(it).tolist()] for it in orientations(is_star)))


def _restated(regions: Grid, stars: int, rules: Rules) -> tuple[int, Rules]:
    """Let `stars` be the largest count. A rectangle's is its rows', which a turn would change."""
    has_regions = any(map(region_count, [regions, *map(np.array, rules.twins)]))
    given = {"rows": rules.rows, "columns": rules.columns}
    given |= {"regions": rules.regions} if has_regions else {}
    counts = {name: stars if count is None else count for name, count in given.items()}
    lists = (count if isinstance(count, tuple) else (count,) for count in counts.values())
    largest = max((it for some in lists for it in some if it), default=1)
    return largest, some_rules(simplified(rules.replace(**{"regions": None} | counts), largest))


@lru_cache(64)
def _spelt(rule: OwnRule, source: bytes) -> str:
    """A digest of a rule's constraints, once each cell has moved to its place in `source`."""
    return _digest(
        [rule.variables, sorted(set(spellings(rule, np.frombuffer(source, int).argsort())))]
    )


def _digest(value: object) -> str:
    """Eighty bits, in letters and digits that no spreadsheet takes for a number."""
    return base64.b32encode(hashlib.sha256(_as_json(value).encode()).digest()[:10]).decode().lower()
