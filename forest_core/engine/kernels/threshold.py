"""Where between two neighbouring values a number split is placed."""

import numpy as np

from forest_core.engine.kernels.jit import (
    Pointer,
    choose,
    inlined,
    keep_apart,
    keep_short,
    point_to,
    routine,
)
from forest_core.engine.kernels.layout import CATEGORY, HALF, LOW_HALF

# The powers of ten that a float holds exactly.
_TENS = 10.0 ** np.arange(23)
_LEAST_DIGITS = 3
_SLACK = 0.01


@routine
def place_thresholds(nodes: Pointer, n_nodes: int, values: Pointer, room: Pointer) -> None:
    """Turn each number split's `place of the lower value << 32 | steps to the higher` into a float.

    No steps means that only blanks go left. `room` takes two floats a split.
    """
    keep_apart()
    keep_short()
    cuts, count = point_to(nodes, np.float64), 0
    for node in range(n_nodes):
        link = nodes[2 * node + 1]
        room[2 * count] = node
        count += (link != 0) & (link & CATEGORY == 0)
    for i in range(count):
        node = int(room[2 * i])
        place, steps = nodes[2 * node] >> HALF, nodes[2 * node] & LOW_HALF
        cuts[2 * node] = choose(steps > 0, values[place], -np.inf)
        room[2 * i + 1] = values[place + steps]
    for i in range(count):
        node = int(room[2 * i])
        cuts[2 * node] = _halfway(cuts[2 * node], room[2 * i + 1])


@inlined
def _halfway(low: float, high: float) -> float:
    """The midpoint, less the digits that move it by under a hundredth of the gap.

    Rules print this very number, so they are short and never disagree with a prediction.
    """
    middle = low / 2 + high / 2
    if not low < middle < high:
        return low
    size, slack = abs(middle), _SLACK * high - _SLACK * low
    if not 1e-18 < size < 1e18:
        return middle
    decimals = _LEAST_DIGITS - 1
    while decimals > -18 and _scaled(size, decimals) >= 10**_LEAST_DIGITS:
        decimals -= 1
    while decimals < 22 and _scaled(size, decimals) < 10 ** (_LEAST_DIGITS - 1):
        decimals += 1
    while decimals <= 22:
        rounded = _scaled(np.rint(_scaled(middle, decimals)), -decimals)
        if abs(rounded - middle) <= slack:
            return rounded
        decimals += 1
    return middle


@inlined
def _scaled(value: float, power: int) -> float:
    ten = _TENS[choose(power < 0, -power, power)]
    return value / ten if power < 0 else value * ten
