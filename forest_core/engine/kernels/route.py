"""The one routine that sends rows down a tree."""

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import (
    Pointer,
    choose,
    inlined,
    kernel,
    offset,
    point_to,
    pointer,
    routine,
)
from forest_core.engine.kernels.layout import (
    CATEGORY,
    FEATURE_MASK,
    FEATURE_SHIFT,
    HALF,
    MANY_LEVELS,
    MASK_LEVELS,
    RECORD_HEAD,
)

BLOCK = 256


@inlined
def _goes_left(record: Pointer, level: int) -> bool:
    place, size = RECORD_HEAD, np.int64(record[0])
    while size > 1:
        half = size >> 1
        place = choose(record[place + half] <= level, place + half, place)
        size -= half
    return record[0] > 0 and record[place] == level


@inlined
def _side(nodes: Pointer, levels: Pointer, node: int, row: Pointer, mixed: bool) -> int:
    """0 if the row goes left at this node and 1 if it goes right."""
    link = nodes[2 * node + 1]
    value = row[(link >> FEATURE_SHIFT) & FEATURE_MASK]
    side = np.int64(value > point_to(nodes, np.float64)[2 * node])
    if mixed:
        cut = nodes[2 * node]
        level = choose(value == value, int(value), 0)
        in_mask = (cut >> (level & (MASK_LEVELS - 1))) & 1
        side = choose(link & CATEGORY, in_mask ^ 1, side)
        if link & (in_mask * MANY_LEVELS):
            side = np.int64(not _goes_left(offset(levels, cut >> HALF), level))
    return choose(value == value, side, link & 1)


@routine
def route(
    tree: Pointer,
    X: Pointer,
    width: int,
    mixed: bool,
    rows: Pointer,
    count: int,
    leaves: Pointer,
    walking: Pointer,
) -> None:
    """Write the leaf of each of `rows` to `leaves`.

    `tree` points to the addresses of its nodes and levels, `mixed` says whether any column is a
    category, and `walking` is room for BLOCK rows. A block descends one level at a time, so the
    processor overlaps the rows' memory reads.
    """
    nodes, levels = point_to(tree[0], np.int64), point_to(tree[1], np.int32)
    for start in range(0, count, BLOCK):
        active = choose(count - start < BLOCK, count - start, BLOCK)
        for i in range(active):
            walking[i] = start + i
            leaves[start + i] = 0
        while active:
            if mixed:
                active = _descend(nodes, levels, X, width, True, rows, leaves, walking, active)
            else:
                active = _descend(nodes, levels, X, width, False, rows, leaves, walking, active)


@inlined
def _descend(
    nodes: Pointer,
    levels: Pointer,
    X: Pointer,
    width: int,
    mixed: bool,
    rows: Pointer,
    leaves: Pointer,
    walking: Pointer,
    active: int,
) -> int:
    kept = 0
    for i in range(active):
        place = walking[i]
        node = leaves[place]
        left = nodes[2 * node + 1] >> HALF
        side = _side(nodes, levels, node, offset(X, rows[place] * width), mixed)
        leaves[place] = choose(left != 0, left + side, node)
        walking[kept] = place
        kept += left != 0
    return kept


@kernel
def route_trees(
    trees: NDArray[np.int64],
    X: NDArray[np.float64],
    mixed: bool,
    skip: NDArray[np.int32],
    visits: NDArray[np.int64],
    answers: NDArray[np.float64],
    found: NDArray[np.int64],
    walking: NDArray[np.int64],
) -> None:
    """Route X through each tree, passing over the rows that `skip` marks, if it is not empty.

    For tree t, the first found[t] places of visits[0, t], visits[1, t] and answers[t] receive the
    rows, their leaves and the leaves' answers.
    """
    n_trees, n_rows = trees.shape[0], X.shape[0]
    for t in range(n_trees):
        tree = offset(pointer(trees), 2 * t)
        rows = offset(pointer(visits), t * n_rows)
        leaves = offset(rows, n_trees * n_rows)
        count = 0
        for row in range(n_rows):
            rows[count] = row
            count += skip.shape[0] == 0 or pointer(skip)[t * n_rows + row] == 0
        route(tree, pointer(X), X.shape[1], mixed, rows, count, leaves, pointer(walking))
        cuts, given = point_to(tree[0], np.float64), offset(pointer(answers), t * n_rows)
        for i in range(count):
            given[i] = cuts[2 * leaves[i]]
        found[t] = count
