"""The best threshold in a small node, found without sorting it.

What lies left of a row's value is the sum over the rows whose codes are no higher. For few rows,
comparing every pair in vectors is quicker than a sort, and it finds the same cut.
"""

from forest_core.engine.kernels.binning import code_of
from forest_core.engine.kernels.entries import Column
from forest_core.engine.kernels.jit import Pointer, choose, inlined, keep_apart, keep_short, routine
from forest_core.engine.kernels.lanes import (
    LANES,
    any_lane,
    in_every_lane,
    lane_numbers,
    load_lanes,
    lowest,
    store_lanes,
    total_of,
)
from forest_core.engine.kernels.layout import LOW_HALF
from forest_core.engine.kernels.scan import NO_GAIN, first_best, keep_better, lane_scores

FEW_ROWS = 64


@inlined
def fetch_codes(column: Column, members: Pointer, size: int, codes: Pointer) -> tuple[bool, bool]:
    """Copy out the codes, padded with the first. Says whether they vary, and if any is blank."""
    first, varies, blank = (
        code_of(column.codes, column.stride, column.mask, members[0]),
        False,
        False,
    )
    for block in range(0, size, LANES):
        member = choose(lane_numbers() < size - block, load_lanes(members, block), members[0])
        code = code_of(column.codes, column.stride, column.mask, member)
        store_lanes(codes, block, code)
        varies |= any_lane(code != first)
        blank |= any_lane(code == 0)
    return varies, blank


@routine
def sum_left_sides(codes: Pointer, amounts: Pointer, size: int, lefts: Pointer) -> None:
    keep_apart()
    keep_short()
    for block in range(0, size, LANES):
        own, left = load_lanes(codes, block), in_every_lane(0)
        for i in range(size):
            left = choose(codes[i] <= own, left + amounts[i], left)
        store_lanes(lefts, block, left)


@routine
def best_code(
    codes: Pointer,
    lefts: Pointer,
    size: int,
    moved: int,
    draw_bits: int,
    draws: float,
    total: float,
    min_leaf: int,
    to_beat: float,
) -> tuple[float, int]:
    """The best score, and the highest code on its left, with `moved` taken off every left side.

    NO_GAIN if it is below `to_beat`.
    """
    keep_apart()
    keep_short()
    best, where = in_every_lane(NO_GAIN), in_every_lane(0)
    for block in range(0, size, LANES):
        scores, allowed = lane_scores(
            load_lanes(lefts, block) - moved, draw_bits, draws, total, min_leaf
        )
        allowed = allowed & (lane_numbers() < size - block)
        best, where = keep_better(
            best, where, choose(allowed, scores, NO_GAIN), load_lanes(codes, block)
        )
    return first_best(best, where) if any_lane(best >= to_beat) else (NO_GAIN, 0)


@routine
def next_code(codes: Pointer, size: int, code: int) -> int:
    keep_short()
    least = in_every_lane(LOW_HALF)
    for block in range(0, size, LANES):
        own = load_lanes(codes, block)
        least = choose((own > code) & (own < least), own, least)
    return int(lowest(least))


@routine
def blank_amount(codes: Pointer, amounts: Pointer, size: int) -> int:
    keep_short()
    found = in_every_lane(0)
    for block in range(0, size, LANES):
        blank = (load_lanes(codes, block) == 0) & (lane_numbers() < size - block)
        found = choose(blank, found + load_lanes(amounts, block), found)
    return int(total_of(found))
