"""The loops that total a node's rows by one column, in a histogram or through sort keys.

A cell is `bin << class_bits | class slot`. Bin 0 holds the blanks, and bin b the 2**shift codes
from `low + (b - 1 << shift)`.
"""

from forest_core.engine.kernels.jit import (
    Pointer,
    choose,
    inlined,
    int64,
    keep_apart,
    keep_short,
    routine,
)
from forest_core.engine.kernels.lanes import (
    LANES,
    Lanes,
    highest,
    in_every_lane,
    lane_numbers,
    load_lanes,
    load_word,
    lowest,
)
from forest_core.engine.kernels.layout import HALF, LOW_HALF


@inlined
def code_of(codes: Pointer, stride: int, mask: int, member: Lanes) -> Lanes:
    return load_word(codes, (member & LOW_HALF) * stride) & mask


@routine
def fill_direct(
    codes: Pointer,
    stride: int,
    mask: int,
    members: Pointer,
    size: int,
    class_bits: int,
    slots: Pointer,
    amounts: Pointer,
    histogram: Pointer,
) -> None:
    keep_apart()
    keep_short()
    if class_bits:
        for i in range(size):
            member = members[i]
            histogram[code_of(codes, stride, mask, member) << class_bits | slots[i]] += (
                member >> HALF
            )
    else:
        for i in range(size):
            histogram[code_of(codes, stride, mask, members[i])] += amounts[i]


@routine
def gather(
    codes: Pointer, stride: int, mask: int, members: Pointer, size: int, found: Pointer
) -> tuple[int, int]:
    """Copy out the node's codes. Returns the lowest and highest, blanks aside."""
    keep_apart()
    keep_short()
    for i in range(size):
        found[i] = code_of(codes, stride, mask, members[i])
    last = found[size - 1]
    below, high = in_every_lane(LOW_HALF), in_every_lane(0)
    for block in range(0, size, LANES):
        code = choose(lane_numbers() < size - block, load_lanes(found, block), last)
        below = choose((code - 1) & LOW_HALF < below, (code - 1) & LOW_HALF, below)
        high = choose(code > high, code, high)
    return lowest(below) + 1, highest(high)


@inlined
def bin_of(code: int, low: int, shift: int) -> int:
    return choose(code == 0, 0, ((code - low) >> shift) + 1)


@inlined
def _cell(code: int, i: int, low: int, shift: int, class_bits: int, slots: Pointer) -> int:
    bin_number = bin_of(code, low, shift)
    return bin_number << class_bits | slots[i] if class_bits else bin_number


@routine
def fill(
    found: Pointer,
    size: int,
    low: int,
    shift: int,
    class_bits: int,
    slots: Pointer,
    amounts: Pointer,
    histogram: Pointer,
) -> None:
    keep_apart()
    for i in range(size):
        histogram[_cell(found[i], i, low, shift, class_bits, slots)] += amounts[i]


@routine
def fill_sides(
    found: Pointer,
    size: int,
    last_left: int,
    class_bits: int,
    slots: Pointer,
    amounts: Pointer,
    histogram: Pointer,
) -> None:
    """Bin 1 takes the codes up to `last_left`, and bin 2 those above it."""
    keep_apart()
    keep_short()
    if class_bits:
        for i in range(size):
            side = int64(found[i] > 0) + int64(found[i] > last_left)
            histogram[side << class_bits | slots[i]] += amounts[i]
        return
    every, known, right = 0, 0, 0
    for i in range(size):
        every += amounts[i]
        known += choose(found[i] > 0, amounts[i], 0)
        right += choose(found[i] > last_left, amounts[i], 0)
    histogram[0], histogram[1], histogram[2] = every - known, known - right, right


@routine
def drain(histogram: Pointer, n_cells: int, cells: Pointer, sums: Pointer) -> int:
    keep_apart()
    keep_short()
    size = 0
    for cell in range(n_cells):
        amount = histogram[cell]
        histogram[cell] = 0
        cells[size] = cell
        sums[size] = amount
        size += amount != 0
    return size


@routine
def make_keys(
    found: Pointer, size: int, low: int, shift: int, class_bits: int, slots: Pointer, keys: Pointer
) -> None:
    keep_apart()
    keep_short()
    for i in range(size):
        keys[i] = _cell(found[i], i, low, shift, class_bits, slots) << HALF | i


@routine
def unpack(items: Pointer, count: int, amounts: Pointer, cells: Pointer, sums: Pointer) -> bool:
    """A quicker `merge` that is right only if it returns True: no two rows shared a cell."""
    keep_apart()
    keep_short()
    previous = -1
    for i in range(count):
        cell = items[i] >> HALF
        if cell == previous:
            return False
        cells[i], sums[i], previous = cell, amounts[items[i] & LOW_HALF], cell
    return True


@routine
def merge(items: Pointer, count: int, amounts: Pointer, cells: Pointer, sums: Pointer) -> int:
    keep_apart()
    keep_short()
    last, previous, running = -1, -1, 0
    for i in range(count):
        item = items[i]
        cell = item >> HALF
        running = choose(cell == previous, running, 0) + amounts[item & LOW_HALF]
        last += cell != previous
        cells[last] = cell
        sums[last] = running
        previous = cell
    return last + 1
