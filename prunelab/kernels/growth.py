"""Grow a tree, depth first, from the layout that `layout.lay_out` makes.

The nodes still to be split form a stack, and so do their rows: each owns the span
[start, end) of every list. The node on top is replaced in place by its children, which need more
room than it had when missing values send rows down every branch.

    lists[0]    | rows of node 2 | rows of node 5 | rows of node 6 |   free
    lists[1:]   the same spans, each sorted by one column
    fractions   the same spans: the weight of each row of lists[0]
"""

from typing import NamedTuple

import numpy as np

from prunelab.kernels.jit import (
    Array,
    Flags,
    Floats,
    Ints,
    IntTable,
    SlotTable,
    allocating,
    count_below,
    enlarged,
    inner,
    kernel,
    outlined,
    view,
)
from prunelab.kernels.nodes import bounds, make_leaf, summarise
from prunelab.kernels.records import (
    C45_TIE,
    CLASS_SHIFT,
    CODE_SHIFT,
    GIVEN_CUTS,
    INTERVALS,
    NODE,
    TIE,
    Settings,
)
from prunelab.kernels.scoring import (
    OFFER,
    SIDES,
    choose,
    code,
    independence_p,
    known_entries,
    label,
    make_offer,
    row,
)

MISSING = 0  # in `branch_of`; children count from 1


class Columns(NamedTuple):
    slots: Array
    places: Array
    n_codes: Array
    present: Array
    kinds: Array
    points: Array
    point_starts: Array


class Scratch(NamedTuple):
    """What is known of the node being split."""

    weight: Array  # by row
    branch_of: Array  # by row
    histogram: Array  # classes by slots; all zero between nodes
    cells: Array  # the histogram's filled cells as streams, one column after another
    cell_weight: Array
    cell_starts: Array
    sides: Array
    offers: Array
    unknown: Array  # class weights of the rows that miss the chosen column
    branch_of_code: Array
    sizes: Array  # rows by branch
    starts: Array  # by branch: where its span starts, or -1 if it stays a leaf
    cursors: Array
    open_branches: Array
    spare: Array


@outlined
def _count(rows: Array, weight: Array, slots: Array, histogram: Array) -> None:
    # Row by row, so that successive additions go to different cells and need not wait.
    for entry in rows:
        counts, own, amount = histogram[label(entry)], slots[row(entry)], weight[row(entry)]
        for j in range(len(own)):
            counts[own[j]] += amount


@inner
def _collect_cells(classes: Array, columns: Columns, w: Scratch) -> None:
    """Empty the histogram into streams, so that one scorer serves both kinds of column."""
    filled = 0
    for j in range(len(columns.places)):
        w.cell_starts[j] = filled
        if columns.places[j] < 0:
            continue
        for value in range(columns.n_codes[j] + 1):
            slot = np.uint64(columns.places[j] + value)
            for c in classes:
                amount = w.histogram[c, slot]
                w.histogram[c, slot] = 0.0
                w.cells[row(filled)] = value << CODE_SHIFT | np.int64(c) << CLASS_SHIFT | filled
                w.cell_weight[row(filled)] = amount
                filled += amount > 0
    w.cell_starts[len(columns.places)] = filled


@view
def _stream(j: int, span: Array, columns: Columns, w: Scratch) -> tuple[Array, Array]:
    if columns.places[j] < 0:
        return span[-columns.places[j]], w.weight
    return w.cells[w.cell_starts[j] : w.cell_starts[j + 1]], w.cell_weight


@view
def _points(j: int, columns: Columns) -> Array:
    return columns.points[columns.point_starts[j] : columns.point_starts[j + 1]]


@inner
def _threshold(j: int, stream: Array, columns: Columns, w: Scratch, lower: bool) -> float:
    """The cut that column `j` offers, in the data's units."""
    points, last_left = _points(j, columns), w.offers[j].last_left
    below, above = code(stream[last_left]), code(stream[last_left + 1])
    if columns.kinds[j] == GIVEN_CUTS:
        return points[below]
    middle = (points[below] + points[above]) / 2
    if not points[below] <= middle < points[above]:  # neighbouring doubles, or an overflow
        middle = points[below]
    if not lower:
        return middle
    at = count_below(points, middle)
    while points[at] > middle or not columns.present[columns.point_starts[j] + 2 * j + at]:
        at -= 1
    return points[at]


@inner
def _stays_leaf(node: Array, s: Settings) -> bool:
    it = node[0]
    return (
        it.errors < s.tie
        or it.total < 2 * (s.min_branch - s.tie)
        or it.total < s.min_weight - TIE
        or it.depth >= s.max_depth
    )


@outlined
def _add_children(
    children: Array, weights: Array, j: int, stream: Array, weight: Array, columns: Columns,
    w: Scratch, lower: bool,
) -> int:  # fmt: skip
    """Write each branch's bounds and known class weights. Returns the number of branches."""
    last_left = w.offers[j].last_left
    n_known = known_entries(stream, columns.n_codes[j])
    multiway = columns.kinds[j] <= INTERVALS
    count = 0
    for i in range(n_known):
        entry = stream[i]
        if i == 0 or (code(entry) != code(stream[i - 1]) if multiway else i == last_left + 1):
            weights[count, :] = 0.0
            if multiway:
                low, high = bounds(columns.kinds[j], _points(j, columns), code(entry))
                children[count].low, children[count].high = low, high
            count += 1
        w.branch_of_code[code(entry)] = count
        weights[count - 1, label(entry)] += weight[row(entry)]
    if not multiway:
        cut = _threshold(j, stream, columns, w, lower)
        children[0].low, children[0].high = -np.inf, cut
        children[1].low, children[1].high = cut, np.inf
    w.branch_of_code[columns.n_codes[j]] = MISSING
    return count


@outlined
def _assign_branches(j: int, span: Array, count: int, columns: Columns, w: Scratch) -> None:
    w.sizes[: count + 1] = 0
    place, counted = columns.places[j], 0
    for other in columns.places[:j]:
        counted += other >= 0
    for entry in span[max(-place, 0)]:
        value = code(entry) if place < 0 else columns.slots[row(entry), counted] - place
        branch = w.branch_of_code[value]
        w.branch_of[row(entry)] = branch
        w.sizes[branch] += 1


@outlined
def _partition(
    lists: Array, fractions: Array, start: int, end: int, children: Array, n_open: int, w: Scratch
) -> None:
    """Deal each list's span out to the open children, keeping its order."""
    n_rows, open_branches = end - start, w.open_branches[:n_open]
    spare, cursors, branch_of = w.spare[:n_rows], w.cursors, w.branch_of
    for k in range(len(lists)):
        into, kept = lists[k], 0
        for entry in into[start:end]:
            spare[row(kept)] = entry
            kept += w.starts[branch_of[row(entry)]] >= 0
        for branch in open_branches:
            cursors[branch] = w.starts[branch]
        for entry in spare[:kept]:
            branch = branch_of[row(entry)]
            if branch != MISSING:
                into[cursors[branch]] = entry
                cursors[branch] += np.uint64(1)
                continue
            for branch in open_branches:
                into[cursors[branch]] = entry
                cursors[branch] += np.uint64(1)
    for branch in open_branches:
        for at in range(w.starts[branch], np.int64(cursors[branch])):
            own = row(lists[0, at])
            share = children[branch - 1].share if branch_of[own] == MISSING else 1.0
            fractions[at] = w.weight[own] * share


@outlined
def _score_columns(
    span: Array, classes: Array, class_weights: Array, total: float, n_root_classes: int,
    columns: Columns, w: Scratch, terms: Array, s: Settings,
) -> None:  # fmt: skip
    if columns.slots.shape[1]:
        _count(span[0], w.weight, columns.slots, w.histogram)
        _collect_cells(classes, columns, w)
    for j in range(len(columns.kinds)):
        stream, weight = _stream(j, span, columns, w)
        make_offer(
            w.offers[j:], stream, weight, known_entries(stream, columns.n_codes[j]),
            columns.kinds[j], _points(j, columns), classes, class_weights, total, n_root_classes,
            w.sides, terms, s,
        )  # fmt: skip


@outlined
def _log_offers(log: Array, span: Array, columns: Columns, w: Scratch, lower: bool) -> None:
    for j in range(len(w.offers)):
        log[j] = w.offers[j]
        log[j].cut = np.nan
        if log[j].valid and columns.kinds[j] > INTERVALS:
            log[j].cut = _threshold(j, _stream(j, span, columns, w)[0], columns, w, lower)


@allocating
def _scratch(n_rows: int, n_classes: int, columns: Columns, many_values: bool) -> Scratch:
    n_columns = len(columns.kinds)
    offers = np.zeros(n_columns, OFFER)
    n_slots, widest, any_averaged = 0, 2, False
    for j in range(n_columns):
        n_slots += columns.n_codes[j] + 1 if columns.places[j] >= 0 else 0
        widest = max(widest, columns.n_codes[j])
        n_values = 0
        if many_values and columns.kinds[j] <= INTERVALS:
            for seen in columns.present[columns.point_starts[j] + 2 * j :][: columns.n_codes[j]]:
                n_values += seen
        offers[j].averaged = n_values < 0.3 * n_rows - C45_TIE
        any_averaged |= offers[j].averaged
    for j in range(n_columns):
        offers[j].averaged |= not any_averaged
    n_cells, widest = n_classes * n_slots + 1, widest + 1
    return Scratch(
        weight=np.empty(n_rows),
        branch_of=np.empty(n_rows, np.uint32),
        histogram=np.zeros((n_classes, n_slots)),
        cells=np.empty(n_cells, np.int64),
        cell_weight=np.empty(n_cells),
        cell_starts=np.empty(n_columns + 1, np.int64),
        sides=np.empty(n_classes, SIDES),
        offers=offers,
        unknown=np.empty(n_classes),
        branch_of_code=np.empty(widest, np.uint32),
        sizes=np.empty(widest, np.int64),
        starts=np.empty(widest, np.int64),
        cursors=np.empty(widest, np.uint64),
        open_branches=np.empty(widest, np.uint32),
        spare=np.empty(n_rows + 1, np.int64),
    )


@allocating
def _widened(lists: Array, used: int, width: int) -> Array:
    wider = np.empty((len(lists), width), np.int64)
    for k in range(len(lists)):
        for i in range(used):
            wider[k, i] = lists[k, i]
    return wider


@kernel
def grow(
    root_lists: IntTable,
    slots: SlotTable,
    places: Ints,
    n_codes: Ints,
    present: Flags,
    kinds: Ints,
    points: Floats,
    point_starts: Ints,
    n_classes: int,
    terms: Floats,
    s: Settings,
    log_depth: int,
) -> tuple[Array, Array, Array, Array]:
    """Returns the nodes, their class weights with shape (nodes, classes), and a log.

    The log is the nodes above `log_depth` that were scored, and each one's offers in turn.
    """
    n_rows = root_lists.shape[1]
    columns = Columns(slots, places, n_codes, present, kinds, points, point_starts)
    w = _scratch(n_rows, n_classes, columns, s.many_values)
    lists, fractions = _widened(root_lists, n_rows, n_rows), np.ones(n_rows)
    nodes, weights = np.zeros(256, NODE), np.zeros((256, n_classes))
    stack = np.zeros((64, 3), np.int64)  # node, start, end
    class_list = np.empty(n_classes, np.uint32)
    logged, log, n_logged = np.empty(0, np.int64), np.empty(0, OFFER), 0

    n_root_classes = 0
    for entry in lists[0]:
        n_root_classes += weights[0, label(entry)] == 0
        weights[0, label(entry)] += 1.0
    make_leaf(nodes[0], -1, 0, 1.0)
    nodes[0].low, nodes[0].high, stack[0, 2] = -np.inf, np.inf, n_rows
    summarise(nodes[0], weights[0])
    n_nodes, n_waiting = 1, 0 if _stays_leaf(nodes, s) else 1

    while n_waiting:
        n_waiting -= 1
        node, start, end = stack[n_waiting, 0], stack[n_waiting, 1], stack[n_waiting, 2]
        span = lists[:, start:end]
        n_present = 0
        for at in range(start, end):
            own = label(lists[0, at])
            w.weight[row(lists[0, at])] = fractions[at]
            if at == start or own != class_list[n_present - 1]:
                class_list[n_present] = own
                n_present += 1
        classes = class_list[:n_present]
        _score_columns(
            span, classes, weights[node], nodes[node].total, n_root_classes, columns, w, terms, s
        )
        j = choose(w.offers, s)
        if nodes[node].depth < log_depth:
            if n_logged == len(logged):
                logged = enlarged(logged, n_logged + 1)
                log = enlarged(log, len(logged) * len(kinds))
            logged[n_logged] = node
            _log_offers(log[n_logged * len(kinds) :], span, columns, w, s.lower)
            n_logged += 1
        if j < 0 or w.offers[j].decrease <= s.min_gain + TIE:
            continue

        stream, weight = _stream(j, span, columns, w)
        most = n_nodes + (min(len(stream), n_codes[j]) if kinds[j] <= INTERVALS else 2)
        if most > len(nodes):
            nodes, weights = enlarged(nodes, most), enlarged(weights, most)
        count = _add_children(
            nodes[n_nodes:], weights[n_nodes:], j, stream, weight, columns, w, s.lower
        )
        children, table = nodes[n_nodes : n_nodes + count], weights[n_nodes : n_nodes + count]
        if s.alpha < np.inf and independence_p(table, classes, w.unknown) >= s.alpha:
            continue
        parent = nodes[node]
        parent.first, parent.count, parent.column = n_nodes, count, j
        parent.decrease, parent.score = w.offers[j].decrease, w.offers[j].score
        n_nodes += count

        known = 0.0
        for c in classes:
            w.unknown[c] = 0.0
            for k in range(count):
                known += table[k, c]
        for entry in stream[known_entries(stream, n_codes[j]) :]:
            w.unknown[label(entry)] += weight[row(entry)]
        n_open = 0
        for k in range(count):
            share = 0.0
            for c in classes:
                share += table[k, c]
            make_leaf(children[k], node, parent.depth + 1, share / known)
            for c in classes:
                table[k, c] += share / known * w.unknown[c]
            summarise(children[k], table[k])
            w.starts[k + 1] = -1
            if not _stays_leaf(children[k:], s):
                w.open_branches[n_open] = k + 1
                n_open += 1
        if n_open == 0:
            continue

        _assign_branches(j, span, count, columns, w)
        if n_waiting + n_open > len(stack):
            stack = enlarged(stack, n_waiting + n_open)
        top = w.starts[MISSING] = start
        for branch in w.open_branches[:n_open]:
            w.starts[branch] = top
            stack[n_waiting, 0], stack[n_waiting, 1] = parent.first + branch - 1, top
            top += w.sizes[branch] + w.sizes[MISSING]
            stack[n_waiting, 2] = top
            n_waiting += 1
        if top > len(fractions):
            fractions = enlarged(fractions, top)
            lists = _widened(lists, end, len(fractions))
        _partition(lists, fractions, start, end, children, n_open, w)
    return nodes[:n_nodes], weights[:n_nodes], logged[:n_logged], log[: n_logged * len(kinds)]
