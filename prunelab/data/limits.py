"""Sizes past which data is refused at once, rather than after it has filled the memory."""

from prunelab.errors import PrunelabError

MAX_CELLS = 200_000_000
MAX_CLASSES = 10_000
MAX_TEXT_BYTES = 2_000_000_000  # of one text file, unpacked


def check_cells(source: str, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise PrunelabError(
            f"{source}: {rows:,} rows of {columns:,} columns are past the limit of "
            f"{MAX_CELLS:,} cells. Use a sample of the rows, or fewer columns."
        )


def check_classes(source: str, target: str, classes: int) -> None:
    if classes > MAX_CLASSES:
        raise PrunelabError(
            f"{source}: the target '{target}' has {classes:,} different values, past the limit of "
            f"{MAX_CLASSES:,} classes. Name the class column with target=COLUMN."
        )


def check_text_bytes(source: str, size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise PrunelabError(
            f"{source}: the text is past the limit of {MAX_TEXT_BYTES:,} bytes. "
            "Save it as Parquet, or use a sample of the rows."
        )
