"""The rows of a sweep as a DataFrame, in which no whole number loses a digit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from starbattle.research.sweeps.runs import LAST_COLUMNS, Columns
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
    returned = [name for name in _names(outcomes) if name not in LAST_COLUMNS]
    own = renamed(_names(fields), "record_", {*labels, *returned, *LAST_COLUMNS})
    return pd.DataFrame(
        {name: _column([row.label for row in rows], name) for name in labels}
        | {new: _column(fields, name) for new, name in own.items()}
        | {name: _column(outcomes, name) for name in (*returned, *LAST_COLUMNS)}
    )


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
