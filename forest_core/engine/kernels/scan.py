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
from forest_core.engine.kernels.lanes import (
    LANES,
    Lanes,
    as_floats,
    highest,
    in_every_lane,
    lane_numbers,
    last_lane,
    load_lanes,
    lowest,
    running_sums,
)
from forest_core.engine.kernels.layout import LOW_HALF
from forest_core.engine.kernels.node import Node

NO_GAIN = -1e300


class Cut(NamedTuple):
    gain: float  # times the node's draws; NO_GAIN if no cut is allowed
    last: int  # the last entry on the left
    limited: bool  # the least leaf size may have ruled out a better cut


@inlined
def mean_score(left: Lanes, left_total: Lanes, draws: float, total: float) -> Lanes:
    """The squared gap between the sides' means, times the draws on each. 0 if a side is empty."""
    gap, weight = left_total * draws - total * left, left * (draws - left)
    return gap * gap / (choose(weight < 0.0, 0.0 - weight, weight) + 1e-30)


@inlined
def lane_scores(
    packed: Lanes, draw_bits: int, draws: float, total: float, min_leaf: int
) -> tuple[Lanes, Lanes]:
    """The scores of cuts with these amounts on their left, and which keep to the leaf size."""
    left = as_floats(packed & (1 << draw_bits) - 1)
    scores = mean_score(left, as_floats(packed >> draw_bits), draws, total)
    return scores, (left >= min_leaf) & (left <= draws - min_leaf)


@inlined
def keep_better(best: Lanes, where: Lanes, scores: Lanes, places: Lanes) -> tuple[Lanes, Lanes]:
    better = (scores > best) | ((scores == best) & (places < where))
    return choose(better, scores, best), choose(better, places, where)


@inlined
def first_best(scores: Lanes, places: Lanes) -> tuple[float, int]:
    top = highest(scores)
    return top, lowest(choose(scores == top, places, LOW_HALF))


@routine
def _scan_means(
    sums: Pointer, size: int, draw_bits: int, draws: float, total: float, min_leaf: int
) -> tuple[float, int, bool]:
    keep_apart()
    keep_short()
    best, unlimited = in_every_lane(NO_GAIN), in_every_lane(NO_GAIN)
    where, packed = in_every_lane(0), in_every_lane(0)
    for block in range(0, size - 1, LANES):
        packed = last_lane(packed) + running_sums(load_lanes(sums, block))
        scores, allowed = lane_scores(packed, draw_bits, draws, total, min_leaf)
        places = lane_numbers() + block
        scores = choose(places < size - 1, scores, NO_GAIN)
        unlimited = choose(scores > unlimited, scores, unlimited)
        best, where = keep_better(best, where, choose(allowed, scores, NO_GAIN), places)
    score, last = first_best(best, where)
    return score, last, min_leaf > 1 and highest(unlimited) > score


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
    best, last, limited = _scan_means(
        sums, size, node.draw_bits, float(node.draws), node.total, rules.min_leaf
    )
    return Cut(choose(best == NO_GAIN, NO_GAIN, best * node.unit), last, limited)
