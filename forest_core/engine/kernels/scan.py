"""The gain of every cut of a list of entries. Every kind of split is scored here."""

from typing import NamedTuple

import numpy as np

from forest_core.engine.kernels.buffers import Rules, Work
from forest_core.engine.kernels.jit import (
    Pointer,
    choose,
    inlined,
    keep_apart,
    keep_short,
    point_to,
    routine,
)
from forest_core.engine.kernels.node import Node

NO_GAIN = -1e300


class Cut(NamedTuple):
    gain: float  # times the node's draws; NO_GAIN if no cut is allowed
    last: int  # the last entry on the left
    limited: bool  # the least leaf size may have ruled out a better cut


@inlined
def mean_score(left: float, left_total: float, draws: float, total: float) -> float:
    """The squared gap between the sides' means, times the draws on each. 0 if a side is empty."""
    gap = left_total * draws - total * left
    return gap * gap / (abs(left * (draws - left)) + 1e-30)


@routine
def _scan_means(
    sums: Pointer, size: int, draw_bits: int, draws: float, total: float, min_leaf: int
) -> tuple[float, int, float]:
    keep_apart()
    keep_short()
    mask = (1 << draw_bits) - 1
    best, last, packed, unlimited = NO_GAIN, 0, 0, NO_GAIN
    for i in range(size - 1):
        packed += sums[i]
        left = float(packed & mask)
        score = mean_score(left, float(packed >> draw_bits), draws, total)
        if min_leaf > 1:
            unlimited = choose(score > unlimited, score, unlimited)
            score = choose((left >= min_leaf) & (draws - left >= min_leaf), score, NO_GAIN)
        last = choose(score > best, i, last)
        best = choose(score > best, score, best)
    return best, last, unlimited


@routine
def _scan_classes(
    cells: Pointer,
    sums: Pointer,
    size: int,
    mask: int,
    on_left: Pointer,
    totals: Pointer,
    draws: int,
    total: float,
    min_leaf: int,
    entropy: int,
    concave: Pointer,
) -> tuple[float, int]:
    keep_apart()
    keep_short()
    left, left_sum, right_sum = 0, 0.0, total
    best, last = NO_GAIN, 0
    for i in range(size - 1):
        slot, moved = cells[i] & mask, sums[i]
        had = on_left[slot]
        on_left[slot] = had + moved
        rest = totals[slot] - had
        left += moved
        if entropy:
            left_sum += concave[had + moved] - concave[had]
            right_sum += concave[rest - moved] - concave[rest]
            score = left_sum - concave[left] + right_sum - concave[draws - left]
        else:
            left_sum += moved * (2 * had + moved)
            right_sum += moved * (moved - 2 * rest)
            near, far = float(left), float(draws - left)
            score = (left_sum * far + right_sum * near) / (near * far)
        allowed = (cells[i] ^ cells[i + 1]) > mask
        if min_leaf > 1:
            allowed &= (left >= min_leaf) & (draws - left >= min_leaf)
        score = choose(allowed, score, NO_GAIN)
        last = choose(score > best, i, last)
        best = choose(score > best, score, best)
    return best, last


@inlined
def scan(cells: Pointer, sums: Pointer, size: int, node: Node, rules: Rules, work: Work) -> Cut:
    """Move the entries to the left one by one, and return the best place to stop."""
    if node.class_bits:
        concave = point_to(work.concave, np.float64)
        for slot in range(node.n_classes):
            work.class_left[slot] = 0
        best, last = _scan_classes(
            cells, sums, size, (1 << node.class_bits) - 1, work.class_left, work.class_totals,
            node.draws, node.total, rules.min_leaf, rules.entropy, concave,
        )  # fmt: skip
        whole = node.total - concave[node.draws] if rules.entropy else node.total / node.draws
        return Cut(best - whole, last, rules.min_leaf > 1)
    best, last, unlimited = _scan_means(
        sums, size, node.draw_bits, float(node.draws), node.total, rules.min_leaf
    )
    return Cut(choose(best == NO_GAIN, NO_GAIN, best * node.unit), last, unlimited > best)
