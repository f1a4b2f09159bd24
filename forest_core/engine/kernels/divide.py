"""Carrying out a chosen split: the rows move to the children, and the node is written down."""

import numpy as np

from forest_core.engine.kernels.binning import code_of
from forest_core.engine.kernels.buffers import Work
from forest_core.engine.kernels.entries import Column
from forest_core.engine.kernels.jit import (
    Pointer,
    choose,
    inlined,
    int64,
    keep_apart,
    keep_short,
    offset,
    point_to,
    routine,
)
from forest_core.engine.kernels.layout import (
    BLANK_RIGHT,
    CATEGORY,
    COARSE,
    HALF,
    LOW_HALF,
    MANY_LEVELS,
    MASK_LEVELS,
    RECORD_HEAD,
    SAW_BLANK,
)
from forest_core.engine.kernels.node import Node
from forest_core.engine.kernels.search import Choice


@routine
def _move_rows(
    codes: Pointer,
    stride: int,
    mask: int,
    sides: Pointer,
    wrap: int,
    first_right: int,
    members: Pointer,
    size: int,
    moved: Pointer,
) -> tuple[int, int]:
    """By `sides` if `first_right` is negative. Subtracting a `wrap` of 1 sends blanks right."""
    keep_apart()
    keep_short()
    n_left, back, left_draws = 0, size - 1, 0
    if first_right < 0:
        for i in range(size):
            member = members[i]
            right = int64(sides[code_of(codes, stride, mask, member)])
            n_left, back, left_draws = _move(member, right, moved, n_left, back, left_draws)
    else:
        for i in range(size):
            member = members[i]
            right = int64(
                np.uint64(code_of(codes, stride, mask, member) - wrap) >= np.uint64(first_right)
            )
            n_left, back, left_draws = _move(member, right, moved, n_left, back, left_draws)
    return n_left, left_draws


@inlined
def _move(
    member: int, right: int, moved: Pointer, front: int, back: int, left_draws: int
) -> tuple[int, int, int]:
    moved[front] = member
    moved[back] = member
    return front + 1 - right, back - right, left_draws + ((member >> HALF) & (right - 1))


@inlined
def partition(
    choice: Choice, column: Column, node: Node, moved: Pointer, work: Work
) -> tuple[int, int]:
    """Copy the left rows to the front of `moved` and the right rows to its back.

    Returns the left's rows and draws.
    """
    sides, n_levels = point_to(work.histogram, np.uint8), choice.above * column.is_category
    for i in range(n_levels):
        sides[work.best_levels[i] >> 1] = work.best_levels[i] & 1
    wrap = int64(choice.blank_right)
    first_right = choose(column.is_category, -1, choice.above - wrap)
    left = _move_rows(
        column.codes,
        column.stride,
        column.mask,
        sides,
        wrap,
        first_right,
        node.members,
        node.size,
        moved,
    )
    for i in range(n_levels):
        sides[work.best_levels[i] >> 1] = 0
    return left


@inlined
def write_number_split(
    choice: Choice, column: Column, node: Node, left_draws: int, cut: Pointer
) -> int:
    """Note the threshold's neighbours and return the flags."""
    below, above = choice.below, choice.above
    if choice.coarse and below:
        below, above = 0, LOW_HALF
        for i in range(node.size):
            code = code_of(column.codes, column.stride, column.mask, node.members[i])
            below = choose((code < choice.above) & (code > below), code, below)
            above = choose((code >= choice.above) & (code < above), code, above)
    # The two values are far away in memory, so `place_thresholds` fetches them all at the end.
    cut[0] = choose(below > 0, (column.first_value + below - 1) << HALF | above - below, 0)
    blank_right = choose(choice.saw_blank, choice.blank_right, 2 * left_draws < node.draws)
    return BLANK_RIGHT * blank_right | SAW_BLANK * choice.saw_blank | COARSE * choice.coarse


@inlined
def write_category_split(
    choice: Choice, column: Column, swap: int, work: Work, levels: Pointer, place: int, cut: Pointer
) -> int:
    """Write the record of levels at levels[place] and return the flags.

    With `swap`, the sides trade places. Whatever is not listed for the left goes right.
    """
    record, chosen = offset(levels, place), work.best_levels
    first = int64(choice.saw_blank)
    n_left = 0
    for i in range(first, choice.above):
        n_left += chosen[i] & 1 == swap
    record[0], record[1] = n_left, choice.above - first - n_left
    mask, next_left, next_right = 0, RECORD_HEAD, RECORD_HEAD + n_left
    for i in range(first, choice.above):
        level, left = (chosen[i] >> 1) - 1, int64(chosen[i] & 1 == swap)
        record[choose(left, next_left, next_right)] = level
        mask |= left << (level & (MASK_LEVELS - 1))
        next_left += left
        next_right += 1 - left
    cut[0] = place << HALF | mask
    blank_right = not choice.saw_blank or chosen[0] & 1 != swap
    many = column.n_codes > MASK_LEVELS
    return CATEGORY | BLANK_RIGHT * blank_right | SAW_BLANK * choice.saw_blank | MANY_LEVELS * many
