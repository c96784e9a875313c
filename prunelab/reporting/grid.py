"""Stored scores as a complete array of methods, data sets and folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from prunelab.errors import PrunelabError, unknown
from prunelab.reporting.measures import MEASURES
from prunelab.reporting.names import COMPONENTS, factor_name, option_name, value_name
from prunelab.results import Results

_UNPERTURBED = {"train_size": 1.0}  # the other perturbations are off at 0 or false


@dataclass(frozen=True)
class Level:
    """One value of a factor, and the methods that have it."""

    name: str  # as in the config and the CSV tables
    label: str  # as a reader sees it
    component: str | None  # whose colour it takes
    methods: tuple[int, ...]


class Grid:
    """The scores say which sets and methods there are, so filtered results work too."""

    def __init__(self, results: Results) -> None:
        self.manifest, self.scores = results.manifest, results.scores
        if self.scores.empty:
            raise PrunelabError("The results hold no scores.")
        self.sets = _in_order(self.scores["dataset"], list(self.manifest["datasets"]))
        listed = [method["method"] for method in self.manifest["methods"]]
        self.names = _in_order(self.scores["method"], listed)
        self.repeats, self.folds = (sorted(self.scores[key].unique()) for key in ("repeat", "fold"))
        self.test_to_train = 1 / (self.manifest["config"]["cv"]["folds"] - 1)

        self.families: dict[str, list[int]] = {}
        for index, name in enumerate(self.sets):
            self.families.setdefault(self.about(name)["family"], []).append(index)

        rows = self.scores.drop_duplicates("method").set_index("method", drop=False).loc[self.names]
        columns = dict.fromkeys([*COMPONENTS, *self.manifest["factors"], "method"])
        # Each method's value of each factor as text, or None where the factor does not apply.
        self.settings = {column: as_texts(rows[column].tolist()) for column in columns}
        self.factors = [f for f in self.manifest["factors"] if len(self.levels(f)) > 1]
        self._axes = [self.names, self.sets, self.repeats, self.folds]
        self._shape = tuple(map(len, self._axes))
        self._order = self._complete_order()

    def about(self, dataset: str) -> dict[str, Any]:
        return self.manifest["datasets"][dataset]

    def values(self, column: str, allow_missing: bool = False) -> np.ndarray:
        """A score column as (methods, sets, folds of all repeats)."""
        if column not in self.scores:
            stored = [name for name in MEASURES if name in self.scores]
            raise PrunelabError(f"These results have no {column}. They have {', '.join(stored)}.")
        flat = self.scores[column].to_numpy(dtype=float, na_value=np.nan)[self._order]
        values = flat.reshape(len(self.names), len(self.sets), -1)
        if not allow_missing:
            self._require(column, values, range(len(self.names)))
        return values

    def means(self, column: str, groups: Sequence[Sequence[int]]) -> np.ndarray:
        """The mean over each group of methods, as (groups, sets, folds)."""
        values = self.values(column, allow_missing=True)
        self._require(column, values, sorted({method for group in groups for method in group}))
        return np.array([values[list(group)].mean(axis=0) for group in groups])

    def by_family(self, values: np.ndarray) -> np.ndarray:
        """Average the variants of each generator, which are not independent sets."""
        means = [values[..., sets, :].mean(axis=-2) for sets in self.families.values()]
        return np.stack(means, axis=-2)

    def levels(self, factor: str | Sequence[str]) -> list[Level]:
        """In grid order. With several columns, each combination is a level."""
        columns = [factor] if isinstance(factor, str) else list(factor)
        members: dict[tuple[str | None, ...], list[int]] = {}
        for column in columns:
            if column not in self.settings:
                raise unknown("factor", column, self.settings)
        for method, key in enumerate(zip(*(self.settings[c] for c in columns), strict=True)):
            if any(value is not None for value in key):
                members.setdefault(key, []).append(method)
        return [self._level(columns, methods) for methods in members.values()]

    def describe(self, method: int, columns: Sequence[str]) -> str:
        """A method's values of these factors, for a reader."""
        return " + ".join(
            value_name(column, value)
            for column in columns
            if (value := self.settings[column][method]) is not None
        )

    def fixed_options(self, kind: str, methods: Sequence[int]) -> list[str]:
        """The options of a component, or the perturbations, that all these methods share."""
        entries = {entry["method"]: entry["options"] for entry in self.manifest["methods"]}
        first, *rest = (entries[self.names[method]][kind] for method in methods)
        return [
            f"{option_name(option)} {as_texts([value])[0] or 'none'}"
            for option, value in first.items()
            if all(other.get(option) == value for other in rest)
            and not (kind == "perturb" and value == _UNPERTURBED.get(option, 0))
        ]

    def varying_within(self, levels: Sequence[Level]) -> list[str]:
        """The factors that a comparison of these levels averages over."""
        return [
            column
            for column in self.factors
            if any(len({self.settings[column][m] for m in level.methods}) > 1 for level in levels)
        ]

    def require_crossed(self, columns: Sequence[str], levels: Sequence[Level]) -> None:
        """Averaging over the other factors is fair only if every level meets the same ones."""
        if "method" in columns:
            return
        others = [c for c in self.settings if c != "method" and c not in columns]
        others = [c for c in others if c.partition(".")[0] not in columns]
        met = [
            {tuple(self.settings[c][method] for c in others) for method in level.methods}
            for level in levels
        ]
        for level, settings in zip(levels, met, strict=True):
            if settings != met[0]:
                raise PrunelabError(
                    f"'{levels[0].name}' and '{level.name}' were not run with the same other "
                    f"settings, so the {factor_name(columns[0])} alone cannot explain a "
                    "difference. Compare the factor 'method' instead."
                )

    def _level(self, columns: list[str], methods: list[int]) -> Level:
        first = methods[0]
        given = {c: value for c in columns if (value := self.settings[c][first]) is not None}
        name = " ".join(
            f"{column.rpartition('.')[2]}={value}" if "." in column and len(columns) > 1 else value
            for column, value in given.items()
        )
        shown = self.manifest["factors"] if columns == ["method"] else columns
        kinds = ["pruner"] if "method" in columns else [c for c in columns if c in COMPONENTS]
        component = self.settings[kinds[-1]][first] if kinds else None
        label = self.describe(first, shown or ["pruner"])
        if "." in columns[0]:  # it starts with our word for the option, not with a user's name
            label = label[0].upper() + label[1:]
        return Level(name, label, component, tuple(methods))

    def _complete_order(self) -> np.ndarray:
        """The row of the scores for each cell of the grid."""
        keys = ("method", "dataset", "repeat", "fold")
        codes = [
            pd.Index(axis).get_indexer(self.scores[key])
            for key, axis in zip(keys, self._axes, strict=True)
        ]
        cells = np.ravel_multi_index(codes, self._shape)
        counts = np.bincount(cells, minlength=np.prod(self._shape))
        if (counts != 1).any():
            cell = int(np.argmax(counts != 1))
            raise self._incomplete(
                "score", cell, "is there twice" if counts[cell] else "is missing"
            )
        return np.argsort(cells)

    def _require(self, column: str, values: np.ndarray, methods: Sequence[int]) -> None:
        missing = np.zeros(values.shape, dtype=bool)
        missing[list(methods)] = ~np.isfinite(values[list(methods)])
        if missing.any():
            hint = ": a rule list has none, so compare leaves or conditions"
            fault = "is missing" + (hint if column == "nodes" else "")
            raise self._incomplete(f"'{column}' score", int(missing.argmax()), fault)

    def _incomplete(self, what: str, cell: int, fault: str) -> PrunelabError:
        place = np.unravel_index(cell, self._shape)
        method, dataset, repeat, fold = (axis[i] for axis, i in zip(self._axes, place, strict=True))
        return PrunelabError(
            f"The {what} of '{method}' on '{dataset}', repeat {repeat}, fold {fold} {fault}. "
            "No test is run on the remainder."
        )


def as_texts(values: Sequence[Any]) -> list[str | None]:
    """Option values as short text that still tells them apart."""
    short, exact = ([_as_text(value, digits) for value in values] for digits in (".4g", ""))
    return short if len(set(short)) == len(set(exact)) else exact


def _as_text(value: Any, digits: str) -> str | None:
    if (pd.api.types.is_scalar(value) and pd.isna(value)) or value == "":
        return None
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Real):
        number = float(value)
        return str(int(number)) if number.is_integer() else format(number, digits)
    return str(value)


def _in_order(column: pd.Series, listed: list[str]) -> list[str]:
    present = dict.fromkeys(column.unique())
    return [name for name in dict.fromkeys([*listed, *present]) if name in present]
