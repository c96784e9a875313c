"""The records and constants that Python and the kernels share. Needs no Numba."""

from typing import NamedTuple

import numpy as np

TIE = 1e-9  # weights and scores this close are equal
C45_TIE = 1e-6

# A tree is an array of nodes. Parents come before children, and siblings stand side by side in
# the order of their values. Every branch is an interval, low < value <= high, of its parent's
# column: a threshold t gives (-inf, t] and (t, inf], and the nominal code v gives (v - 1, v].
NODE = np.dtype(
    [
        ("first", "i4"),  # the first child
        ("count", "i4"),  # children; 0 at a leaf
        ("column", "i4"),  # the column tested here; -1 at a leaf
        ("label", "i4"),  # the class predicted here
        ("cut", "f8"),  # a threshold test's, also here so that routing reads one node; else inf
        ("low", "f8"),
        ("high", "f8"),
        ("parent", "i4"),  # -1 at the root
        ("depth", "i4"),
        ("share", "f8"),  # of the parent's known weight: what a missing value sends this way
        ("total", "f8"),  # weight of the growing rows
        ("errors", "f8"),  # their weight outside the majority class
        ("decrease", "f8"),  # the test's impurity decrease
        ("score", "f8"),  # the test's score under the criterion
    ],
    align=True,
)

# How a column is tested.
NOMINAL = 0  # a branch per value
INTERVALS = 1  # a branch per interval between given cuts
GIVEN_CUTS = 2  # a threshold, among given cuts
LABEL_CHANGES = 3  # a threshold, among the node's label changes
WIDE_GAPS = 4  # a threshold, among the node's gaps wider than `min_gap`

# Growth reads a column as entries, which sort by value and then by class:
#   | 0 | value code: 24 bits | class: 15 bits | row: 24 bits |
CLASS_SHIFT = 24
CODE_SHIFT = 39
MAX_ROWS = (1 << CLASS_SHIFT) - 1
MAX_CLASSES = (1 << (CODE_SHIFT - CLASS_SHIFT)) - 1


class Settings(NamedTuple):
    """Every switch of growth. The discretizer, criterion and stop each set their own."""

    min_gap: float = 0.0
    lower: bool = False
    gini: bool = False
    ratio: bool = False
    min_branch: float = 1.0
    tie: float = TIE
    mean_slack: float = np.inf  # how far under the mean gain an offer may be
    many_values: bool = False
    min_side: bool = False
    mdl: bool = False
    positive_gain: bool = False
    min_weight: float = 0.0
    min_gain: float = -np.inf
    max_depth: float = np.inf
    alpha: float = np.inf
