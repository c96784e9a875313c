"""What a pruner is."""

from dataclasses import dataclass

from prunelab.options import Options
from prunelab.tree.grower import Grower
from prunelab.tree.model import Model


@dataclass(frozen=True)
class Pruner(Options):
    """The fields are the options. Derive from this class to write your own."""

    def fit(self, grower: Grower) -> Model:
        raise NotImplementedError


@dataclass(frozen=True)
class HoldoutPruner(Pruner):
    """A pruner that grows on part of the training rows, and prunes on the rest."""

    holdout: float = 1 / 3

    def check(self) -> None:
        self.require(0 < self.holdout < 1, "holdout", "between 0 and 1")
