"""Other orders of a node's entries, so that a scan meets the splits that value order cannot.

Each function writes work.steps and work.step_sums.
"""

import numpy as np

from forest_core.engine.kernels.buffers import Work
from forest_core.engine.kernels.jit import Pointer, bit_length, choose, inlined, int64, point_to
from forest_core.engine.kernels.layout import HALF, LOW_HALF
from forest_core.engine.kernels.node import Node
from forest_core.engine.kernels.sorting import sort_keys

EVERY_SUBSET_LEVELS = 10
LEADING_CLASSES = 4
_MEAN_BITS = 24


@inlined
def _append(start: int, stop: int, size: int, step: int, sign: int, node: Node, work: Work) -> int:
    """Add entries start:stop, as the bin `step`, after the `size` that are there."""
    mask = (1 << node.class_bits) - 1
    for i in range(start, stop):
        work.steps[size] = step << node.class_bits | work.cells[i] & mask
        work.step_sums[size] = sign * work.sums[i]
        size += 1
    return size


@inlined
def blanks_last(size: int, node: Node, work: Work) -> None:
    blanks = 0
    while work.cells[blanks] >> node.class_bits == 0:
        blanks += 1
    for i in range(size):
        source = choose(i + blanks < size, i + blanks, i + blanks - size)
        work.steps[i] = work.cells[source]
        work.step_sums[i] = work.sums[source]


@inlined
def find_levels(size: int, node: Node, work: Work) -> int:
    """Note where each level's entries start, and count the levels."""
    n_levels, previous = 0, -1
    for i in range(size):
        level = work.cells[i] >> node.class_bits
        work.level_starts[n_levels] = i
        n_levels += level != previous
        previous = level
    work.level_starts[n_levels] = size
    return n_levels


@inlined
def every_subset(n_levels: int, node: Node, work: Work) -> int:
    """Move one level across at a time, so that after step g the left holds the Gray code of g."""
    size, n_steps = 0, 1 << (n_levels - 1)
    for step in range(1, n_steps):
        level = bit_length(step & -step) - 1
        sign = 2 * ((step ^ step >> 1) >> level & 1) - 1
        start, stop = work.level_starts[level], work.level_starts[level + 1]
        size = _append(start, stop, size, step, sign, node, work)
    work.steps[size] = n_steps << node.class_bits
    return size + 1


@inlined
def class_by_size(rank: int, node: Node, work: Work) -> int:
    """The slot of the node's commonest class for rank 0, of the next for rank 1, and so on."""
    ceiling = 2**62
    for _ in range(rank + 1):
        best = -1
        for slot in range(node.n_classes):
            key = work.class_totals[slot] << HALF | slot
            best = choose((key < ceiling) & (key > best), key, best)
        ceiling = best
    return ceiling & LOW_HALF


@inlined
def by_mean(n_levels: int, slot: int, node: Node, work: Work) -> Pointer:
    """Order the levels by mean target, or by their share of one class. Returns that order."""
    starts, means = work.level_starts, point_to(work.spare, np.float64)
    low, high = np.inf, 0.0
    for level in range(n_levels):
        if node.class_bits:
            draws, part = 0, 0
            for i in range(starts[level], starts[level + 1]):
                draws += work.sums[i]
                part += choose(
                    work.cells[i] & ((1 << node.class_bits) - 1) == slot, work.sums[i], 0
                )
        else:
            draws, part = (
                work.sums[level] & ((1 << node.draw_bits) - 1),
                work.sums[level] >> node.draw_bits,
            )
        mean = part / draws
        means[level] = mean
        low, high = choose(mean < low, mean, low), choose(mean > high, mean, high)
    scale = choose(high > low, ((1 << _MEAN_BITS) - 1) / (high - low), 0.0)
    for level in range(n_levels):
        work.keys[level] = int((means[level] - low) * scale) << HALF | level
    order = sort_keys(work.keys, n_levels, int64(_MEAN_BITS), work.spare, work.buckets)
    size = int64(0)
    for step in range(n_levels):
        level = order[step] & LOW_HALF
        if node.class_bits:
            size = _append(starts[level], starts[level + 1], size, step, int64(1), node, work)
        else:
            work.step_sums[step] = work.sums[level]
            work.steps[step] = step
    return order
