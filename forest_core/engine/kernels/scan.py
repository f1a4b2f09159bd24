"""The gain of every cut of a list of entries. Every kind of split is scored here."""

from typing import NamedTuple

from forest_core.engine.kernels.jit import Pointer, choose, inlined
from forest_core.engine.kernels.node import Node, Rules, Work

NO_GAIN = -1e300


class Cut(NamedTuple):
    gain: float  # times the node's draws; NO_GAIN if no cut is allowed
    last: int  # the last entry on the left


@inlined
def _scan_means(sums: Pointer, size: int, node: Node, min_leaf: int) -> Cut:
    mask, draws = (1 << node.draw_bits) - 1, float(node.draws)
    best, last, packed = NO_GAIN, 0, 0
    for i in range(size - 1):
        packed += sums[i]
        left = float(packed & mask)
        right = draws - left
        gap = float(packed >> node.draw_bits) * draws - node.total * left
        score = gap * gap / (left * right)
        if min_leaf > 1:
            score = choose((left >= min_leaf) & (right >= min_leaf), score, NO_GAIN)
        last = choose(score > best, i, last)
        best = choose(score > best, score, best)
    return Cut(choose(best == NO_GAIN, NO_GAIN, best * node.unit), last)


@inlined
def _scan_classes(
    cells: Pointer, sums: Pointer, size: int, node: Node, rules: Rules, work: Work
) -> Cut:
    concave, on_left, totals = work.concave, work.class_left, work.class_totals
    for slot in range(node.n_classes):
        on_left[slot] = 0
    mask = (1 << node.class_bits) - 1
    left, left_sum, right_sum = 0, 0.0, node.total
    best, last = NO_GAIN, 0
    for i in range(size - 1):
        slot, moved = cells[i] & mask, sums[i]
        had = on_left[slot]
        on_left[slot] = had + moved
        rest = totals[slot] - had
        left_sum += concave[had + moved] - concave[had]
        right_sum += concave[rest - moved] - concave[rest]
        left += moved
        right = node.draws - left
        if rules.entropy:
            score = left_sum - concave[left] + right_sum - concave[right]
        else:
            score = (left_sum * right + right_sum * left) / (left * right)
        bin_ends = (cells[i] ^ cells[i + 1]) > mask
        allowed = bin_ends & (left >= rules.min_leaf) & (right >= rules.min_leaf)
        score = choose(allowed, score, NO_GAIN)
        last = choose(score > best, i, last)
        best = choose(score > best, score, best)
    whole = node.total - concave[node.draws] if rules.entropy else node.total / node.draws
    return Cut(best - whole, last)


@inlined
def scan(cells: Pointer, sums: Pointer, size: int, node: Node, rules: Rules, work: Work) -> Cut:
    """Move the entries to the left one by one, and return the best place to stop."""
    if node.class_bits:
        return _scan_classes(cells, sums, size, node, rules, work)
    return _scan_means(sums, size, node, rules.min_leaf)
