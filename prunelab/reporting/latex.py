"""Tables as LaTeX that needs only booktabs. A long or wide table continues in further floats."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from prunelab.reporting.tables import Cell, Table

_PAGE_LETTERS = 88  # at \footnotesize, in the article class's text width
_PAGE_LINES = 46
_NAME_LETTERS = 22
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
    "†": r"\dag{}",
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


def to_latex(table: Table) -> bytes:
    parts = [(rows, columns) for columns in _column_parts(table) for rows in _row_parts(table)]
    text = "\n".join(_float(table, *part, first=not place) for place, part in enumerate(parts))
    definition = f"{_UNICODE}\n" if r"\unicodeletter" in text else ""
    return f"% Needs \\usepackage{{booktabs}}\n{definition}{text}".encode()


def _letter(letter: str) -> str:
    if letter in _SYMBOLS:
        return _SYMBOLS[letter]
    if not letter.isprintable():
        return " "
    if letter.isascii():
        return letter
    base, *accents = unicodedata.normalize("NFD", letter)
    if base.isascii() and base.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"\\unicodeletter{{{letter}}}{{{ord(letter):04X}}}"


def _float(table: Table, rows: list[list[Cell]], columns: list[int], first: bool) -> str:
    widths = _widths(table)
    header = [_stacked(Cell(table.header[c]), widths[c], c < table.names, "b") for c in columns]
    body = [[_stacked(row[c], widths[c], c < table.names, "t") for c in columns] for row in rows]
    label = "".join(c if c.isascii() and c.isalnum() else "-" for c in table.name)
    caption = f"\\caption{{{escape(table.caption)}}}\\label{{tab:{label}}}"
    lines = [
        r"\begin{table*}[tp]",
        r"\centering",
        caption if first else f"Table~\\ref{{tab:{label}}}, continued.\\par",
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


def _wrapped(text: str, width: int) -> list[str]:
    printed = sum(9 if _letter(letter).startswith(r"\unicode") else 1 for letter in text)
    return textwrap.wrap(text, max(width * len(text) // printed, 1)) if printed > width else [text]


def _widths(table: Table) -> list[int]:
    """In letters. Numbers are never broken; headings and names are."""
    numbers = [
        max([len(row[c].text) for row in table.rows] + [min(max(map(len, _words(heading))), 12), 6])
        for c, heading in enumerate(table.header)
        if c >= table.names
    ]
    spare = (_PAGE_LETTERS - sum(numbers) - 2 * len(table.header)) // table.names
    name = _NAME_LETTERS if spare < 12 else min(spare, 2 * _NAME_LETTERS)
    return [name] * table.names + numbers


def _words(heading: str) -> list[str]:
    return heading.replace("-", "- ").split() or [""]


def _column_parts(table: Table) -> Iterator[list[int]]:
    widths = [width + 2 for width in _widths(table)]
    room = _PAGE_LETTERS - sum(widths[: table.names])
    for part in _filled(widths[table.names :], room):
        yield [*range(table.names), *(table.names + column for column in part)]


def _row_parts(table: Table) -> Iterator[list[list[Cell]]]:
    width = _widths(table)[0]
    lines = [
        max(len(_wrapped(cell.text, width)) for cell in row[: table.names]) for row in table.rows
    ]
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
