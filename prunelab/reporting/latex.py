"""Tables as LaTeX that needs only booktabs. A long or wide table continues in further floats."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import product

from prunelab.reporting.tables import Cell, Table

_PAGE_LETTERS = 79  # at \footnotesize, in the article class's text width
_PAGE_LINES = 44
_NAME_LETTERS = 22
_CONTINUED = r"\tablename~\thetable, continued.\par"
_SYMBOLS = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*-'"},  # no optional arguments, no ligatures
    **{letter: f"${letter}$" for letter in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "−": "$-$",
    "±": r"$\pm$",
    "÷": r"$\div$",
    "≈": r"$\approx$",
    "∞": r"$\infty$",
    "α": r"$\alpha$",
    "χ": r"$\chi$",
    "²": "$^2$",
    "†": r"$\dagger$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
# pdflatex has no glyphs for Chinese and the like, so it prints their code points.
_UNICODE = r"\providecommand{\unicodeletter}[2]{\ifdefined\Umathcode#1\else{[U+#2]}\fi}"


def escape(text: str) -> str:
    return "".join(map(_letter, unicodedata.normalize("NFC", text)))


def to_latex(table: Table, run: str) -> bytes:
    """The label is `tab:RUN-NAME`, so that one paper can hold the tables of several runs."""
    label = re.sub("[^A-Za-z0-9]+", "-", f"{run}-{table.name}")
    caption = f"\\caption{{{escape(table.caption)}}}\\label{{tab:{label}}}"
    widths = _widths(table)
    parts = product(_column_parts(table, widths), _row_parts(table, widths))
    text = "\n".join(
        _float(table, rows, columns, widths, _CONTINUED if place else caption)
        for place, (columns, rows) in enumerate(parts)
    )
    definition = f"{_UNICODE}\n" if r"\unicodeletter" in text else ""
    return f"% Needs \\usepackage{{booktabs}}\n{definition}{text}".encode()


def _letter(letter: str) -> str:
    if letter in _SYMBOLS:
        return _SYMBOLS[letter]
    if not letter.isprintable():
        return " "
    if letter.isascii():
        return letter
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"\\unicodeletter{{{letter}}}{{{ord(letter):04X}}}"


def _float(
    table: Table, rows: list[list[Cell]], columns: list[int], widths: list[int], caption: str
) -> str:
    header = [_stacked(Cell(table.header[c]), widths[c], c < table.names, "b") for c in columns]
    body = [[_stacked(row[c], widths[c], c < table.names, "t") for c in columns] for row in rows]
    lines = [
        r"\begin{table*}[tp]",
        r"\centering",
        caption,
        r"\smallskip\footnotesize\setlength{\tabcolsep}{4pt}",
        f"\\begin{{tabular}}{{@{{}}{'l' * table.names}{'r' * (len(columns) - table.names)}}}",
        r"\toprule",
        " & ".join(header) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _stacked(cell: Cell, width: int, left: bool, align: str) -> str:
    lines = [escape(line) for line in _wrapped(cell.text, width)]
    lines = [f"\\textbf{{{line}}}" if cell.bold else line for line in lines]
    text = r" \\ ".join(lines)
    if len(lines) > 1:
        text = (
            f"\\begin{{tabular}}[{align}]{{@{{}}{'l' if left else 'r'}@{{}}}}{text}\\end{{tabular}}"
        )
    return text + (f"\\rlap{{{escape(cell.mark)}}}" if cell.mark else "")


def _printed(text: str) -> int:
    return sum(10 if _letter(letter).startswith(r"\unicode") else 1 for letter in text)


def _wrapped(text: str, width: int) -> list[str]:
    if _printed(text) <= width:
        return [text]
    return textwrap.wrap(text, max(width * len(text) // _printed(text), 1))


def _widths(table: Table) -> list[int]:
    """In letters. Numbers are never broken; headings and names are."""
    widths = [
        max(6, _longest_word(heading), *(_printed(row[c].text) for row in table.rows))
        for c, heading in enumerate(table.header)
    ]
    spare = (_PAGE_LETTERS - sum(widths[table.names :]) - 2 * len(widths)) // table.names
    most = spare if spare >= 10 else _NAME_LETTERS  # else the columns are split in any case
    return [min(width, most) for width in widths[: table.names]] + widths[table.names :]


def _longest_word(heading: str) -> int:
    return min(max(map(_printed, re.split("(?<=-)| ", heading))), 12)


def _column_parts(table: Table, widths: list[int]) -> Iterator[list[int]]:
    padded = [width + 2 for width in widths]
    for part in _filled(padded[table.names :], _PAGE_LETTERS - sum(padded[: table.names])):
        yield [*range(table.names), *(table.names + column for column in part)]


def _row_parts(table: Table, widths: list[int]) -> Iterator[list[list[Cell]]]:
    names = range(table.names)
    lines = [max(len(_wrapped(row[c].text, widths[c])) for c in names) for row in table.rows]
    for part in _filled(lines, _PAGE_LINES):
        yield [table.rows[row] for row in part]


def _filled(sizes: Sequence[int], room: int) -> list[list[int]]:
    """Runs of indices whose sizes fit the room."""
    parts: list[list[int]] = [[]]
    for index, size in enumerate(sizes):
        if parts[-1] and size + sum(sizes[i] for i in parts[-1]) > room:
            parts.append([])
        parts[-1].append(index)
    return parts
