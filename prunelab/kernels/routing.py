"""Send rows down a tree."""

import numpy as np

from prunelab.kernels.heap import ITEM, pop, push
from prunelab.kernels.jit import (
    Array,
    FloatTable,
    Ints,
    Nodes,
    Values,
    count_below,
    inner,
    kernel,
    outlined,
)
from prunelab.kernels.nodes import majority

STOPS, SPLITS = -1, -2
VISIT = np.dtype([("node", "i8"), ("weight", "f8"), ("stops", "?")], align=True)


@inner
def _step(nodes: Array, node: int, x: Array) -> int:
    """The child that the row goes to; or that it STOPS here, or SPLITS over all children."""
    it = nodes[np.uint64(node)]
    if it.count == 0:
        return STOPS
    value = x[np.uint64(it.column)]
    if np.isnan(value):
        return SPLITS
    if it.cut < np.inf:
        return it.first + np.int64(value > it.cut)
    child = it.first + count_below(nodes[it.first : it.first + it.count - 1]["high"], value)
    return child if nodes[child].low < value <= nodes[child].high else STOPS


@outlined
def _walk(nodes: Array, node: int, x: Array, visits: Array) -> int:
    """List every node from `node` down that the row reaches. Returns how many."""
    visits[0].node, visits[0].weight = node, 1.0
    done, count = 0, 1
    while done < count:
        visit = visits[done]
        done += 1
        child = _step(nodes, visit.node, x)
        visit.stops = child == STOPS
        if child >= 0:
            visits[count].node, visits[count].weight = child, visit.weight
            count += 1
        elif child == SPLITS:
            first = nodes[visit.node].first
            for child in range(first, first + nodes[visit.node].count):
                visits[count].node, visits[count].weight = child, visit.weight * nodes[child].share
                count += 1
    return count


@inner
def _mix(mixture: Array, values: Array, weight: float) -> None:
    total = 0.0
    for value in values:
        total += value
    for c in range(len(mixture)):
        mixture[c] += weight * (values[c] / total)


@outlined
def _descend(nodes: Array, X: Array, at: Array, moving: Array) -> None:
    # A level at a time for a batch of rows: their waits for memory then overlap.
    for start in range(0, len(X), len(moving)):
        count = min(len(moving), len(X) - start)
        for i in range(count):
            moving[i] = start + i
        while count:
            still = 0
            for i in range(count):
                row = moving[i]
                child = _step(nodes, at[row], X[row])
                if child >= 0:
                    at[row], moving[np.uint64(still)] = child, row
                    still += 1
                elif child == SPLITS:
                    at[row] = ~at[row]
            count = still


@kernel
def descend(nodes: Nodes, X: Values) -> Array:
    """Where each row stops; or, as its complement ~node, where it first splits."""
    at = np.zeros(len(X), np.int64)
    _descend(nodes, X, at, np.empty(128, np.uint64))
    return at


@kernel
def predict(
    nodes: Nodes, values: FloatTable, X: Values, at: Ints, by_vote: bool, keep_shares: bool
) -> tuple[Array, Array]:
    """Classes, and with `keep_shares` class shares, from where `descend` left the rows.

    A split row takes the majority of its leaves' mixed `values`, or `by_vote` of their labels.
    """
    labels = np.empty(len(X), np.int64)
    shares = np.zeros((len(X) if keep_shares else 1, values.shape[1]))
    votes, visits = np.empty(values.shape[1]), np.empty(len(nodes), VISIT)
    for row in range(len(X)):
        if at[row] >= 0:
            labels[row] = nodes[at[row]].label
            if keep_shares:
                _mix(shares[row], values[at[row]], 1.0)
            continue
        mixture = shares[row if keep_shares else 0]
        mixture[:], votes[:] = 0.0, 0.0
        for visit in visits[: _walk(nodes, ~at[row], X[row], visits)]:
            if visit.stops:
                _mix(mixture, values[visit.node], visit.weight)
                votes[nodes[visit.node].label] += visit.weight
        labels[row] = majority(votes if by_vote else mixture)
    return labels, shares


@outlined
def _tally(
    nodes: Array,
    X: Array,
    y: Array,
    reaching: Array,
    stopping: Array,
    weights: Array,
    visits: Array,
) -> None:
    for row in range(len(X)):
        for visit in visits[: _walk(nodes, np.int64(0), X[row], visits)]:
            wrong = visit.weight * (nodes[visit.node].label != y[row])
            reaching[visit.node] += wrong
            stopping[visit.node] += wrong * visit.stops
            if 0 <= y[row] < weights.shape[1]:
                weights[visit.node, y[row]] += visit.weight


@kernel
def tally(nodes: Nodes, X: Values, y: Ints, n_classes: int) -> tuple[Array, Array, Array]:
    """By node: the weight of the wrongly labelled rows that reach it, and of those that stop
    there, and the class weights of all that reach it (skipped if `n_classes` is 0).
    """
    reaching, stopping = np.zeros(len(nodes)), np.zeros(len(nodes))
    weights = np.zeros((len(nodes), n_classes))
    _tally(nodes, X, y, reaching, stopping, weights, np.empty(len(nodes), VISIT))
    return reaching, stopping, weights


@outlined
def _replay(
    nodes: Array, values: Array, opens: Array, X: Array, y: Array, change: Array, mixture: Array,
    weight: Array, frontier: Array,
) -> None:  # fmt: skip
    steps = len(change)
    for row in range(len(X)):
        node, child, right = 0, STOPS, np.int64(nodes[0].label == y[row])
        change[0] += right
        while opens[node] < steps:
            child = _step(nodes, node, X[row])
            if child < 0:
                break
            now = np.int64(nodes[child].label == y[row])
            change[opens[node]] += now - right
            node, right = child, now
        if child != SPLITS:
            continue
        mixture[:], weight[node] = 0.0, 1.0
        _mix(mixture, values[node], 1.0)
        size = push(frontier, np.int64(0), node, -np.float64(opens[node]), node)
        while size and opens[frontier[0].node] < steps:
            node = frontier[0].node
            size = pop(frontier, size)
            child = _step(nodes, node, X[row])
            if child == STOPS:
                continue
            _mix(mixture, values[node], -weight[node])
            first = child if child >= 0 else nodes[node].first
            for k in range(first, first + (1 if child >= 0 else nodes[node].count)):
                weight[k] = weight[node] * (1.0 if child >= 0 else nodes[k].share)
                _mix(mixture, values[k], weight[k])
                size = push(frontier, size, k, -np.float64(opens[k]), k)
            now = np.int64(majority(mixture) == y[row])
            change[opens[node]] += now - right
            right = now


@kernel
def replay(nodes: Nodes, values: FloatTable, opens: Ints, steps: int, X: Values, y: Ints) -> Array:
    """The rows that `predict` would get right with each of `steps` nested trees.

    A node is a leaf before step `opens[node]`, which never precedes its parent's.
    """
    change = np.zeros(steps, np.int64)
    scratch = np.empty(values.shape[1]), np.empty(len(nodes)), np.empty(len(nodes), ITEM)
    _replay(nodes, values, opens, X, y, change, *scratch)
    for step in range(1, steps):
        change[step] += change[step - 1]
    return change
