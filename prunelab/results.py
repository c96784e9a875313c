"""A finished run as it is stored. docs/results.md describes every column and key."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from prunelab.errors import PrunelabError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SCORES = "store/scores.parquet"  # scores.csv holds the same rows, escaped for spreadsheets
CURVES = "store/curves.parquet"


@dataclass(frozen=True, eq=False)
class Results:
    manifest: dict[str, Any]
    scores: pd.DataFrame
    curves: pd.DataFrame
    folder: Path | None = None


def check_format(version: object, folder: Path) -> None:
    if version != FORMAT_VERSION:
        raise PrunelabError(
            f"{folder} holds results in format {version}, and this prunelab reads format "
            f"{FORMAT_VERSION}. Upgrade prunelab, or choose another folder."
        )


def load_results(folder: str | Path) -> Results:
    """Open the results that a run left in `folder`."""
    folder = Path(folder).expanduser()
    if not (folder / MANIFEST).is_file():
        raise PrunelabError(f"{folder} holds no finished run: it has no {MANIFEST}.")
    manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    check_format(manifest.get("format_version"), folder)
    scores, curves = pd.read_parquet(folder / SCORES), pd.read_parquet(folder / CURVES)
    return Results(manifest, scores, curves, folder)
