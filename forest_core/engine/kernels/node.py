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
    routine,
)
from forest_core.engine.kernels.lanes import (
    LANES,
    highest,
    in_every_lane,
    lane_numbers,
    load_lanes,
    look_up,
    lowest,
    store_lanes,
    total_of,
    truncate,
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
    answer: float  # the commonest class, or the lowest target
    pure: bool
    n_classes: int
    class_bits: int
    draw_bits: int
    total: float  # of the fixed-point targets, or of the class counts' squares or `concave`
    top: float  # the highest fixed-point target
    unit: float  # turns a score of means into gain x draws
    tolerance: float
    perfect: float  # no split can gain more


@routine
def _fetch_targets(
    members: Pointer, size: int, y: Pointer, targets: Pointer
) -> tuple[int, float, float]:
    """Returns the draws, and the lowest and highest target."""
    keep_apart()
    keep_short()
    first = members[0] & LOW_HALF
    draws, low, high = in_every_lane(0), in_every_lane(y[first]), in_every_lane(y[first])
    for block in range(0, size, LANES):
        member = choose(lane_numbers() < size - block, load_lanes(members, block), first)
        target = look_up(y, member & LOW_HALF)
        store_lanes(targets, block, target)
        draws = draws + (member >> HALF)
        low, high = choose(target < low, target, low), choose(target > high, target, high)
    return total_of(draws), lowest(low), highest(high)


@routine
def _pack_amounts(
    members: Pointer,
    size: int,
    targets: Pointer,
    low: float,
    scale: float,
    draw_bits: int,
    amounts: Pointer,
) -> int:
    """Returns the total of the fixed-point targets."""
    keep_apart()
    keep_short()
    packed = in_every_lane(0)
    for block in range(0, size, LANES):
        drawn = choose(lane_numbers() < size - block, load_lanes(members, block) >> HALF, 0)
        fixed = truncate((load_lanes(targets, block) - low) * scale + 0.5)
        amount = drawn * (fixed << draw_bits | 1)
        store_lanes(amounts, block, amount)
        packed = packed + amount
    return int(total_of(packed) >> draw_bits)


@inlined
def mean_target(node: Node, y: Pointer) -> float:
    """What a leaf of numbers answers. Summed from the lowest target, it loses no digits."""
    above = 0.0
    for i in range(node.size):
        above += (node.members[i] >> HALF) * (y[node.members[i] & LOW_HALF] - node.answer)
    return node.answer + above / node.draws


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
    draws, low, high = members[0] >> HALF, y[members[0] & LOW_HALF], -np.inf
    if size > 1:
        draws, low, high = _fetch_targets(members, size, y, targets)
    spread = high - low
    if spread < _SMALLEST_SPREAD:
        return Node(members, size, draws, low, True, 1, 0, 0, 0.0, 0.0, 0.0, 0.0, 0.0)
    if draws < rules.min_split and not rules.n_classes:
        return Node(members, size, draws, low, False, 1, 0, 0, 0.0, 0.0, 0.0, 0.0, 0.0)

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

    draw_bits = bit_length(draws)
    top = choose(rules.n_classes > 0, 1.0, float(1 << (62 - 2 * draw_bits)))
    scale = top / spread
    total = float(_pack_amounts(members, size, targets, low, scale, draw_bits, amounts))
    if rules.n_classes:
        answer = choose(2 * total > draws, high, low)
        unit, tolerance = 2.0 / draws, TIE * draws
        perfect = unit * total * (draws - total) - tolerance
    else:
        answer, unit, tolerance = low, 1.0 / (scale * scale * draws), TIE * draws * spread * spread
        perfect = choose(size == 2, 0.0, np.inf)
    return Node(
        members, size, draws, answer, False, 2, 0, draw_bits, total, top, unit, tolerance, perfect
    )
