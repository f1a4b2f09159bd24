"""The one routine that sends rows down a tree."""

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import (
    Pointer,
    address_of,
    choose,
    either_is_nan,
    inlined,
    int64,
    keep_apart,
    keep_short,
    kernel,
    offset,
    point_to,
    pointer,
    routine,
)
from forest_core.engine.kernels.layout import (
    CATEGORY,
    FEATURE_SHIFT,
    HALF,
    LOW_HALF,
    MANY_LEVELS,
    MASK_LEVELS,
    RECORD_HEAD,
)

_WALKERS = 128  # rows on their way down at once
_PASSES = 4  # steps between looks at which of them have arrived
BLOCK = 3 * _WALKERS
_LOWEST = float(np.finfo(np.float64).min)


@inlined
def _goes_left(record: Pointer, level: int) -> bool:
    place, size = RECORD_HEAD, int64(record[0])
    while size > 1:
        half = size >> 1
        place = choose(record[place + half] <= level, place + half, place)
        size -= half
    return bool(record[place] == level)


@inlined
def _step(nodes: Pointer, levels: Pointer, node: int, row: Pointer, mixed: bool) -> int:
    """The child that the row goes to. A leaf keeps it."""
    link, threshold = nodes[2 * node + 1], point_to(nodes, np.float64)[2 * node]
    value = row[(link & LOW_HALF) >> FEATURE_SHIFT]
    # A threshold of -inf parts the blanks from every value, even from -inf.
    value = choose(value < _LOWEST, _LOWEST, value)
    side, blank = int64(value > threshold), either_is_nan(value, threshold)
    if mixed:
        cut, level = nodes[2 * node], int(value)
        side = choose(link & CATEGORY, ~cut >> (level & (MASK_LEVELS - 1)), side)
        if link & MANY_LEVELS and not blank and not side & 1:
            side = int64(not _goes_left(offset(levels, cut >> HALF), level))
    return choose(link != 0, (link >> HALF) + (choose(blank, link, side) & 1), node)


@inlined
def _descend(nodes: Pointer, levels: Pointer, walking: Pointer, active: int, mixed: bool) -> None:
    for i in range(active):
        row, node = point_to(walking[2 * i], np.float64), walking[2 * i + 1]
        walking[2 * i + 1] = _step(nodes, levels, node, row, mixed)


@routine
def _descend_numbers(nodes: Pointer, levels: Pointer, walking: Pointer, active: int) -> None:
    keep_apart()
    _descend(nodes, levels, walking, active, False)


@routine
def _descend_mixed(nodes: Pointer, levels: Pointer, walking: Pointer, active: int) -> None:
    keep_apart()
    _descend(nodes, levels, walking, active, True)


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
    category, and `walking` is room for BLOCK numbers. Many rows descend together, so the
    processor overlaps their memory reads.
    """
    keep_short()
    nodes, levels = point_to(tree[0], np.int64), point_to(tree[1], np.int32)
    places, start, active = offset(walking, 2 * _WALKERS), 0, int64(0)
    while active or start < count:
        while active < _WALKERS and start < count:
            walking[2 * active] = address_of(offset(X, rows[start] * width))
            walking[2 * active + 1] = 0
            places[active] = start
            active += 1
            start += 1
        for _ in range(_PASSES):
            if mixed:
                _descend_mixed(nodes, levels, walking, active)
            else:
                _descend_numbers(nodes, levels, walking, active)
        kept = 0
        for i in range(active):
            row, node, place = walking[2 * i], walking[2 * i + 1], places[i]
            leaves[place] = node
            walking[2 * kept], walking[2 * kept + 1], places[kept] = row, node, place
            kept += nodes[2 * node + 1] != 0
        active = kept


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
