"""Rates and means over the rows of a sweep, with confidence intervals."""

import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from starbattle.errors import InputError
from starbattle.research.intervals import skewed_reach, student, wilson
from starbattle.research.sweeps.table import is_lower_bound
from starbattle.support.arguments import brief
from starbattle.support.names import renamed
from starbattle.vocabulary import counted

_SKEWED = 1.5
"""Up to this skewness, Student's interval is about right."""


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
    groups = _groups(table, column, by, confidence)
    if not table[column].dropna().isin([True, False]).all():
        raise InputError(
            f"a rate needs a column of true and false, and {brief(column)} is not: try means"
        )
    truths = table[column].astype("boolean").astype(float)
    return _summary(
        table, truths, groups, "rate", lambda of: wilson(of.mean(), of.count(), confidence)
    )


def means(
    table: pd.DataFrame,
    column: str,
    by: str | Sequence[str] = ("size", "stars"),
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Compute the mean of a column of numbers in each group of a sweep's rows.

    The result is like that of `rates`, with a `mean` and Student's interval from `low` to `high`.
    A group with one run has no interval. Where a few runs outweigh the rest, as with counts of
    solutions, the interval reaches further on their side. Counts that are not exact are refused.

    Args:
        table: A table such as `sweep` returns.
        column: The name of the column of numbers.
        by: The columns that make the groups. With none, all rows are one group.
        confidence: The confidence level of the interval, between 0 and 1.

    >>> import starbattle as sb
    >>> table = sb.sweep(sb.count, puzzles=sb.sample_layouts(4, count=200, seed=1))
    >>> sb.means(table, "count").round(2)
       size  stars  runs  missing  mean   low  high
    0     4      1   200        0  0.19  0.13  0.26
    """
    groups = _groups(table, column, by, confidence)
    is_spread = column == "count" and {"value", "exact"} <= set(table.columns)
    if bounds := sum(map(is_lower_bound, table["value" if is_spread else column])):
        raise InputError(
            f"{brief(column)} has no mean: in {counted(bounds, 'run')}, a limit left only a lower "
            "bound. Count without the limit, or return int(count) for the mean of the bounds"
        )
    if not all(map(_is_finite, table[column].dropna().tolist())):
        raise InputError(f"a mean needs a column of finite numbers, and {brief(column)} is not")
    numbers = pd.Series(table[column].to_numpy(object, na_value=np.nan), table.index, float)

    def interval(of: Any) -> tuple[Any, Any]:
        runs, skewness = of.count(), of.skew()
        reach = runs.map(lambda count: student(max(count - 1, 1), confidence))
        far = skewed_reach(reach, skewness, runs)
        below, above = (far.where(side * skewness > _SKEWED, reach) for side in (-1, 1))
        return of.mean() - below * of.sem(), of.mean() + above * of.sem()

    return _summary(table, numbers, groups, "mean", interval)


def _is_finite(value: Any) -> bool:
    is_number = isinstance(value, Real | np.bool_)
    return is_number and bool(abs(value) <= sys.float_info.max)


def _groups(table: pd.DataFrame, column: str, by: Any, confidence: float) -> list[Any]:
    """Check the arguments, and list the columns that make the groups."""
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"expected a table such as sweep gives, not {type(table).__name__}")
    groups = [by] if isinstance(by, str) or not isinstance(by, Iterable) else list(by)
    names: list[Any] = list(table.columns)
    for name in column, *groups:
        if not isinstance(name, Hashable) or name not in table.columns:
            raise InputError(f"the table has no column {brief(name)}")
        if names.count(name) > 1:
            raise InputError(f"the table has several columns {brief(name)}")
    if not (isinstance(confidence, Real) and 0 < confidence < 1):
        raise InputError(f"give a confidence between 0 and 1, not {brief(confidence)}")
    return groups


def _summary(
    table: pd.DataFrame,
    numbers: Any,
    groups: list[Any],
    title: str,
    interval: Callable[[Any], tuple[Any, Any]],
) -> pd.DataFrame:
    """Tabulate the mean of some numbers in each group, under a title, and its interval."""
    titles = "runs", "missing", title, "low", "high"
    named = renamed({name: name for name in groups}, "by_", titles)
    keys = {new: _ranked(table[name]) for new, name in named.items()}
    everything = pd.Series(pd.Categorical([0] * len(table), [0]), table.index)
    ranks = [rank for rank, _ in keys.values()]
    values = numbers.groupby(ranks or [everything], observed=bool(ranks))
    figures = values.count(), values.size() - values.count(), values.mean(), *interval(values)
    result = pd.DataFrame(dict(zip(titles, figures, strict=True)))
    for place, (name, (_, distinct)) in enumerate(keys.items()):
        result.insert(place, name, distinct.take(result.index.get_level_values(place)))
    return result.reset_index(drop=True)


def _ranked(column: Any) -> tuple[Any, Any]:
    """Return each row's place among the column's distinct values, and those values.

    The values are sorted if possible. Functions cannot be sorted, nor can bands with an open end.
    """
    values = column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array
    if column.dtype == object:
        values = np.fromiter(map(_frozen, column), object)
    try:
        ranks, distinct = pd.factorize(values, use_na_sentinel=False)
    except TypeError:
        name = brief(column.name)
        raise InputError(f"rows cannot be grouped by {name}, whose values can change") from None
    with suppress(TypeError):
        order = pd.Series(distinct).sort_values().index.to_numpy()
        return order.argsort()[ranks], distinct.take(order)
    return ranks, distinct


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
