"""DataFrames and arrays to the learner's numbers."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from prunelab.data.dataset import UNSEEN, Dataset, Schema
from prunelab.errors import PrunelabError

Rows = pd.DataFrame | np.ndarray  # an array holds numbers only


def make_dataset(X: Rows, y: Any) -> Dataset:
    """Text, categorical and boolean columns are nominal; number columns are numeric."""
    codes, classes = _factorize(y)
    if (codes < 0).any():
        raise PrunelabError(f"y has a missing label (NaN) in row {np.argmax(codes < 0)}.")
    if isinstance(X, np.ndarray):
        names = tuple(f"x{j}" for j in range(X.shape[1]))
        schema = Schema(names, (None,) * len(names), classes)
    else:
        categories = tuple(
            None if _is_numeric(X, j, dtype) else tuple(_factorize(X.iloc[:, j])[1].tolist())
            for j, dtype in enumerate(X.dtypes)
        )
        schema = Schema(tuple(map(str, X.columns)), categories, classes)
    return Dataset(schema, encode(schema, X), codes)


def encode(schema: Schema, X: Rows) -> np.ndarray:
    """The columns, by position, as the schema reads them."""
    if isinstance(X, np.ndarray) and schema.nominal.any():
        X = pd.DataFrame(X)
    if isinstance(X, np.ndarray):
        values = X.astype(np.float64, copy=False)
    elif not schema.nominal.any() and all(map(_holds_numbers, X.dtypes)):
        values = X.to_numpy(np.float64, na_value=np.nan)
    else:
        values = np.empty(X.shape, order="F")
        for j, (_, column) in enumerate(X.items()):
            values[:, j] = _encode_column(schema.names[j], schema.categories[j], column)
    if np.isinf(values).any():
        row, j = np.argwhere(np.isinf(values))[0]
        raise PrunelabError(f"Column '{schema.names[j]}' holds infinity in row {row}.")
    return values


def encode_labels(schema: Schema, y: Any) -> np.ndarray:
    codes, labels = _factorize(y)
    if (codes < 0).any():
        raise PrunelabError(f"y_val has a missing label (NaN) in row {np.argmax(codes < 0)}.")
    known = _codes_of(labels.tolist(), schema.classes.tolist())
    if (known == UNSEEN).all():
        raise PrunelabError("y_val holds none of the classes of y.")
    return known[codes]


def _holds_numbers(dtype: Any) -> bool:
    return dtype.kind in "iuf"


def _is_numeric(X: pd.DataFrame, j: int, dtype: Any) -> bool:
    if dtype.kind == "c":
        raise PrunelabError(f"Complex data not supported, as in column '{X.columns[j]}'.")
    if pd.api.types.is_object_dtype(dtype):
        kind = pd.api.types.infer_dtype(X.iloc[:, j])
        return kind in ("integer", "floating", "mixed-integer-float", "decimal")
    return _holds_numbers(dtype)


def _factorize(column: Any) -> tuple[np.ndarray, np.ndarray]:
    """Codes, -1 where missing, into the sorted values that occur."""
    codes, found = pd.factorize(column)
    found = np.asarray(found)
    try:
        order = np.argsort(found, kind="stable")
    except TypeError:  # a mix of text and numbers
        order = np.argsort(found.astype(str), kind="stable")
    return np.append(np.argsort(order), -1)[codes], found[order]


def _codes_of(values: Iterable[Any], categories: Iterable[Any]) -> np.ndarray:
    code = {value: k for k, value in enumerate(categories)}
    return np.array([code.get(value, UNSEEN) for value in values], dtype=np.int64)


def _encode_column(name: str, categories: tuple[Any, ...] | None, column: pd.Series) -> np.ndarray:
    if categories is None and _holds_numbers(column.dtype):
        return column.to_numpy(np.float64, na_value=np.nan)
    codes, found = pd.factorize(column)
    values = np.asarray(found).tolist()
    if categories is None:
        if words := [value for value in values if isinstance(value, str | bool)]:
            raise PrunelabError(f"Column '{name}' held numbers in fit, but holds {words[0]!r}.")
        return np.append(np.array(values, dtype=np.float64), np.nan)[codes]
    # A column read as text once and as numbers later would match no branch, in silence.
    if values and categories:
        then, now = ({isinstance(v, Real) for v in side} for side in (categories, values))
        if not then & now:
            raise PrunelabError(
                f"Column '{name}' held values such as {categories[0]!r} in fit, "
                f"but holds {values[0]!r}."
            )
    return np.append(_codes_of(values, categories), np.nan)[codes]
