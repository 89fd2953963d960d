"""The rows of a sweep as a DataFrame, in which no whole number loses a digit."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from starbattle.explaining.rating import Rating
from starbattle.research.sweeps.runs import LAST_COLUMNS, Columns
from starbattle.shapes import Shape
from starbattle.solvers.result import Count
from starbattle.support.names import renamed

_EXACT_IN_A_FLOAT = 2**53


class Row(NamedTuple):
    label: Columns
    """What was run."""
    fields: Columns
    """The fields of the run's puzzle."""
    outcome: Columns


def table_of(rows: Sequence[Row], labels: Sequence[str]) -> pd.DataFrame:
    """Build the table, which has the columns `labels` even if it has no rows.

    Its columns are the labels, the puzzles' fields, the results and the status.
    """
    labels = [*labels] or [*_names([row.label for row in rows])]
    fields, outcomes = [row.fields for row in rows], [row.outcome for row in rows]
    techniques = _techniques(outcomes)
    outcomes = [_spread(outcome, techniques, {*labels, *LAST_COLUMNS}) for outcome in outcomes]
    returned = [name for name in _names(outcomes) if name not in LAST_COLUMNS]
    own = renamed(_names(fields), "record_", {*labels, *returned, *LAST_COLUMNS})
    return pd.DataFrame(
        {name: _column([row.label for row in rows], name) for name in labels}
        | {new: _column(fields, name) for new, name in own.items()}
        | {name: _column(outcomes, name) for name in (*returned, *LAST_COLUMNS)}
    )


def _spread(outcome: Columns, techniques: list[str], taken: set[str]) -> Columns:
    """Add a plain column for each field of a rating, a shape or a count.

    Those of a column other than `value` start with its name. A count there stays one column.
    """
    added: Columns = {}
    for name, value in outcome.items():
        if isinstance(value, Rating | Shape) or (isinstance(value, Count) and name == "value"):
            prefix = "" if name == "value" else f"{name}_"
            added |= {prefix + key: it for key, it in _fields(value, techniques).items()}
    return outcome | renamed(added, "own_", taken.union(outcome)) if added else outcome


def _fields(value: Rating | Shape | Count, techniques: list[str]) -> Columns:
    if isinstance(value, Count):
        return value.to_record()
    fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Shape):
        fields |= {"min_region": min(value.sizes), "max_region": max(value.sizes)}
        return {name: np.nan if it is None else it for name, it in fields.items()}
    fields |= {"verdict": str(value.verdict), "techniques": dict(value.techniques)}
    for name in techniques if value.level else ():
        fields[f"rounds_{re.sub('[ -]', '_', name)}"] = value.techniques.get(name, 0)
    return fields | {name: np.nan for name in ("score", "effort") if fields[name] is None}


def _techniques(outcomes: Sequence[Columns]) -> list[str]:
    ratings = (it for outcome in outcomes for it in outcome.values() if isinstance(it, Rating))
    return sorted({name for rating in ratings for name in rating.techniques})


def is_lower_bound(value: object) -> bool:
    return isinstance(value, Count) and not value.exact


def _names(rows: Sequence[Columns]) -> Columns:
    return {name: name for row in rows for name in row}


def _column(rows: Sequence[Columns], name: Any) -> "pd.Series[Any]":
    """Build one column, keeping whole numbers exact.

    Left to itself, pandas makes floats of whole numbers that stand beside a gap or a float, and
    plain numbers of counts that are only lower bounds.
    """
    values = [row.get(name, np.nan) for row in rows]
    if any(map(is_lower_bound, values)):
        exact = (int(it) if _is_whole(it) and not is_lower_bound(it) else it for it in values)
        return pd.Series(list(exact), dtype=object)
    given = [row[name] for row in rows if row.get(name) is not None and row[name] is not pd.NA]
    whole = [int(value) for value in given if _is_whole(value)]
    largest = max(map(abs, whole), default=0)
    if whole and len(whole) == len(given) and largest < 2**63:
        numbers = [int(value) if _is_whole(value) else None for value in values]
        return pd.Series(numbers, dtype="int64" if len(whole) == len(rows) else "Int64")
    if largest > _EXACT_IN_A_FLOAT or not rows:
        return pd.Series(values, dtype=object)
    return pd.DataFrame([{0: value} for value in values])[0]


def _is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool | np.timedelta64)
