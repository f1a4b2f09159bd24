"""Kernels that ask what the trees would say if some of a row's values were different.

Every decision is made by the engine's `route`. These only work out which rows need asking again.
"""

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels.jit import (
    Pointer,
    inlined,
    kernel,
    offset,
    point_to,
    pointer,
)
from forest_core.engine.kernels.layout import FEATURE_MASK, FEATURE_SHIFT, HALF
from forest_core.engine.kernels.route import route

WORD = 64  # how many groups or trial values one bit mask covers


@inlined
def _vote(totals: Pointer, n_classes: int, answer: float, weight: float) -> None:
    if n_classes:
        totals[int(answer)] += weight
    else:
        totals[0] += weight * answer


@inlined
def _list_voters(unseen: Pointer, n_rows: int, rows: Pointer) -> int:
    count = 0
    for row in range(n_rows):
        rows[count] = row
        count += unseen[row]
    return count


@inlined
def _mark_paths(nodes: Pointer, n_nodes: int, bits: Pointer, met: Pointer) -> None:
    """Give each node the bits of the columns that are asked about on the way to it."""
    met[0] = 0
    for node in range(n_nodes):
        link = nodes[2 * node + 1]
        if link:
            below = met[node] | bits[(link >> FEATURE_SHIFT) & FEATURE_MASK]
            met[link >> HALF] = met[(link >> HALF) + 1] = below


@inlined
def _copy_columns(
    source: Pointer, target: Pointer, width: int, column: int, rows: Pointer, count: int
) -> None:
    for i in range(count):
        target[rows[i] * width + column] = source[rows[i] * width + column]


@kernel
def shuffle_votes(
    trees: NDArray[np.int64],
    sizes: NDArray[np.int64],
    unseen: NDArray[np.uint8],
    versions: NDArray[np.float64],
    mixed: bool,
    n_classes: int,
    columns: NDArray[np.int64],
    starts: NDArray[np.int64],
    bits: NDArray[np.int64],
    differs: NDArray[np.int64],
    totals: NDArray[np.float64],
    room: NDArray[np.int64],
) -> None:
    """Tally the rows in totals[0], and in totals[1 + g] what shuffling group g changes.

    `versions` holds the rows, a working copy and their donors. Group g, one of at most WORD, is
    columns[starts[g]:starts[g + 1]]. `bits` marks each column's groups, and `differs` the groups
    in which each row differs from its donor. `room` is six rows of scratch space.
    """
    n_rows, width, depth = versions.shape[1], versions.shape[2], totals.shape[2]
    X = pointer(versions)
    trial, donors = offset(X, n_rows * width), offset(X, 2 * n_rows * width)
    rows, leaves, wanted = pointer(room[0]), pointer(room[1]), pointer(room[2])
    again, moved, walking = pointer(room[3]), pointer(room[4]), pointer(room[5])
    for t in range(trees.shape[0]):
        tree = offset(pointer(trees), 2 * t)
        answers = point_to(tree[0], np.float64)
        count = _list_voters(offset(pointer(unseen), t * n_rows), n_rows, again)
        route(tree, trial, width, mixed, again, count, moved, walking)
        _mark_paths(point_to(tree[0], np.int64), sizes[t], pointer(bits), walking)
        for i in range(count):
            row = rows[i] = again[i]
            leaves[row] = moved[i]
            wanted[i] = walking[moved[i]] & pointer(differs)[row]
            _vote(offset(pointer(totals), row * depth), n_classes, answers[2 * moved[i]], 1.0)
        for group in range(starts.shape[0] - 1):
            listed = 0
            for i in range(count):
                again[listed] = rows[i]
                listed += (wanted[i] >> group) & 1
            for place in range(starts[group], starts[group + 1]):
                _copy_columns(donors, trial, width, columns[place], again, listed)
            route(tree, trial, width, mixed, again, listed, moved, walking)
            for place in range(starts[group], starts[group + 1]):
                _copy_columns(X, trial, width, columns[place], again, listed)
            changes = offset(pointer(totals), (group + 1) * n_rows * depth)
            for i in range(listed):
                old, new = answers[2 * leaves[again[i]]], answers[2 * moved[i]]
                if old != new:
                    _vote(offset(changes, again[i] * depth), n_classes, new, 1.0)
                    _vote(offset(changes, again[i] * depth), n_classes, old, -1.0)
