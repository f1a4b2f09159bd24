"""Sorting small integer keys without data-dependent jumps."""

import numpy as np

from forest_core.engine.kernels.jit import (
    Pointer,
    bit_length,
    choose,
    count_below,
    keep_apart,
    keep_short,
    offset,
    point_to,
    routine,
)
from forest_core.engine.kernels.lanes import LANES

_FEW_BITS = 7
_FEW = 1 << _FEW_BITS
_DIGIT_BITS = 10
BUCKETS = 1 << _DIGIT_BITS


@routine
def sort_keys(
    keys: Pointer, count: int, key_bits: int, spare: Pointer, buckets: Pointer
) -> Pointer:
    """Sort items of the form `key << 32 | position`, which come in order of position.

    Returns whichever of `keys` and `spare` holds the result.
    """
    keep_apart()
    keep_short()
    position_bits = bit_length(count - 1)
    if count <= _FEW and key_bits + position_bits < 32:
        # An item's place is the number of items below it.
        narrow = point_to(buckets, np.int32)
        places = offset(narrow, _FEW)
        for i in range(count):
            narrow[i] = (keys[i] >> 32) << position_bits | i
        block = 0
        while block < count:
            count_below(narrow, count, offset(narrow, block), offset(places, block))
            block += LANES
        for i in range(count):
            spare[places[i]] = keys[i]
        return spare

    widest = choose(position_bits < _DIGIT_BITS, position_bits + 1, _DIGIT_BITS)
    passes = 1
    while passes * widest < key_bits:
        passes += 1
    digit_bits = (key_bits + passes - 1) // passes
    mask = (1 << digit_bits) - 1
    for turn in range(passes):
        shift = 32 + turn * digit_bits
        for digit in range(mask + 1):
            buckets[digit] = 0
        for i in range(count):
            buckets[(keys[i] >> shift) & mask] += 1
        place = 0
        for digit in range(mask + 1):
            size = buckets[digit]
            buckets[digit] = place
            place += size
        for i in range(count):
            item = keys[i]
            digit = (item >> shift) & mask
            place = buckets[digit]
            buckets[digit] = place + 1
            spare[place] = item
        keys, spare = spare, keys
    return keys
