"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import clevercsv

from prunelab.data.limits import check_cells
from prunelab.data.read_options import ReadOptions
from prunelab.data.readers.grid import pack
from prunelab.data.readers.layout import find_table
from prunelab.data.readers.sheet import Sheet
from prunelab.errors import PrunelabError

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SAMPLE_LINES = 50
_SAMPLE_CHARACTERS = 20_000


def read_delimited(source: str, text: str, target: str | None, read: ReadOptions) -> Sheet:
    lines = _LINE.findall(text)[read.skip_rows :]
    separator = read.separator or _separator(lines)
    if lines:
        # From one line, so that a file far past the limit is refused without parsing it.
        middle = next(csv.reader([lines[len(lines) // 2][:100_000]], **_dialect(separator)), [])
        check_cells(source, len(lines), len(middle))
    notes: list[str] = []
    grid = pack(source, _rows(source, lines, separator, read.skip_rows, notes))
    sheet = find_table(source, grid, "line", target, read)
    return replace(sheet, decimal_hint="," if separator == ";" else ".", notes=sheet.notes + notes)


def _separator(lines: list[str]) -> str:
    sample = ""
    for count, line in enumerate(islice(filter(str.strip, lines), _SAMPLE_LINES)):
        if count >= 3 and len(sample) > _SAMPLE_CHARACTERS:
            break
        sample += line.strip(" \r\n").replace("\0", "") + "\n"
    dialect = clevercsv.Detector().detect(sample, delimiters=",;\t| ") if sample else None
    return dialect.delimiter if dialect is not None and dialect.delimiter else ","


def _dialect(separator: str) -> dict:
    return {"delimiter": separator, "skipinitialspace": True}


def _rows(
    source: str, lines: list[str], separator: str, skipped: int, notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on."""
    # The added line comes out as an empty row, unless an open quote has swallowed it.
    reader = csv.reader(chain(lines, ["\n"]), **_dialect(separator))
    start = 1
    try:
        for row in reader:
            if reader.line_num > start:
                if reader.line_num > len(lines):
                    raise csv.Error
                if not notes:
                    notes.append(
                        f"Lines {skipped + start} to {skipped + reader.line_num} are one row, "
                        "since a quoted cell spans them."
                    )
            yield skipped + start, row
            start = reader.line_num + 1
    except csv.Error:
        raise PrunelabError(
            f'{source}, line {skipped + start}: a quote (") is never closed, or a cell is longer '
            f"than {csv.field_size_limit():,} characters."
        ) from None
