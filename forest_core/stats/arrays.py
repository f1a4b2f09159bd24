"""The kinds of array that statistics take, and how a long one is thinned."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def some_rows(n_rows: int, most: int | None) -> Ints:
    """Every row, or a random `most` of them that is the same at every call."""
    if most is None or n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))
