"""Where between two neighbouring values a number split is placed."""

import numpy as np

from forest_core.engine.kernels.jit import choose, routine

# The powers of ten that a float holds exactly.
_TENS = 10.0 ** np.arange(23)
_LEAST_DIGITS = 3
_SLACK = 0.01


@routine
def halfway(low: float, high: float) -> float:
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


@routine
def _scaled(value: float, power: int) -> float:
    ten = _TENS[choose(power < 0, -power, power)]
    return value / ten if power < 0 else value * ten
