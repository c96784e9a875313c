"""The comparison of one factor's levels. Every figure, table and sentence reads from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from prunelab.errors import unknown
from prunelab.reporting import statistics
from prunelab.reporting.estimates import Estimator
from prunelab.reporting.grid import Grid, Level
from prunelab.reporting.measures import MEASURES, Measure
from prunelab.reporting.names import factor_name
from prunelab.reporting.options import ReportOptions
from prunelab.results import Results

_PAIR_COLUMNS = [
    "a",
    "b",
    "wins",
    "ties",
    "losses",
    "mean_difference",
    "p",
    "p_holm",
    "low",
    "high",
]
_VERDICT_COLUMNS = ["p_adjusted", "significant", "equivalent", "verdict", "test"]
_POSTERIOR_COLUMNS = ["p_a_better", "p_equivalent", "p_b_better"]
_RATIO_COLUMNS = ["ratio", "ratio_low", "ratio_high"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """docs/report.md describes the columns of the frames."""

    columns: tuple[str, ...]
    measure: Measure
    options: ReportOptions
    levels: dict[str, Level]
    baseline: str | None
    averaged_over: list[str]
    sets: int  # the independent ones
    folds: int  # of all repeats
    sets_needed: int  # with fewer, no pair can be significant
    set_means: pd.DataFrame  # sets by levels
    ranking: pd.DataFrame  # best first
    pairs: pd.DataFrame
    per_dataset: pd.DataFrame
    friedman: statistics.Friedman | None

    @property
    def test(self) -> str:
        return "corrected_t_holm" if self.sets == 1 else self.options.posthoc

    @property
    def title(self) -> str:
        return factor_name(self.columns[0]) + (" and its options" if len(self.columns) > 1 else "")

    def label(self, name: str) -> str:
        return self.levels[name].label

    def pair(self, a: str, b: str) -> pd.Series:
        """The row of `pairs` for two levels, turned so that differences are a - b."""
        for name in (a, b):
            if name not in self.levels:
                raise unknown(self.title, name, self.levels)
        rows = self.pairs.set_index(["a", "b"], drop=False)
        return rows.loc[a, b] if (a, b) in rows.index else _turned(rows.loc[b, a])

    def groups(self) -> list[list[str]]:
        """The longest stretches of the rank axis on which no two levels differ significantly."""
        ranks = self.ranking.set_index("level")["mean_rank"]
        differ = self.pairs[self.pairs["significant"]]
        apart = [{a, b} for a, b in zip(differ["a"], differ["b"], strict=True)]
        found: list[list[str]] = []
        for start in ranks.unique():
            for end in ranks.unique()[::-1]:
                # By rank and not by position: a bar touches every level that ties with its end.
                group = list(ranks.index[ranks.between(start, end)])
                members = set(group)
                if not any(pair <= members for pair in apart):
                    if len(group) > 1 and not any(members <= set(other) for other in found):
                        found.append(group)
                    break
        return found


def report_options(results: Results, **changes: Any) -> ReportOptions:
    """The options that the results were run with."""
    return replace(ReportOptions(**results.manifest["config"]["report"]), **changes)


def compare(
    results: Results,
    factor: str | Sequence[str] = "pruner",
    *,
    baseline: str | None = None,
    **options: Any,
) -> Comparison:
    """Compare the levels of a score column, averaging over the other factors.

    Every pair is tested, or with a `baseline` each other level against it. `options` are those
    of the report, such as `metric`, `alpha`, `posthoc` and `rope`, and default to the run's.
    """
    return compare_in(Grid(results), factor, report_options(results, **options), baseline)


def compare_in(
    grid: Grid, factor: str | Sequence[str], options: ReportOptions, baseline: str | None = None
) -> Comparison:
    columns = (factor,) if isinstance(factor, str) else tuple(factor)
    levels = grid.levels(columns)
    grid.require_crossed(columns, levels)
    names = [level.name for level in levels]
    if baseline is not None and baseline not in names:
        raise unknown("baseline", baseline, names)
    pairs = (
        list(combinations(names, 2))
        if baseline is None
        else [(name, baseline) for name in names if name != baseline]
    )
    estimator = Estimator(MEASURES[options.metric], grid.test_to_train, options.alpha)
    by_set = grid.means(options.metric, [level.methods for level in levels])
    values = grid.by_family(by_set)
    _, sets, folds = values.shape

    ranking = estimator.means(values)
    table = values.mean(axis=2).T
    ranking.insert(0, "mean_rank", statistics.mean_ranks(table, estimator.measure.higher_is_better))
    ranking.insert(0, "level", names)
    ranking = ranking.sort_values(
        ["mean_rank", "mean"], ascending=[True, not estimator.measure.higher_is_better]
    )
    needed = _sets_needed(sets, len(names), len(pairs), options)
    scores = dict(zip(names, values, strict=True))
    return Comparison(
        columns=columns,
        measure=estimator.measure,
        options=options,
        levels=dict(zip(names, levels, strict=True)),
        baseline=baseline,
        averaged_over=grid.varying_within(levels),
        sets=sets,
        folds=folds,
        sets_needed=needed,
        set_means=pd.DataFrame(by_set.mean(axis=2).T, index=grid.sets, columns=names),
        ranking=ranking.reset_index(drop=True),
        pairs=_across_sets(scores, pairs, ranking, estimator, options, sets >= needed),
        per_dataset=_within_sets(
            dict(zip(names, by_set, strict=True)), pairs, grid.sets, estimator, options
        ),
        friedman=statistics.friedman(table) if sets > 1 and len(names) > 2 else None,
    )


def _sets_needed(sets: int, levels: int, pairs: int, options: ReportOptions) -> int:
    if sets == 1 or not pairs:
        return 1
    if options.posthoc == "nemenyi":
        return statistics.sets_for_nemenyi(levels, options.alpha)
    return statistics.sets_for_wilcoxon(pairs, options.alpha)


def _across_sets(
    scores: dict[str, np.ndarray],
    pairs: list[tuple[str, str]],
    ranking: pd.DataFrame,
    estimator: Estimator,
    options: ReportOptions,
    enough_sets: bool,
) -> pd.DataFrame:
    columns = _PAIR_COLUMNS + _RATIO_COLUMNS * (estimator.measure.kind == "amount")
    columns += _POSTERIOR_COLUMNS + _VERDICT_COLUMNS
    if not pairs:
        return pd.DataFrame(columns=columns).astype({"significant": bool, "equivalent": bool})
    sets = len(scores[pairs[0][0]])
    frame = pd.DataFrame(
        {"a": a, "b": b, **_pair(scores[a], scores[b], estimator, options.rope)} for a, b in pairs
    )
    frame["p_adjusted"] = frame["p_holm"] = statistics.holm(frame["p"])
    frame["test"] = "corrected_t_holm" if sets == 1 else options.posthoc
    a_leads = frame["direction"] * estimator.measure.sign > 0
    if sets > 1 and options.posthoc == "nemenyi":
        ranks = ranking.set_index("level")["mean_rank"]
        lead = frame["b"].map(ranks) - frame["a"].map(ranks)
        frame["p_adjusted"], a_leads = statistics.nemenyi(lead, len(scores), sets), lead > 0
    frame["significant"] = frame["p_adjusted"] < options.alpha

    trusted = sets == 1 or sets > statistics.FEW_SETS
    likely = frame["p_equivalent"] >= 1 - options.alpha
    frame["equivalent"] = frame["identical"] | (likely & trusted)
    frame["verdict"] = np.select(
        [frame["significant"] & a_leads, frame["significant"], frame["equivalent"]],
        ["a better", "b better", "equivalent"],
        "undecided" if enough_sets else "too few sets",
    )
    return frame[columns]


def _pair(a: np.ndarray, b: np.ndarray, estimator: Estimator, rope: float) -> dict[str, Any]:
    sign = estimator.measure.sign
    lead = sign * (a - b).mean(axis=1).round(statistics.DECIMALS)
    relative = sign * estimator.relative(a, b)
    posterior = (
        statistics.bayesian_t(relative[0], estimator.test_to_train, rope)
        if len(a) == 1
        else statistics.bayesian_signed_rank(relative.mean(axis=1), rope)
    )
    return {
        "wins": np.sum(lead > 0),
        "ties": np.sum(lead == 0),
        "losses": np.sum(lead < 0),
        "identical": not (a - b).round(statistics.DECIMALS).any(),
        **estimator.difference(a - b),
        **(estimator.ratio(a, b) if estimator.measure.kind == "amount" else {}),
        **dict(zip(_POSTERIOR_COLUMNS, posterior[::-1], strict=True)),
    }


def _within_sets(
    scores: dict[str, np.ndarray],
    pairs: list[tuple[str, str]],
    sets: list[str],
    estimator: Estimator,
    options: ReportOptions,
) -> pd.DataFrame:
    columns = ["dataset", "a", "b", "mean_difference", "t", "p", "p_holm", "low", "high"]
    columns += _POSTERIOR_COLUMNS
    if not pairs:
        return pd.DataFrame(columns=columns)
    a, b = (np.stack([scores[pair[side]] for pair in pairs], axis=1) for side in (0, 1))
    test = statistics.corrected_t(a - b, estimator.test_to_train, options.alpha)
    relative = estimator.measure.sign * estimator.relative(a, b)
    posterior = statistics.bayesian_t(relative, estimator.test_to_train, options.rope)
    adjusted = [statistics.holm(row) for row in test.p]
    numbers = [test.mean, test.t, test.p, adjusted, test.low, test.high, *posterior[::-1]]
    keys = zip(*[(name, *pair) for name in sets for pair in pairs], strict=True)
    return pd.DataFrame(dict(zip(columns, [*keys, *map(np.ravel, numbers)], strict=True)))


def _turned(row: pd.Series) -> pd.Series:
    swaps = {"a": "b", "wins": "losses", "low": "high", "ratio_low": "ratio_high"}
    swaps["p_a_better"] = "p_b_better"
    turned = row.rename(swaps | {new: old for old, new in swaps.items()})[row.index]
    for column in ("mean_difference", "low", "high"):
        turned[column] = 0.0 - turned[column]
    for column in row.index.intersection(_RATIO_COLUMNS):
        turned[column] = 1 / turned[column]
    verdicts = {"a better": "b better", "b better": "a better"}
    turned["verdict"] = verdicts.get(row["verdict"], row["verdict"])
    return turned
