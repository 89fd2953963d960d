"""How often something happens in a sweep, with a confidence interval."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import pandas as pd

from starbattle.errors import InputError
from starbattle.support.arguments import brief


def rates(
    table: pd.DataFrame,
    column: str,
    by: str | Sequence[str] = ("size", "stars"),
    confidence: float = 0.95,
) -> pd.DataFrame:
    """For each group of rows, the `rate` at which a true-or-false column is true.

    `low` and `high` are Wilson's interval. Runs that gave no value are not in the rate, and are
    counted as `missing`: if there are many, the rate may be biased.

    Args:
        table: As `sweep` returns it.
        column: The name of the true-or-false column.
        by: The columns that make the groups.
        confidence: Of the interval.

    >>> import starbattle as sb
    >>> boards = sb.sample_layouts(4, count=200, seed=1)
    >>> table = sb.sweep(lambda board: sb.count(board) == 1, puzzles=boards)
    >>> sb.rates(table, "value").round(2)
       size  stars  runs  missing  rate   low  high
    0     4      1   200        0  0.16  0.12  0.22
    """
    groups = [by] if isinstance(by, str) else list(by)
    for name in set(groups).union([column]).difference(table.columns):
        raise InputError(f"the table has no column {brief(name)}")
    if not 0 < confidence < 1 or not table[column].dropna().isin([True, False]).all():
        raise InputError(
            "a rate needs a column of true and false, and a confidence between 0 and 1"
        )
    values = table[column].astype(float).groupby([table[name] for name in groups], dropna=False)
    runs, rate = values.count(), values.mean()
    pull = NormalDist().inv_cdf((1 + confidence) / 2) ** 2 / runs
    centre, margin = rate + pull / 2, np.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = ((centre + sign * margin) / (1 + pull) for sign in (-1, 1))
    columns = {"runs": runs, "missing": values.size() - runs, "rate": rate}
    return pd.DataFrame(
        columns | {"low": low.clip(0, rate), "high": high.clip(rate, 1)}
    ).reset_index()
