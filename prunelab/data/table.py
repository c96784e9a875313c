"""A named table of examples, as every data source hands it over."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """Number columns of `X` are numeric and all others nominal. `y` has no missing label."""

    name: str
    X: pd.DataFrame
    y: pd.Series
    credit: str = ""
    bayes_accuracy: float | None = None
    unlabelled_rows: int = 0  # dropped while reading
    notes: tuple[str, ...] = ()  # what the reader decided, such as a skipped title
