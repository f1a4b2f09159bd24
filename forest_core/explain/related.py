"""Columns that say much the same thing, and so can hide each other's importance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.stats.arrays import some_rows

STRONG = 0.7
MOST_COLUMNS = 200
MOST_ROWS = 3000
_MOST_FEATURES = 5  # of one column
_MOST_LEVELS = 30  # rarer levels are pooled
_CHANCE_SPREADS = 4


class Pair(NamedTuple):
    first: int
    second: int
    strength: float


@dataclass(frozen=True, eq=False)
class Related:
    pairs: tuple[Pair, ...]  # strongest first
    groups: tuple[tuple[int, ...], ...]  # every column once; each pair within a group is strong
    compared: int  # how many columns were looked at

    @property
    def families(self) -> tuple[tuple[int, ...], ...]:
        return tuple(group for group in self.groups if len(group) > 1)


def related_columns(dataset: Dataset, order: Sequence[int] | None = None) -> Related:
    """Of a very wide table, only the first MOST_COLUMNS in `order` are compared."""
    columns = sorted(
        map(int, (range(len(dataset.columns)) if order is None else order)[:MOST_COLUMNS])
    )
    # Two columns are as related as any two of their features.
    places = [dataset.columns[column].places[:_MOST_FEATURES] for column in columns]
    strength = associations(dataset, [place for own in places for place in own])
    starts = np.cumsum([0, *map(len, places[:-1])])
    strength = np.maximum.reduceat(np.maximum.reduceat(strength, starts, axis=0), starts, axis=1)
    found = np.argwhere(np.triu(strength >= STRONG, 1))
    pairs = [Pair(columns[a], columns[b], float(strength[a, b])) for a, b in found]
    pairs.sort(key=lambda pair: -pair.strength)

    strong = {frozenset(pair[:2]) for pair in pairs}
    group_of: dict[int, tuple[int, ...]] = {c: (c,) for c in range(len(dataset.columns))}
    for first, second, _ in pairs:
        ours, theirs = group_of[first], group_of[second]
        if ours != theirs and all(frozenset((a, b)) in strong for a in ours for b in theirs):
            merged = tuple(sorted(ours + theirs))
            group_of.update(dict.fromkeys(merged, merged))
    return Related(tuple(pairs), tuple(sorted(set(group_of.values()))), len(columns))


def associations(dataset: Dataset, features: Sequence[int]) -> Floats:
    """Features x features, from 0 to 1: Spearman's correlation for two numbers, Cramér's V for two
    categories, and the correlation ratio of the ranks for one of each.

    Each is reduced by what chance alone gives, and is 0 where chance could explain all of it.
    """
    rows = some_rows(dataset.n_rows, MOST_ROWS)
    parts = [_basis(dataset.X[rows, c], dataset.features[c].kind == "category") for c in features]
    basis = np.hstack([vectors for vectors, _ in parts], dtype=np.float32)
    starts = np.cumsum([0, *(vectors.shape[1] for vectors, _ in parts[:-1])])
    overlap = np.square(basis.T @ basis)
    shared = np.add.reduceat(np.add.reduceat(overlap, starts, axis=0), starts, axis=1)

    # Without any relation, (rows - 1) * shared is about chi-squared with `freedom` degrees.
    sizes, spare = np.array([size for _, size in parts]), max(len(rows) - 1, 1)
    freedom = np.outer(sizes, sizes)
    excess, most = shared - freedom / spare, np.minimum.outer(sizes, sizes) - freedom / spare
    real = (excess * spare > _CHANCE_SPREADS * np.sqrt(2 * freedom)) & (most > 0)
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
