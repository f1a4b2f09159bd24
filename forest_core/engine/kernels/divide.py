"""Carrying out a chosen split: the rows move to the children, and the node is written down."""

import numpy as np

from forest_core.engine.kernels.entries import Column, code_of
from forest_core.engine.kernels.jit import Pointer, choose, inlined, offset, point_to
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
from forest_core.engine.kernels.node import Node, Work
from forest_core.engine.kernels.search import Choice
from forest_core.engine.kernels.threshold import halfway


@inlined
def partition(
    choice: Choice,
    column: Column,
    node: Node,
    targets: Pointer,
    new_members: Pointer,
    new_targets: Pointer,
    work: Work,
) -> tuple[int, int]:
    """Copy the left rows to the front and the right rows to the back. Returns the left's rows
    and draws."""
    sides = point_to(work.histogram, np.uint8)
    if column.is_category:
        for i in range(choice.above):
            sides[work.best_levels[i] >> 1] = work.best_levels[i] & 1
    # Subtracting 1 wraps a blank's code round to the top.
    wrap = np.int64(choice.blank_right)
    first_right = choice.above - wrap
    n_left, last, left_draws = 0, node.size - 1, 0
    for i in range(node.size):
        member = node.members[i]
        code = code_of(column, member)
        right = sides[code] != 0 if column.is_category else (code - wrap) & LOW_HALF >= first_right
        place = choose(right, last - i + n_left, n_left)
        new_members[place] = member
        new_targets[place] = targets[i]
        n_left += not right
        left_draws += choose(right, 0, member >> HALF)
    if column.is_category:
        for i in range(choice.above):
            sides[work.best_levels[i] >> 1] = 0
    return n_left, left_draws


@inlined
def write_number_split(
    choice: Choice, column: Column, node: Node, left_draws: int, cut: Pointer
) -> int:
    """Write the threshold and return the flags."""
    below, above = choice.below, choice.above
    if choice.coarse and below:
        below, above = 0, LOW_HALF
        for i in range(node.size):
            code = code_of(column, node.members[i])
            below = choose((code < choice.above) & (code > below), code, below)
            above = choose((code >= choice.above) & (code < above), code, above)
    threshold = halfway(column.values[below], column.values[above]) if below else -np.inf
    point_to(cut, np.float64)[0] = threshold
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
    first = np.int64(choice.saw_blank)
    n_left = 0
    for i in range(first, choice.above):
        n_left += chosen[i] & 1 == swap
    record[0], record[1] = n_left, choice.above - first - n_left
    mask, next_left, next_right = 0, RECORD_HEAD, RECORD_HEAD + n_left
    for i in range(first, choice.above):
        level, left = (chosen[i] >> 1) - 1, np.int64(chosen[i] & 1 == swap)
        record[choose(left, next_left, next_right)] = level
        mask |= left << (level & (MASK_LEVELS - 1))
        next_left += left
        next_right += 1 - left
    cut[0] = place << HALF | mask
    blank_right = not choice.saw_blank or chosen[0] & 1 != swap
    many = column.n_codes > MASK_LEVELS
    return CATEGORY | BLANK_RIGHT * blank_right | SAW_BLANK * choice.saw_blank | MANY_LEVELS * many
