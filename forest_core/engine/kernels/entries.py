"""A node's rows totalled by one column's value, in ascending order: the entries of a search."""

from typing import NamedTuple

import numpy as np

from forest_core.engine.kernels.jit import (
    Pointer,
    bit_length,
    choose,
    inlined,
    load_word,
    offset,
    point_to,
)
from forest_core.engine.kernels.layout import HALF, LOW_HALF
from forest_core.engine.kernels.node import Node, Work
from forest_core.engine.kernels.sorting import sort_keys

EXACT_ROWS = 2000
COARSE_BINS = 1024
# A histogram beats sorting while it has no more cells than this for each row.
CELLS_PER_ROW = 8


class Column(NamedTuple):
    codes: Pointer  # bytes; code 0 is a blank
    width_bits: int
    mask: int
    n_codes: int
    is_category: bool
    values: Pointer  # by code


class Entries(NamedTuple):
    """Bin 0 holds the blanks, and bin b the 2**shift codes from `low + (b - 1 << shift)`."""

    size: int
    low: int
    shift: int


@inlined
def code_of(column: Column, member: int) -> int:
    return load_word(offset(column.codes, (member & LOW_HALF) << column.width_bits)) & column.mask


@inlined
def _gather(column: Column, node: Node, codes: Pointer) -> tuple[int, int]:
    """Copy out the node's codes. Returns the lowest and highest, blanks aside."""
    below, high = LOW_HALF, 0
    for i in range(node.size):
        code = code_of(column, node.members[i])
        codes[i] = code
        below = choose((code - 1) & LOW_HALF < below, (code - 1) & LOW_HALF, below)
        high = choose(code > high, code, high)
    return below + 1, high


@inlined
def _cell(bin_number: int, i: int, node: Node, work: Work) -> int:
    return bin_number << node.class_bits | work.slots[i] if node.class_bits else bin_number


@inlined
def _bin(code: int, low: int, shift: int) -> int:
    return choose(code == 0, 0, ((code - low) >> shift) + 1)


@inlined
def _empty_histogram(n_cells: int, work: Work) -> int:
    size = 0
    for cell in range(n_cells):
        amount = work.histogram[cell]
        work.histogram[cell] = 0
        work.cells[size] = cell
        work.sums[size] = amount
        size += amount != 0
    return size


@inlined
def _merge_sorted(items: Pointer, count: int, work: Work) -> int:
    last, previous, running = -1, -1, 0
    for i in range(count):
        cell = items[i] >> HALF
        running = choose(cell == previous, running, 0) + work.amounts[items[i] & LOW_HALF]
        last += cell != previous
        work.cells[last] = cell
        work.sums[last] = running
        previous = cell
    return last + 1


@inlined
def collect(column: Column, node: Node, work: Work) -> Entries:
    """Fill work.cells and work.sums."""
    histogram, amounts, keys = work.histogram, work.amounts, work.keys
    room = CELLS_PER_ROW * node.size
    exact = node.size <= EXACT_ROWS or column.is_category
    low, shift, n_cells = 1, 0, column.n_codes << node.class_bits
    if n_cells <= room and (exact or column.n_codes <= COARSE_BINS):
        for i in range(node.size):
            histogram[_cell(code_of(column, node.members[i]), i, node, work)] += amounts[i]
    else:
        codes = point_to(work.spare, np.int32)
        low, high = _gather(column, node, codes)
        if high == 0:
            return Entries(0, low, shift)
        if not exact:
            shift = bit_length((high - low) // COARSE_BINS)
        n_cells = (((high - low) >> shift) + 2) << node.class_bits
        if n_cells > room:
            for i in range(node.size):
                keys[i] = _cell(_bin(np.int64(codes[i]), low, shift), i, node, work) << HALF | i
            items = sort_keys(keys, node.size, bit_length(n_cells - 1), work.spare, work.buckets)
            return Entries(_merge_sorted(items, node.size, work), low, shift)
        for i in range(node.size):
            histogram[_cell(_bin(np.int64(codes[i]), low, shift), i, node, work)] += amounts[i]
    return Entries(_empty_histogram(n_cells, work), low, shift)
