"""Means and paired effects with intervals, from arrays that end in (sets, folds).

One set is judged by its folds, with the corrected t. Several are judged by one mean each.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from prunelab.reporting import statistics
from prunelab.reporting.measures import Measure


@dataclass(frozen=True)
class Estimator:
    measure: Measure
    test_to_train: float
    alpha: float

    def means(self, values: np.ndarray) -> pd.DataFrame:
        """`mean`, `low` and `high` for each first index. Amounts get geometric means."""
        amount = self.measure.kind == "amount"
        by_set = self._log(values.mean(axis=2)) if amount else values.mean(axis=2)
        mean = by_set.mean(axis=1)
        if values.shape[1] == 1:
            folds = values[:, 0] / np.exp(by_set) if amount else values[:, 0]
            test = statistics.corrected_t(folds, self.test_to_train, self.alpha)
            reach = np.array([test.low - test.mean, test.high - test.mean])
        else:
            # Some sets are harder for every method. That spread would drown the comparison, so
            # it is taken out (Cousineau, 2005, with Morey's correction, 2008).
            k = len(values)
            spread = (by_set - by_set.mean(axis=0)) * np.sqrt(k / (k - 1)) if k > 1 else by_set
            intervals = [statistics.bootstrap_interval(row, self.alpha) for row in spread]
            reach = np.transpose(intervals) - spread.mean(axis=1)
        columns = np.array([mean, *(mean + reach)])
        top = 1 if self.measure.higher_is_better else None
        columns = np.exp(columns) if amount else columns.clip(0, top)
        return pd.DataFrame(columns.T.round(statistics.DECIMALS), columns=["mean", "low", "high"])

    def difference(self, differences: np.ndarray) -> dict[str, Any]:
        """The mean, its interval, `p`, and the `direction` in which the test points."""
        if len(differences) == 1:
            mean, low, high, _, p = statistics.corrected_t(
                differences[0], self.test_to_train, self.alpha
            )
            direction = np.sign(mean)
        else:
            by_set = differences.mean(axis=1)
            mean = np.round(by_set.mean(), statistics.DECIMALS) + 0.0
            low, high = statistics.bootstrap_interval(by_set, self.alpha)
            plus, minus, p = statistics.wilcoxon(by_set)
            direction = np.sign(plus - minus)  # one outlier can turn the mean the other way
        return {"mean_difference": mean, "low": low, "high": high, "p": p, "direction": direction}

    def ratio(self, a: np.ndarray, b: np.ndarray) -> dict[str, float]:
        """The geometric mean of a / b over the sets, with its interval."""
        logs = self.relative(a, b)
        if len(logs) == 1:
            _, low, high, _, _ = statistics.corrected_t(logs[0], self.test_to_train, self.alpha)
        else:
            low, high = statistics.bootstrap_interval(logs.mean(axis=1), self.alpha)
        ratios = np.exp([logs.mean(), low, high]).round(statistics.DECIMALS)
        return dict(zip(["ratio", "ratio_low", "ratio_high"], ratios, strict=True))

    def relative(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Per-fold differences on the scale of the equivalence region.

        For amounts they average to the log of the ratio of the set's means, and vary as that log
        does to first order. A log for each fold would fail on a model without conditions.
        """
        if self.measure.kind != "amount":
            return a - b
        return self._linear_log(a) - self._linear_log(b)

    def _linear_log(self, values: np.ndarray) -> np.ndarray:
        mean = values.mean(axis=-1, keepdims=True)
        return self._log(mean) + (values - mean) / np.exp(self._log(mean))

    def _log(self, amounts: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(amounts, self.measure.floor))
