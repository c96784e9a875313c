"""Gives each column of a sheet its kind and its values."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prunelab.data.read_options import ReadOptions
from prunelab.data.readers import numerals
from prunelab.data.readers.nominal import categorical, cell_text, clean, spelling
from prunelab.data.readers.sheet import Sheet, option

_FEW_NUMBERS = 10

Column: TypeAlias = np.ndarray | pd.Categorical


def type_columns(sheet: Sheet, target: str, read: ReadOptions) -> dict[str, Column]:
    """float64 for numeric columns; categorical text for nominal ones and the target."""
    columns = {
        name: _without_words(cells, read.missing)
        for name, cells in zip(sheet.names, sheet.columns, strict=True)
        if name not in read.drop
    }
    open_kind = {
        name: cells
        for name, cells in columns.items()
        if name not in sheet.declared and name not in read.nominal
    }
    decimal = numerals.decimal_mark(sheet, open_kind, read) if open_kind else "."
    if decimal == "," and read.decimal is None:
        sheet.notes.append("Numbers have decimal commas.")
    marks = (decimal, read.thousands if open_kind else None)
    typed: dict[str, Column] = {}
    for name, cells in columns.items():
        cells = _without_codes(cells, read.missing, *marks)
        values = None if name in read.nominal else _numeric(sheet, name, cells, *marks)
        if values is not None and name != target:
            typed[name] = values
            continue
        if values is not None and (fractional := values % 1 > 0).any():
            row = int(fractional.argmax())
            raise sheet.error(
                name,
                row,
                f"the target holds {values[row]:.12g}, a measurement and not a class. Name the "
                f"class column with target=COLUMN, or set {option('nominal', name)} if these "
                "are classes.",
            )
        typed[name] = _nominal(sheet, name, cells, *marks)
    return typed


def _is_text(cells: pa.Array) -> bool:
    return pa.types.is_large_string(cells.type)


def _without_words(cells: pa.Array, missing: tuple[str, ...]) -> pa.Array:
    if not _is_text(cells):
        return cells
    cells = pc.utf8_trim_whitespace(cells)
    absent = pc.is_in(cells, pa.array([*numerals.MISSING, *missing], cells.type))
    return pc.if_else(absent, None, cells)


def _without_codes(
    cells: pa.Array, missing: tuple[str, ...], decimal: str, thousands: str | None
) -> pa.Array:
    """A code such as -999 is missing however the file writes it, -999.0 too."""
    codes, _ = numerals.parse(pa.array(missing, pa.large_string()), ".", None)
    if np.isnan(codes).all():
        return cells
    values = (
        numerals.parse(cells, decimal, thousands)[0] if _is_text(cells) else cells.to_numpy(False)
    )
    return pc.if_else(np.isin(values, codes), None, cells)


def _numeric(
    sheet: Sheet, name: str, cells: pa.Array, decimal: str, thousands: str | None
) -> np.ndarray | None:
    """None for a nominal column."""
    if cells.null_count == len(cells):
        return np.full(len(cells), np.nan)  # whatever was declared, so that all formats agree
    if sheet.declared.get(name) == "nominal":
        return None
    if not _is_text(cells):
        values = cells.to_numpy(False).astype(float)
    else:
        values, words = numerals.parse(cells, decimal, thousands)
        if words.any():
            if name not in sheet.declared and _is_nominal(sheet, name, cells, values, words):
                return None
            row = int(words.argmax())
            word = cells[row].as_py()
            raise sheet.error(
                name,
                row,
                f"{word[:40]!r} is not a plain number, in a column of numbers. "
                f"{numerals.advice(word, decimal)}; or take the column as text with "
                f"{option('nominal', name)}, or leave it out with {option('drop', name)}.",
            )
        if np.isnan(values).all() and name not in sheet.declared:
            return None  # only words such as NA and None
        if (padded := numerals.matches(cells[:1000], "^0[0-9]+$")).any():
            sheet.notes.append(
                f"'{name}' is read as numbers, though {cells[int(padded.argmax())]} looks like a "
                f"code. If it is one, set {option('nominal', name)}."
            )
    if (infinite := np.isinf(values)).any():
        row = int(infinite.argmax())
        raise sheet.error(
            name,
            row,
            f"the value is infinite. Mend it, or set {option('missing', str(cells[row]))} "
            "to take it as missing.",
        )
    return values


def _is_nominal(
    sheet: Sheet, name: str, cells: pa.Array, values: np.ndarray, words: np.ndarray
) -> bool:
    """False for numbers with strays among them."""
    parsed = ~np.isnan(values)
    numeric = parsed | numerals.number_like(cells)
    if not numeric.any():
        return True
    amounts = len(cells.filter(numeric).unique())
    other_words = len(cells.filter(words & ~numeric).unique())
    if not parsed.any() and amounts <= other_words:
        return True
    # Either most cells are numbers, or one common word, such as "unknown", hides many numbers.
    most_cells = 2 * numeric.sum() >= (parsed | words).sum()
    if not most_cells and not (amounts > _FEW_NUMBERS and amounts > 3 * other_words):
        return True
    # A scale such as 2, 3, 4, 5more has few values, and its words are no accident.
    counts = cells.filter(words).value_counts().field("counts").to_numpy()
    if amounts <= _FEW_NUMBERS and counts.mean() >= 3 and words.mean() >= 0.1:
        if parsed.any():
            word = cells[int(words.argmax())].as_py()
            sheet.notes.append(
                f"'{name}' is nominal, since it holds {word[:40]!r} beside numbers. "
                f"If that means missing, set {option('missing', word[:40])}."
            )
        return True
    return False


def _nominal(
    sheet: Sheet, name: str, cells: pa.Array, decimal: str, thousands: str | None
) -> pd.Categorical:
    encoded = cells.dictionary_encode()
    written = [clean(cell_text(value)) for value in encoded.dictionary.to_pylist()]
    parsed, words = numerals.parse(pa.array(written, pa.large_string()), decimal, thousands)
    values: list[str | None]
    if words.any() or np.isnan(parsed).all():
        values = [spelling(value) or None for value in written]
        sheet.notes.extend(_lookalikes(name, filter(None, values)))
        if marker := next((each for each in values if each in ("NA", "N/A", "NaN", "nan")), None):
            sheet.notes.append(
                f"{marker} is a value of '{name}'. If it means missing, "
                f"set {option('missing', marker)}."
            )
    else:  # codes that are all numbers, where NA is missing
        stored_as_text = sheet.declared.get(name) == "nominal"
        if stored_as_text and len(written) > 2 * _FEW_NUMBERS:
            sheet.notes.append(f"'{name}' holds numbers, but is stored as text, so it is nominal.")
        values = [
            None if np.isnan(number) else spelling(value.replace(decimal, "."))
            for value, number in zip(written, parsed.tolist(), strict=True)
        ]
    return categorical(encoded.indices.fill_null(-1).to_numpy(), values)


def _lookalikes(name: str, values: Iterable[str]) -> Iterator[str]:
    seen: dict[str, str] = {}
    for value in values:
        other = seen.setdefault(unicodedata.normalize("NFKC", value).casefold().rstrip("."), value)
        if other != value:
            yield f"'{name}' holds both {other!r} and {value!r}, which count as different values."
            return
