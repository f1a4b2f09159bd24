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
    truncate,
)
from forest_core.engine.kernels.layout import (
    BITS,
    CATEGORY,
    FEATURE_SHIFT,
    HALF,
    LOW_HALF,
    MASK_LEVELS,
    MASK_SHIFT,
    RANGE,
    RECORD_HEAD,
    SEARCH,
    WIDE,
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
def _left_bits(nodes: Pointer, levels: Pointer, cut: int, link: int, level: int) -> int:
    """At any category split, a mask in which bit `level % 32` says whether the level goes left."""
    place, count = cut >> HALF, cut & LOW_HALF
    inside = np.uint64(level - choose(link & RANGE, place, 0)) < np.uint64(count)
    # Every kind of split reads a word, if only a harmless one, as a jump would be mispredicted.
    word = offset(levels, place - 1 - (level >> MASK_SHIFT))
    word = choose(inside & (link & BITS != 0), word, point_to(nodes, np.int32))
    bits = choose(inside, choose(link & RANGE, -1, int64(word[0])), 0)
    bits = choose(link & (RANGE | BITS), bits, cut)
    if link & SEARCH and bits >> (level & (MASK_LEVELS - 1)) & 1:
        return -int64(_goes_left(offset(levels, place), level))
    return int64(bits)


@inlined
def _step(nodes: Pointer, levels: Pointer, node: int, row: Pointer, mixed: bool, wide: bool) -> int:
    """The child that the row goes to. A leaf keeps it."""
    link, threshold = nodes[2 * node + 1], point_to(nodes, np.float64)[2 * node]
    value = row[(link & LOW_HALF) >> FEATURE_SHIFT]
    # A threshold of -inf parts the blanks from every value, even from -inf.
    value = choose(value < _LOWEST, _LOWEST, value)
    side, blank = int64(value > threshold), either_is_nan(value, threshold)
    if mixed:
        cut, level = nodes[2 * node], truncate(value)
        bits = _left_bits(nodes, levels, cut, link, level) if wide else cut
        side = choose(link & CATEGORY, ~bits >> (level & (MASK_LEVELS - 1)), side)
    return choose(link != 0, (link >> HALF) + (choose(blank, link, side) & 1), node)


@inlined
def step(nodes: Pointer, levels: Pointer, node: int, row: Pointer, mixed: bool) -> int:
    """One step of one row, in a tree of any kind."""
    return int(_step(nodes, levels, node, row, mixed, mixed))


@inlined
def _descend(
    nodes: Pointer, levels: Pointer, walking: Pointer, active: int, mixed: bool, wide: bool
) -> None:
    for i in range(active):
        row, node = point_to(walking[2 * i], np.float64), walking[2 * i + 1]
        walking[2 * i + 1] = _step(nodes, levels, node, row, mixed, wide)


@routine
def _descend_numbers(nodes: Pointer, levels: Pointer, walking: Pointer, active: int) -> None:
    keep_apart()
    _descend(nodes, levels, walking, active, False, False)


@routine
def _descend_mixed(nodes: Pointer, levels: Pointer, walking: Pointer, active: int) -> None:
    keep_apart()
    _descend(nodes, levels, walking, active, True, False)


@routine
def _descend_wide(nodes: Pointer, levels: Pointer, walking: Pointer, active: int) -> None:
    keep_apart()
    _descend(nodes, levels, walking, active, True, True)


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
            if nodes[1] & WIDE:
                _descend_wide(nodes, levels, walking, active)
            elif mixed:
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
