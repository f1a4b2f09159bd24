"""The best split of one node on one column."""

from typing import NamedTuple

from forest_core.engine.kernels.arrange import (
    EVERY_SUBSET_LEVELS,
    LEADING_CLASSES,
    blanks_last,
    by_mean,
    class_by_size,
    every_subset,
    find_levels,
)
from forest_core.engine.kernels.buffers import Rules, Work
from forest_core.engine.kernels.entries import Column, Entries
from forest_core.engine.kernels.jit import choose, inlined, int64
from forest_core.engine.kernels.layout import LOW_HALF
from forest_core.engine.kernels.node import Node
from forest_core.engine.kernels.scan import scan


class Choice(NamedTuple):
    """A number split lies between the codes `below` and `above`; `below` is 0 if only blanks go
    left. A category split has `above` levels in work.best_levels, each as `code << 1 | side`.
    """

    gain: float
    feature: int
    below: int
    above: int
    saw_blank: bool
    blank_right: bool
    coarse: bool


@inlined
def _first_code(bin_number: int, entries: Entries) -> int:
    return choose(bin_number == 0, 0, entries.low + ((bin_number - 1) << entries.shift))


@inlined
def improve(
    best: Choice,
    feature: int,
    column: Column,
    entries: Entries,
    node: Node,
    rules: Rules,
    work: Work,
) -> Choice:
    """The column's best split if it beats `best`, else `best`."""
    bits = node.class_bits
    saw_blank = work.cells[0] >> bits == 0
    n_levels, n_orders, subsets, second_chance = 0, 1 + saw_blank, False, False
    if column.is_category:
        n_levels, n_orders = find_levels(entries.size, node, work), 1
        # Sorting the levels is exact only for two classes or a number.
        subsets = n_levels == 2 or (node.n_classes > 2 and n_levels <= EVERY_SUBSET_LEVELS)
        if node.n_classes > 2 and not subsets:
            n_orders = choose(node.n_classes < LEADING_CLASSES, node.n_classes, LEADING_CLASSES)
        elif not subsets and rules.min_leaf > 1 and n_levels <= EVERY_SUBSET_LEVELS:
            n_orders, second_chance = 2, True

    limited = False
    for attempt in range(n_orders):
        if second_chance and attempt:
            # The best split that keeps to the leaf size need not follow the sorted order.
            if not limited:
                break
            subsets = True
        cells, sums, size, order = work.steps, work.step_sums, entries.size, work.keys
        if n_levels == 2 or (n_levels == 0 and attempt == 0):
            cells, sums = work.cells, work.sums
        elif n_levels == 0:
            blanks_last(size, node, work)
        elif subsets:
            size = every_subset(n_levels, node, work)
        else:
            order = by_mean(n_levels, class_by_size(attempt, node, work) if bits else 0, node, work)

        cut = scan(cells, sums, size, node, rules, work)
        limited = cut.limited
        if cut.gain <= best.gain + node.tolerance:
            continue
        step = cells[cut.last] >> bits
        if not column.is_category:
            below, above = (
                _first_code(step, entries),
                _first_code(cells[cut.last + 1] >> bits, entries),
            )
            above = choose(below == 0, 1, above)
            # Blanks against the rest is met by the first order too, and an equal gain never wins.
            best = Choice(
                cut.gain, feature, below, above, saw_blank, attempt == 1, entries.shift > 0
            )
            continue
        on_left = choose(n_levels == 2, int64(1), step ^ step >> 1)
        for place in range(n_levels):
            level = place if subsets else order[place] & LOW_HALF
            side = ~(on_left >> place) & 1 if subsets else int64(place > step)
            code = _first_code(work.cells[work.level_starts[level]] >> bits, entries)
            work.best_levels[level] = code << 1 | side
        best = Choice(cut.gain, feature, int64(0), n_levels, saw_blank, False, False)
    return best
