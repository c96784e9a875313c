"""Each of C4.5's guards, on a table where it alone decides the root."""

import numpy as np
import pandas as pd

from prunelab import TreeClassifier
from prunelab.criteria import C45, GainRatio
from prunelab.pruners import ErrorBased


def root(criterion, X, y):
    return TreeClassifier("c45", criterion, "none").fit(pd.DataFrame(X), y).model_.nodes[0]


def test_mean_gain_filter():
    # "wide" gains 1 bit at a ratio of 0.23, and "rare" gains 0.23 bits at a ratio of 0.33.
    y = np.repeat([0, 1], 100)
    X = {"wide": (np.arange(200) // 10).astype(str), "rare": np.arange(200) < 40}
    for kind in (C45, GainRatio):
        assert root(kind(), X, y)["column"] == 0
        assert root(kind(mean_gain_filter=False), X, y)["column"] == 1


def test_many_values():
    # With 20 values on 40 rows, "wide" stays out of the mean, and so lets "rare" compete.
    y = np.repeat([0, 1], 20)
    X = {"wide": (np.arange(40) // 2).astype(str), "rare": np.arange(40) < 8}
    assert root(C45(), X, y)["column"] == 1
    assert root(C45(many_values=False), X, y)["column"] == 0


def test_min_side():
    # Each side needs 0.1 * 200 / 2 = 10 rows.
    X, y = {"x": np.arange(200)}, np.arange(200) < 5
    assert root(C45(), X, y)["cut"] == 9
    assert root(C45(min_side=False), X, y)["cut"] == 4


def test_mdl():
    # The best of 5 cuts gains 0.05 bits, and naming it costs log2(5) / 8.
    X, y = {"x": np.arange(8)}, np.arange(8) % 2
    assert root(C45(), X, y)["count"] == 0
    assert root(C45(mdl=False), X, y)["count"] == 2


def test_positive_gain():
    X, y = {"a": list("ppqq") * 4, "b": list("pqpq") * 4}, [0, 1, 1, 0] * 4
    assert root(C45(), X, y)["count"] == 0
    assert root(C45(positive_gain=False), X, y)["count"] == 2


def test_collapse():
    # The split saves no error, yet its leaves have a lower estimate than their parent.
    X, y = pd.DataFrame({"a": ["p"] * 4000 + ["q"] * 400}), [0] * 4201 + [1] * 199
    sizes = [
        TreeClassifier(pruner=ErrorBased(collapse=collapse)).fit(X, y).n_nodes_
        for collapse in (True, False)
    ]
    assert sizes == [1, 3]
