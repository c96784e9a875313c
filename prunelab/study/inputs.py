"""A study's data sets: read, encoded, and checked against its design before any work."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from prunelab.data.dataset import Dataset
from prunelab.data.encoding import make_dataset
from prunelab.data.table import Table
from prunelab.errors import PrunelabError
from prunelab.study.design import MAX_FITS, Source, Study


@dataclass(frozen=True, eq=False)
class Input:
    name: str
    data: Dataset
    hash: str
    facts: dict[str, Any]  # for the manifest


def prepare(tables: list[tuple[Source, Table]], study: Study) -> list[Input]:
    inputs: dict[str, Input] = {}
    for source, table in tables:
        new = _input(source, table)
        if inputs.setdefault(new.name, new).hash != new.hash:
            raise PrunelabError(f"Two different data sets are both named '{new.name}'.")
        _check_rows(new, study)
    check_size(len(inputs), study)
    return list(inputs.values())


def check_size(n_sets: int, study: Study) -> None:
    fits = n_sets * len(study.methods) * study.cv.folds * study.cv.repeats
    if fits > MAX_FITS:
        raise PrunelabError(
            f"The grid asks for {fits:,} models; the limit is {MAX_FITS:,}. Divide it among runs."
        )


def notes(inputs: list[Input], study: Study) -> list[str]:
    folds = study.cv.folds
    rare = [each.name for each in inputs if np.bincount(each.data.y).min() < folds]
    if not rare:
        return []
    return [
        f"Some classes have fewer rows than the {folds} folds, so some test folds lack them, in: "
        f"{', '.join(rare)}."
    ]


def _input(source: Source, table: Table) -> Input:
    data = make_dataset(table.X, table.y)
    schema, nominal = data.schema, data.schema.nominal
    # The names too, because a user's pruner can read them.
    words = [schema.names, schema.classes, *(values or () for values in schema.categories)]
    header = data.X.shape, nominal.tolist(), [[*map(str, own)] for own in words]
    digest = hashlib.sha256(repr(header).encode())
    for column in (*data.X.T, data.y):
        digest.update(np.ascontiguousarray(column).data)
    facts = {
        "hash": digest.hexdigest(),
        "family": table.name,
        "options": source.swept,
        "rows": len(data),
        "classes": data.n_classes,
        "nominal": int(nominal.sum()),
        "numeric": int((~nominal).sum()),
        "missing_cells": int(np.isnan(data.X).sum()),
        "credit": table.credit,
        "bayes_accuracy": table.bayes_accuracy,
    }
    return Input(table.name + source.suffix, data, digest.hexdigest(), facts)


def _check_rows(each: Input, study: Study) -> None:
    rows, folds = len(each.data), study.cv.folds
    if rows < folds:
        raise PrunelabError(
            f"'{each.name}' has {rows} rows, fewer than the {folds} folds. Lower cv.folds."
        )
    try:
        for perturb in {method.perturb for method in study.methods}:
            perturb.rows_kept(rows - -(-rows // folds))
    except PrunelabError as error:
        raise PrunelabError(f"'{each.name}': {error}") from None
