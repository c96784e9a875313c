"""Seeded, stratified ways to divide rows."""

import hashlib

import numpy as np


def derive_seed(*parts: object) -> int:
    """A seed that depends on the parts alone, and so on no place in a grid and no worker."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8])


def _dealt(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The rows class by class, shuffled within each."""
    shuffled = rng.permutation(len(y))
    return shuffled[np.argsort(y[shuffled].astype(np.uint16), kind="stable")]


def assign_folds(y: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each row's fold. Folds differ by at most one row, in all and in each class."""
    fold_of = np.empty(len(y), np.int64)
    fold_of[_dealt(y, rng)] = np.arange(len(y)) % folds
    return fold_of


def sample(y: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """A mask of `fraction` of the rows, rounded, and of each class to within one row."""
    mask = np.empty(len(y), bool)
    mask[_dealt(y, rng)] = np.diff(np.floor(np.arange(len(y) + 1) * fraction + 0.5)) > 0
    return mask


def hold_out(y: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """As `sample`, but every class keeps a row outside the mask."""
    mask = sample(y, fraction, rng)
    counts = np.bincount(y)
    for label in np.flatnonzero(np.bincount(y[mask], minlength=len(counts)) == counts):
        if counts[label]:
            mask[rng.choice(np.flatnonzero(y == label))] = False
    return mask
