"""A node's rows totalled by one column's value, in ascending order: the entries of a search."""

from typing import NamedTuple

from forest_core.engine.kernels.binning import (
    drain,
    fill,
    fill_direct,
    fill_sides,
    gather,
    make_keys,
    merge,
    unpack,
)
from forest_core.engine.kernels.bounds import narrow
from forest_core.engine.kernels.buffers import Work
from forest_core.engine.kernels.jit import (
    Pointer,
    bit_length,
    choose,
    inlined,
    int64,
)
from forest_core.engine.kernels.node import Node
from forest_core.engine.kernels.sorting import sort_keys
from forest_core.engine.kernels.streams import random_gap

EXACT_ROWS = 2000
COARSE_BINS = 1024
# A histogram beats sorting while it has no more cells than this for each row.
CELLS_PER_ROW = 4
_NARROW_ROWS = 64  # with fewer, sorting them all is quicker than ruling some out
OUTCLASSED = -1  # as a number of entries: the column varies, but cannot win


class Column(NamedTuple):
    codes: Pointer  # bytes; code 0 is a blank
    stride: int
    mask: int
    n_codes: int
    is_category: bool
    first_value: int  # where the value of code 1 is kept


class Entries(NamedTuple):
    """How many cells there are, and what their bins stand for."""

    size: int
    low: int
    shift: int


@inlined
def first_code(bin_number: int, entries: Entries) -> int:
    return choose(bin_number == 0, 0, entries.low + ((bin_number - 1) << entries.shift))


@inlined
def collect(column: Column, node: Node, to_beat: float, min_leaf: int, work: Work) -> Entries:
    """Fill work.cells and work.sums."""
    histogram, amounts, slots, keys = work.histogram, work.amounts, work.slots, work.keys
    size, bits, found = node.size, node.class_bits, work.spare
    room = CELLS_PER_ROW * size
    exact = size <= EXACT_ROWS or column.is_category
    low, shift, n_cells = int64(1), int64(0), column.n_codes << bits
    if n_cells <= room and (exact or column.n_codes <= COARSE_BINS):
        fill_direct(
            column.codes,
            column.stride,
            column.mask,
            node.members,
            size,
            bits,
            slots,
            amounts,
            histogram,
        )
        return Entries(drain(histogram, n_cells, work.cells, work.sums), low, shift)

    low, high = gather(column.codes, column.stride, column.mask, node.members, size, found)
    if high == 0:
        return Entries(0, low, shift)
    if not exact:
        shift = bit_length((high - low) // COARSE_BINS)
    n_cells = (((high - low) >> shift) + 2) << bits
    if not (bits or column.is_category) and exact and _NARROW_ROWS <= size < n_cells:
        count = narrow(node, low, high, to_beat, min_leaf, work)
        if count == 0:
            return Entries(OUTCLASSED, low, shift)
    elif n_cells <= room:
        fill(found, size, low, shift, bits, slots, amounts, histogram)
        return Entries(drain(histogram, n_cells, work.cells, work.sums), low, shift)
    else:
        count = size
        make_keys(found, size, low, shift, bits, slots, keys)
    items = sort_keys(keys, count, bit_length(n_cells - 1), work.spare, work.buckets)
    ties_are_rare = n_cells > count * count
    if not (ties_are_rare and unpack(items, count, amounts, work.cells, work.sums)):
        count = merge(items, count, amounts, work.cells, work.sums)
    return Entries(count, low, shift)


@inlined
def collect_at_random(column: Column, node: Node, key: int, feature: int, work: Work) -> Entries:
    """Total the blanks and the two sides of one threshold, drawn evenly among the gaps between
    the column's values that the node spans."""
    size, bits, found = node.size, node.class_bits, work.spare
    low, high = gather(column.codes, column.stride, column.mask, node.members, size, found)
    if high == 0:
        return Entries(0, low, int64(0))
    last_left = low + random_gap(key, feature, high - low)
    fill_sides(found, size, last_left, bits, work.slots, work.amounts, work.histogram)
    return Entries(drain(work.histogram, 3 << bits, work.cells, work.sums), last_left, int64(0))
