"""The score columns that can be compared, and how each is read and written."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Measure:
    column: str
    name: str
    # A share is shown in percent. An amount spans orders of magnitude across data sets.
    kind: Literal["share", "score", "amount"]
    higher_is_better: bool


MEASURES = {
    measure.column: measure
    for measure in [
        Measure("accuracy", "accuracy", "share", True),
        Measure("balanced_accuracy", "balanced accuracy", "share", True),
        Measure("train_accuracy", "training accuracy", "share", True),
        Measure("macro_f1", "macro F1", "score", True),
        Measure("auc", "AUC", "score", True),
        Measure("brier", "Brier score", "score", False),
        Measure("nodes", "nodes", "amount", False),
        Measure("leaves", "leaves", "amount", False),
        Measure("conditions", "conditions", "amount", False),
        Measure("fit_seconds", "fitting time", "amount", False),
    ]
}
