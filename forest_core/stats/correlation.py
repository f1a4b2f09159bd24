"""How alike the rows of a group are, beyond what chance would make them."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_CHANCE_Z = 2.8


def intraclass_correlation(groups: Ints, values: Floats, beyond_neighbours: bool = False) -> Floats:
    """For each column, the share of its variance that lies between groups; 0 if it may be chance.

    This is the intraclass correlation of a one-way analysis of variance. `beyond_neighbours`
    counts only what sets a group apart from the next in number. Group -1 is ignored.
    """
    order = np.argsort(groups, kind="stable")[np.count_nonzero(groups < 0) :]
    values, starts = values[order], np.flatnonzero(np.diff(groups[order], prepend=-1))
    n, k = len(order), len(starts)
    if k < 3 or n - k < 3:
        return np.zeros(values.shape[1])
    sizes = np.diff(starts, append=n)
    means = np.add.reduceat(values, starts) / sizes[:, None]
    within = np.square(values - means.repeat(sizes, axis=0)).sum(axis=0) / (n - k)
    if beyond_neighbours:
        bends = means[1:-1] - (means[:-2] + means[2:]) / 2
        weights = 1 / (1 / sizes[1:-1] + (1 / sizes[:-2] + 1 / sizes[2:]) / 4)
        between, size, df = weights @ bends**2 / (k - 2), 1.5 * weights.mean(), (k - 2) / 2
    else:
        between = sizes @ np.square(means - values.mean(axis=0)) / (k - 1)
        size, df = (n - sizes @ sizes / n) / (k - 1), k - 1
    shared, total = np.maximum(between - within, 0) / size, values.var(axis=0)
    clear = (_f_as_z(between, within, df, n - k) > _CHANCE_Z) & (total > 0)
    return np.where(clear, np.minimum(shared / np.where(clear, total, 1), 1), 0)


def _f_as_z(above: Floats, below: Floats, df_above: float, df_below: float) -> Floats:
    """Paulson's normal approximation to a ratio of mean squares."""
    a, b = 2 / (9 * df_above), 2 / (9 * df_below)
    top, bottom = np.cbrt(above), np.cbrt(below)
    spread = np.sqrt(b * top**2 + a * bottom**2)
    return ((1 - b) * top - (1 - a) * bottom) / np.where(spread > 0, spread, np.inf)
