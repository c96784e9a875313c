"""DataFrames and Parquet files, whose columns come with their types."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types
from pyarrow import parquet

from prunelab.data.limits import check_cells
from prunelab.data.readers.nominal import cell_text, clean
from prunelab.data.readers.sheet import Sheet
from prunelab.errors import PrunelabError


def read_parquet(path: Path) -> Sheet:
    try:
        with path.open("rb") as file:
            stored = parquet.ParquetFile(file)
            check_cells(str(path), stored.metadata.num_rows, stored.metadata.num_columns)
            frame = stored.read().to_pandas()
    except pa.ArrowException as error:
        raise PrunelabError(f"{path} cannot be read as Parquet: {error}") from None
    return _sheet(str(path), frame, np.arange(1, len(frame) + 1), "row")


def read_frame(name: str, frame: pd.DataFrame) -> Sheet:
    if not isinstance(frame, pd.DataFrame):
        raise PrunelabError(f"{name} must be a DataFrame, not {type(frame).__name__}.")
    check_cells(name, *frame.shape)
    return _sheet(name, frame, frame.index.to_numpy(), "index")


def _sheet(source: str, frame: pd.DataFrame, rows: np.ndarray, unit: str) -> Sheet:
    sheet = Sheet(source, [clean(cell_text(name)) for name in frame.columns], [], rows, unit)
    for name, (_, series) in zip(sheet.names, frame.items(), strict=True):
        if types.is_integer_dtype(series.dtype):
            # As integers where possible, since long codes do not fit in a float.
            whole = series.to_numpy(float, na_value=np.nan) if series.hasnans else series.to_numpy()
            column = pa.array(whole, from_pandas=True)
        elif types.is_float_dtype(series.dtype) or types.infer_dtype(series) == "decimal":
            column = pa.array(series.to_numpy(float, na_value=np.nan), from_pandas=True)
        else:
            column = _as_text(series)
        sheet.columns.append(column)
        sheet.declared[name] = "nominal" if column.type == pa.large_string() else "numeric"
    return sheet


def _as_text(series: pd.Series) -> pa.Array:
    if series.dtype == object and types.infer_dtype(series) != "string":
        series = series.map(cell_text, na_action="ignore")  # may hold lists, which have no hash
    codes, values = series.factorize()
    texts = pa.array([cell_text(value) for value in values.tolist()], pa.large_string())
    return texts.take(pa.array(codes, mask=codes < 0)).fill_null("")
