"""How often something happens in a sweep, with a confidence interval."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from starbattle.errors import InputError
from starbattle.support.arguments import brief
from starbattle.support.names import renamed

_FIGURES = "runs", "missing", "rate", "low", "high"


def rates(
    table: pd.DataFrame,
    column: str,
    by: str | Sequence[str] = ("size", "stars"),
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Compute how often a true-or-false column is true in each group of a sweep's rows.

    The result has a row for each group, with its `runs`, its `rate`, and Wilson's interval from
    `low` to `high`. Runs that gave no value are not in the rate, and are counted as `missing`: if
    there are many, the rate may be biased.

    Args:
        table: A table such as `sweep` returns.
        column: The name of the true-or-false column.
        by: The columns that make the groups. With none, all rows are one group.
        confidence: The confidence level of the interval, between 0 and 1.

    >>> import starbattle as sb
    >>> boards = sb.sample_layouts(4, count=200, seed=1)
    >>> table = sb.sweep(lambda board: sb.count(board) == 1, puzzles=boards)
    >>> sb.rates(table, "value").round(2)
       size  stars  runs  missing  rate   low  high
    0     4      1   200        0  0.16  0.12  0.22
    """
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"rates takes a table such as sweep gives, not {type(table).__name__}")
    groups = [by] if isinstance(by, str) or not isinstance(by, Iterable) else list(by)
    for name in column, *groups:
        if not isinstance(name, Hashable) or name not in table.columns:
            raise InputError(f"the table has no column {brief(name)}")
        if list(table.columns).count(name) > 1:
            raise InputError(f"the table has several columns {brief(name)}")
    is_share = isinstance(confidence, Real) and 0 < confidence < 1
    if not is_share or not table[column].dropna().isin([True, False]).all():
        raise InputError(
            "a rate needs a column of true and false, and a confidence between 0 and 1"
        )
    named = renamed({name: name for name in groups}, "by_", _FIGURES)
    keys = {new: _ranked(table[name]) for new, name in named.items()}
    truths = table[column].astype("boolean").astype(float)
    everything = pd.Series(pd.Categorical([0] * len(table), [0]), table.index)
    ranks = [rank for rank, _ in keys.values()]
    values = truths.groupby(ranks or [everything], observed=bool(ranks))
    runs, rate = values.count(), values.mean()
    pull = NormalDist().inv_cdf((1 + confidence) / 2) ** 2 / runs
    centre, margin = rate + pull / 2, np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = ((centre + sign * margin) / (1 + pull) for sign in (-1, 1))
    figures = runs, values.size() - runs, rate, low.clip(0, rate), high.clip(rate, 1)
    result = pd.DataFrame(dict(zip(_FIGURES, figures, strict=True)))
    for place, (name, (_, distinct)) in enumerate(keys.items()):
        result.insert(place, name, distinct.take(result.index.get_level_values(place)))
    return result.reset_index(drop=True)


def _ranked(column: Any) -> tuple[Any, Any]:
    """Return each row's place among the column's distinct values, and those values.

    The values are sorted if possible. Functions cannot be sorted, nor can bands with an open end.
    """
    if column.dtype == object:
        frozen = np.fromiter(map(_frozen, column), object)
        column = pd.Series(frozen, column.index, dtype=object, name=column.name)
    for sort in True, False:
        with suppress(TypeError):
            ranks, distinct = pd.factorize(column.array, sort=sort, use_na_sentinel=False)
            return ranks, distinct
    raise InputError(f"rows cannot be grouped by {brief(column.name)}, whose values can change")


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
