"""Named columns as a reader hands them over, before they are typed and checked."""

import re
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa

from prunelab.errors import PrunelabError

Kind = Literal["numeric", "nominal"]


@dataclass(eq=False)
class Sheet:
    source: str  # the file, as messages name it
    names: list[str]
    columns: list[pa.Array]  # text, or numbers where the format has them
    rows: np.ndarray  # what the user calls each row
    unit: str = "line"
    declared: dict[str, Kind] = field(default_factory=dict)
    decimal_hint: str = "."  # the mark that the file's style leads one to expect
    notes: list[str] = field(default_factory=list)

    def error(self, column: str, row: int, problem: str) -> PrunelabError:
        return PrunelabError(
            f"{self.source}, column '{column}', {self.unit} {self.rows[row]}: {problem}"
        )


def option(name: str, value: str) -> str:
    """A list option as it is typed, such as read.drop=[id]."""
    keyword = value.lower() in ("nan", "null", "true", "false")  # the command line would convert it
    plain = re.fullmatch(r"[A-Za-z0-9_-]+", value) and not keyword
    return f"read.{name}=[{value}]" if plain else f'"read.{name}=[{value!r}]"'
