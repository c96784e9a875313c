"""Scores of one model on one fold's test rows."""

import numpy as np

from prunelab.kernels.jit import FloatTable, Ints, count_below, kernel


@kernel
def score(y: Ints, predicted: Ints, shares: FloatTable) -> tuple[float, ...]:
    """Accuracy, balanced accuracy, macro F1, macro one-against-rest AUC, and Brier score."""
    n_rows, n_classes = shares.shape
    actual, claimed, right = np.zeros(n_classes), np.zeros(n_classes), np.zeros(n_classes)
    brier = 0.0
    for row in range(n_rows):
        actual[y[row]] += 1
        claimed[predicted[row]] += 1
        right[y[row]] += y[row] == predicted[row]
        for c in range(n_classes):
            brier += (shares[row, c] - (c == y[row])) ** 2

    hits, recall, f1, auc, n_actual, n_seen = 0.0, 0.0, 0.0, 0.0, 0, 0
    buffer = np.empty(n_rows)
    for c in range(n_classes):
        n_seen += actual[c] + claimed[c] > 0
        if actual[c] == 0:
            continue
        n_actual += 1
        hits += right[c]
        recall += right[c] / actual[c]
        f1 += 2 * right[c] / (actual[c] + claimed[c])
        count = 0
        for row in range(n_rows):
            buffer[count] = shares[row, c]
            count += y[row] == c
        members = buffer[:count]
        members.sort()
        lost, value, beaten = 0.0, -1.0, 0.0
        for row in range(n_rows):
            if y[row] != c:
                if shares[row, c] != value:
                    value = shares[row, c]
                    above = np.nextafter(value, 2.0)
                    beaten = (count_below(members, value) + count_below(members, above)) / 2
                lost += beaten
        auc += 1 - lost / (count * (n_rows - count))  # NaN if the rows hold one class
    return hits / n_rows, recall / n_actual, f1 / n_seen, auc / n_actual, brier / n_rows
