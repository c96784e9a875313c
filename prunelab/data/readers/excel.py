"""Spreadsheets. Their cells are read as text, so that they follow the same rules as CSV."""

from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from prunelab.data.limits import check_cells
from prunelab.data.read_options import ReadOptions
from prunelab.data.readers.grid import pack
from prunelab.data.readers.layout import find_table
from prunelab.data.readers.nominal import cell_text
from prunelab.data.readers.sheet import Sheet
from prunelab.errors import PrunelabError, unknown


def read_excel(path: Path, target: str | None, read: ReadOptions) -> Sheet:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = book.sheet_names
            page = _choose_page(path, book, read.sheet)
    except CalamineError as error:
        raise PrunelabError(f"{path} cannot be read as a workbook: {error}") from None
    check_cells(str(path), page.total_height + 1, page.total_width + 1)
    cells = page.to_python(skip_empty_area=False)
    # A cell merged down a column stands for each of its rows.
    for (top, left), (bottom, right) in page.merged_cell_ranges if _has_merges(path) else []:
        if left == right and top < len(cells) and left < len(cells[top]):
            for row in cells[top + 1 : bottom + 1]:
                row[left] = cells[top][left]

    def text(cell: object) -> str:
        # True numbers are written like those that the user typed as text.
        if read.decimal == "," and isinstance(cell, float):
            return cell_text(cell).replace(".", ",")
        return cell_text(cell)

    rows = enumerate(cells, 1)
    grid = pack(str(path), ((n, list(map(text, row))) for n, row in rows if n > read.skip_rows))
    sheet = find_table(str(path), grid, "row", target, read)
    if len(names) > 1 and read.sheet is None:
        sheet.notes.append(f"Read the sheet '{page.name}', the only one with a table.")
    return sheet


def _has_merges(path: Path) -> bool:
    return path.suffix.lower() != ".ods"  # the library does not report them there


def _choose_page(path: Path, book: CalamineWorkbook, wanted: str | int | None) -> CalamineSheet:
    names = book.sheet_names
    load = partial(book.get_sheet_by_name, load_merged_cells=_has_merges(path))
    if str(wanted) in names and wanted is not None:
        return load(str(wanted))
    if isinstance(wanted, int) and 1 <= wanted <= len(names):
        return load(names[wanted - 1])
    if wanted is not None:
        raise PrunelabError(f"{path}: {unknown('read.sheet', wanted, names)}")
    pages = [load(name) for name in names]
    tables = [page for page in pages if page.height > 1 and page.width > 1]
    if len(tables) > 1:
        raise PrunelabError(
            f"{path} has tables in the sheets {', '.join(repr(page.name) for page in tables)}. "
            "Choose one with read.sheet=NAME, or by its place, as in read.sheet=1."
        )
    return (tables or pages)[0]
