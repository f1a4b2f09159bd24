"""A node made ready for the search."""

from typing import NamedTuple

import numpy as np

from forest_core.engine.kernels.buffers import Rules, Work
from forest_core.engine.kernels.jit import (
    Pointer,
    bit_length,
    choose,
    inlined,
    keep_apart,
    keep_short,
    point_to,
    reduction,
)
from forest_core.engine.kernels.layout import HALF, LOW_HALF

# Gains that differ by less than this share of the largest possible one are equal.
TIE = 1e-12
_SMALLEST_SPREAD = 1e-150


class Node(NamedTuple):
    """With two classes under Gini, or a number to predict, only each side's mean matters. A row's
    amount is then `draws * target << draw_bits | draws`, with the target in fixed point, so one
    integer addition tracks both sums and row order cannot change a result. Otherwise
    `class_bits` is above 0 and an amount is just the draws.
    """

    members: Pointer  # draws << 32 | row
    size: int
    draws: int
    answer: float
    pure: bool
    n_classes: int
    class_bits: int
    draw_bits: int
    total: float  # of the fixed-point targets, or of the class counts' squares or `concave`
    top: float  # the highest fixed-point target
    unit: float  # turns a score of means into gain x draws
    tolerance: float
    perfect: float  # no split can gain more


@reduction
def _fetch_targets(
    members: Pointer, size: int, y: Pointer, targets: Pointer
) -> tuple[int, float, float]:
    """Returns the draws, and the lowest and highest target."""
    keep_apart()
    keep_short()
    draws, low, high = 0, y[members[0] & LOW_HALF], y[members[0] & LOW_HALF]
    for i in range(size):
        member = members[i]
        target = y[member & LOW_HALF]
        targets[i] = target
        draws += member >> HALF
        low = target if target < low else low
        high = target if target > high else high
    return draws, low, high


@inlined
def _count_classes(
    members: Pointer, targets: Pointer, size: int, n: int, work: Work
) -> tuple[int, int]:
    """Number the classes that are present. Returns how many they are, and the commonest."""
    slots, totals = work.class_slots, work.class_totals
    for label in range(n):
        slots[label] = 0
    for i in range(size):
        slots[int(targets[i])] += members[i] >> HALF
    present, most, commonest = 0, 0, 0
    for label in range(n):
        draws = slots[label]
        commonest = choose(draws > most, label, commonest)
        most = choose(draws > most, draws, most)
        totals[present] = draws
        slots[label] = present
        present += draws > 0
    return present, commonest


@inlined
def prepare(members: Pointer, size: int, y: Pointer, rules: Rules, work: Work) -> Node:
    targets = point_to(work.spare, np.float64)
    draws, low, high = _fetch_targets(members, size, y, targets)
    spread = high - low
    if spread < _SMALLEST_SPREAD:
        return Node(members, size, draws, low, True, 1, 0, 0, 0.0, 0.0, 0.0, 0.0, 0.0)

    amounts = work.amounts
    if rules.n_classes > 2 or rules.entropy:
        present, commonest = _count_classes(members, targets, size, rules.n_classes, work)
        if present > 2 or rules.entropy:
            for i in range(size):
                amounts[i] = members[i] >> HALF
                work.slots[i] = work.class_slots[int(targets[i])]
            total = 0.0
            for slot in range(present):
                count = work.class_totals[slot]
                total += (
                    point_to(work.concave, np.float64)[count] if rules.entropy else count * count
                )
            bits, answer = bit_length(present - 1), float(commonest)
            return Node(
                members,
                size,
                draws,
                answer,
                False,
                present,
                bits,
                0,
                total,
                1.0,
                1.0,
                TIE * draws,
                np.inf,
            )

    draw_bits, packed = bit_length(draws), 0
    if rules.n_classes:
        for i in range(size):
            amounts[i] = (members[i] >> HALF) * choose(targets[i] > low, 1 + (1 << draw_bits), 1)
            packed += amounts[i]
        total = float(packed >> draw_bits)
        answer = choose(2 * total > draws, high, low)
        top, unit, tolerance = 1.0, 2.0 / draws, TIE * draws
        perfect = unit * total * (draws - total) - tolerance
    else:
        top = float(1 << (62 - 2 * draw_bits))
        scale, above = top / spread, 0.0
        for i in range(size):
            drawn, excess = members[i] >> HALF, targets[i] - low
            amounts[i] = drawn * (int(excess * scale + 0.5) << draw_bits | 1)
            packed += amounts[i]
            above += drawn * excess
        total, answer = float(packed >> draw_bits), low + above / draws
        unit, tolerance = 1.0 / (scale * scale * draws), TIE * draws * spread * spread
        perfect = choose(size == 2, 0.0, np.inf)
    return Node(
        members, size, draws, answer, False, 2, 0, draw_bits, total, top, unit, tolerance, perfect
    )
