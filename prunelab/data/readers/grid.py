"""Rows of text cells, of any lengths, packed into one Arrow array."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prunelab.data.limits import check_cells

_BATCH_CELLS = 50_000  # Python strings take five times the room, so few exist at a time


@dataclass(frozen=True, eq=False)
class Grid:
    cells: pa.Array  # trimmed, row after row
    lines: np.ndarray  # per row: its number in the file,
    starts: np.ndarray  # its first cell,
    lengths: np.ndarray  # its number of cells,
    filled: np.ndarray  # and how many of them are not empty

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | np.ndarray) -> "Grid":
        parts = (self.lines, self.starts, self.lengths, self.filled)
        return Grid(self.cells, *(part[rows] for part in parts))

    def row(self, index: int) -> list[str]:
        return self.cells.slice(self.starts[index], self.lengths[index]).to_pylist()

    def column(self, index: int) -> pa.Array:
        """Empty where a row is too short."""
        places = pa.array(self.starts + index, mask=self.lengths <= index)
        return self.cells.take(places).fill_null("")


def pack(source: str, rows: Iterable[tuple[int, list[str]]]) -> Grid:
    """From (line number, cells) pairs. Rows with nothing in them are left out."""
    lines, lengths, batches = [], [], []
    batch: list[str] = []
    total = 0
    for line, row in rows:
        if row:
            lines.append(line)
            lengths.append(len(row))
            batch += row
        if len(batch) >= _BATCH_CELLS:
            total += len(batch)
            check_cells(source, len(lines), total // len(lines))
            batches.append(_trimmed(batch))
            batch = []
    cells = pa.concat_arrays([*batches, _trimmed(batch)])
    sizes = np.array(lengths, dtype=np.int64)
    starts = np.cumsum(sizes) - sizes
    has_text = pc.not_equal(cells, "").to_numpy(zero_copy_only=False)
    filled = np.add.reduceat(has_text, starts, dtype=np.int32)
    return Grid(cells, np.array(lines), starts, sizes, filled)[filled > 0]


def _trimmed(cells: list[str]) -> pa.Array:
    return pc.utf8_trim_whitespace(pa.array(cells, pa.large_string()))
