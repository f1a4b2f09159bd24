"""How far rows of one group, neighbouring rows, or two columns go together, beyond chance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forest_core.stats.arrays import Floats, Ints
from forest_core.stats.distributions import f_chance, normal_point

_GROUPS_BY_CHANCE = 0.0025  # strict, since every column is tried against every possible group
_FEWEST_DEGREES = 3  # groups, and rows beyond one in each
_MOST_LEVELS = 30  # of a category: rarer levels are pooled
_CHI_SQUARED_SPREADS = 4  # standard deviations, since a wide table has thousands of pairs


def intraclass_correlation(groups: Ints, values: Floats, beyond_neighbours: bool = False) -> Floats:
    """For each column, the share of its variance that lies between groups; 0 if it may be chance.

    It comes from a one-way analysis of variance. `beyond_neighbours` counts only what sets a group
    apart from the next in number. Group -1 is ignored.
    """
    order = np.argsort(groups, kind="stable")[np.count_nonzero(groups < 0) :]
    values, starts = values[order], np.flatnonzero(np.diff(groups[order], prepend=-1))
    n, k = len(order), len(starts)
    if min(k, n - k) < _FEWEST_DEGREES:
        return np.zeros(values.shape[1])
    sizes = np.diff(starts, append=n)
    means = np.add.reduceat(values, starts) / sizes[:, None]
    within = np.square(values - means.repeat(sizes, axis=0)).sum(axis=0) / (n - k)
    if beyond_neighbours:
        bends = means[1:-1] - (means[:-2] + means[2:]) / 2
        weights = 1 / (1 / sizes[1:-1] + (1 / sizes[:-2] + 1 / sizes[2:]) / 4)
        between = weights @ bends**2 / (k - 2)
        # A bend has 1 + 1/4 + 1/4 of a mean's variance. Bends overlap, so each counts as half.
        size, df = 1.5 * weights.mean(), (k - 2) / 2
    else:
        between = sizes @ np.square(means - values.mean(axis=0)) / (k - 1)
        size, df = (n - sizes @ sizes / n) / (k - 1), k - 1
    shared, total = np.maximum(between - within, 0) / size, values.var(axis=0)
    clear = (f_chance(between, within, df, n - k) < _GROUPS_BY_CHANCE) & (total > 0)
    return np.where(clear, np.minimum(shared / np.where(clear, total, 1), 1), 0)


def correlation_within(y: Floats, clusters: Ints) -> float:
    """Over all pairs of rows that share a cluster, from 0 to 1. No test is applied, as it serves
    to widen a standard error."""
    gaps, sizes = y - y.mean(), np.bincount(clusters)
    products = np.square(np.bincount(clusters, gaps)).sum() - np.square(gaps).sum()
    most = y.var() * (sizes * (sizes - 1)).sum()
    return float(np.clip(products / most, 0, 1)) if most else 0.0


def any_autocorrelation(columns: Floats, by_chance: float) -> bool:
    """Whether in some column each row resembles the one before. No column may be constant.

    Independent rows pass with the chance `by_chance`, however many columns there are.
    """
    n_rows, n_columns = columns.shape
    z = (columns - columns.mean(axis=0)) / columns.std(axis=0)
    least = normal_point(by_chance / max(n_columns, 1)) / np.sqrt(n_rows)
    return bool(((z[1:] * z[:-1]).mean(axis=0) > least).any())


def associations(columns: Sequence[Floats], is_category: Sequence[bool]) -> Floats:
    """Columns x columns, from 0 to 1: Spearman's correlation for two numbers, Cramér's V for two
    categories, and the correlation ratio of the ranks for one of each.

    Each is reduced by what chance alone gives, and is 0 where chance could explain all of it.
    """
    parts = [_basis(*column) for column in zip(columns, is_category, strict=True)]
    basis = np.hstack([vectors for vectors, _ in parts], dtype=np.float32)
    starts = np.cumsum([0, *(vectors.shape[1] for vectors, _ in parts[:-1])])
    overlap = np.square(basis.T @ basis)
    shared = np.add.reduceat(np.add.reduceat(overlap, starts, axis=0), starts, axis=1)

    # Without any relation, (rows - 1) * shared is about chi-squared with `freedom` degrees.
    sizes, spare = np.array([size for _, size in parts]), max(len(basis) - 1, 1)
    freedom = np.outer(sizes, sizes)
    excess, most = shared - freedom / spare, np.minimum.outer(sizes, sizes) - freedom / spare
    real = (excess * spare > _CHI_SQUARED_SPREADS * np.sqrt(2 * freedom)) & (most > 0)
    return np.sqrt(np.clip(np.divide(excess, most, out=np.zeros_like(most), where=real), 0, 1))


def _basis(values: Floats, is_category: bool) -> tuple[Floats, int]:
    """Vectors whose outer products add up to the projection on the column, and its dimension."""
    if not is_category:
        ranks = pd.Series(values).rank()
        centred = (ranks - ranks.mean()).fillna(0).to_numpy()
        length = np.linalg.norm(centred)
        return (centred / (length or 1))[:, None], int(length > 0)
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    places = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _MOST_LEVELS)[codes]
    counts = np.bincount(places)
    members = places[:, None] == np.arange(len(counts))
    return (members - counts / len(values)) / np.sqrt(counts), len(counts) - 1
