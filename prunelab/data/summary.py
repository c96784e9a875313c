"""What was understood of a table, for the user to check before a run."""

from prunelab.data.table import Table

_SHOWN = 12  # names in a list, and notes


def summary(table: Table) -> str:
    X, y = table.X, table.y
    is_numeric = [dtype.kind in "iuf" for dtype in X.dtypes]
    numeric = [str(name) for name, flag in zip(X, is_numeric, strict=True) if flag]
    nominal = [str(name) for name, flag in zip(X, is_numeric, strict=True) if not flag]
    classes = [f"{label} ({count:,})" for label, count in y.value_counts(sort=False).items()]
    missing = X.isna().sum()
    gaps = [f"{name} ({count:,})" for name, count in missing[missing > 0].items()]
    lines = [f"{_count(len(classes), 'class', 'classes')} in '{y.name}': {_some(classes)}"]
    if numeric:
        lines.append(f"{len(numeric):,} numeric: {_some(numeric)}")
    if nominal:
        lines.append(f"{len(nominal):,} nominal: {_some(nominal)}")
    if gaps:
        lines.append(f"{_count(missing.sum(), 'missing cell', 'missing cells')}: {_some(gaps)}")
    if table.unlabelled_rows:
        lines.append(f"{_count(table.unlabelled_rows, 'row', 'rows')} dropped for having no label")
    lines += table.notes[:_SHOWN]
    if table.notes[_SHOWN:]:
        lines.append(f"and {len(table.notes) - _SHOWN:,} more notes")
    size = f"{_count(len(X), 'row', 'rows')}, {_count(X.shape[1], 'column', 'columns')}"
    return "\n  ".join(map(_printable, [f"{table.name}: {size}", *lines]))


def _count(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _some(names: list[str]) -> str:
    shown = [name if len(name) <= 40 else f"{name[:24]}...{name[-12:]}" for name in names[:_SHOWN]]
    return ", ".join(shown) + (f" and {len(names) - _SHOWN:,} more" if names[_SHOWN:] else "")


def _printable(line: str) -> str:
    """Line breaks and terminal codes in a file's names must not act."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in line)
