"""A heap of nodes: the largest key first and, among keys that tie, the lowest rank."""

from typing import Any

import numpy as np

from prunelab.kernels.jit import Array, inner, outlined
from prunelab.kernels.records import TIE

ITEM = np.dtype([("node", "i8"), ("key", "f8"), ("rank", "i8")])


@inner
def _precedes(key: float, rank: int, other: Any) -> bool:
    return key > other.key + TIE or (key >= other.key - TIE and rank < other.rank)


@outlined
def push(heap: Array, size: int, node: int, key: float, rank: int) -> int:
    """Returns the new size."""
    at = size
    while at and _precedes(key, rank, heap[(at - 1) >> 1]):
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].node, heap[at].key, heap[at].rank = node, key, rank
    return size + 1


@outlined
def pop(heap: Array, size: int) -> int:
    """Removes `heap[0]`, and returns the new size."""
    size -= 1
    at, last = 0, heap[size]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and _precedes(heap[child + 1].key, heap[child + 1].rank, heap[child]):
            child += 1
        if _precedes(last.key, last.rank, heap[child]):
            break
        heap[at] = heap[child]
        at = child
    heap[at] = last
    return size
