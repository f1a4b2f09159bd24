"""Dividing the rows into those a model learns from and those it is tested on."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from forest_core.engine.tree import Ints
from forest_core.features.copies import find_copies
from forest_core.features.dataset import Dataset
from forest_core.tables.errors import TableError

N_FOLDS = 5
HELD_OUT = 0.25
# Neighbours in time err together, so an interval counts stretches of time rather than rows.
_STRETCHES = 20


@dataclass(frozen=True)
class Scheme:
    """By time with no column, the rows are taken in the order of the file."""

    by: Literal["random", "group", "time"] = "random"
    column: str | None = None


AT_RANDOM = Scheme()


class Fold(NamedTuple):
    train: Ints
    test: Ints


@dataclass(frozen=True, eq=False)
class Splitter:
    """A table's rows in units that a split never divides: copies, a group, or one moment."""

    dataset: Dataset
    scheme: Scheme
    units: Ints  # numbered in order of time, if that is the scheme; -1 for a row with no time

    @property
    def n_units(self) -> int:
        return len(np.unique(self.units[self.units >= 0]))

    @property
    def n_without_time(self) -> int:
        return int((self.units < 0).sum())

    @property
    def clusters(self) -> Ints:
        """Rows whose errors go together."""
        return np.maximum(self.units, 0)

    def clusters_among(self, tested: Ints) -> Ints:
        if self.scheme.by != "time":
            return self.clusters
        _, moment = np.unique(self.units[tested], return_inverse=True)
        clusters = np.zeros_like(self.units)
        clusters[tested] = moment * _STRETCHES // (moment.max() + 1)
        return clusters

    def subset(self, rows: Ints) -> "Splitter":
        return Splitter(self.dataset.subset(rows), self.scheme, self.units[rows])

    def folds(self, seed: int, n_folds: int = N_FOLDS) -> list[Fold]:
        """Cross-validation. By time, each fold is tested by a model of what came before it."""
        self._require_two_units()
        rows = np.flatnonzero(self.units >= 0)
        _, first, unit = np.unique(self.units[rows], return_index=True, return_inverse=True)
        if self.scheme.by == "time":
            period = _periods(unit, n_folds + 1)
            later = np.unique(period)[1:]
            return [Fold(rows[period < now], rows[period == now]) for now in later]
        n_folds = min(n_folds, len(first))
        if self.scheme.by == "group":
            from sklearn.model_selection import GroupKFold

            splitter = GroupKFold(n_folds, shuffle=True, random_state=seed % 2**32)
            return [Fold(*fold) for fold in splitter.split(rows, groups=unit)]
        place = self._dealt(first, seed)[unit] % n_folds
        return [Fold(rows[place != fold], rows[place == fold]) for fold in range(n_folds)]

    def held_out(self, seed: int) -> Fold:
        """About a quarter of the rows: by time, the latest."""
        n_parts = round(1 / HELD_OUT)
        if self.scheme.by == "time":
            return self.folds(seed, n_parts - 1)[-1]
        return self.folds(seed, n_parts)[0]

    def _dealt(self, rows: Ints, seed: int) -> Ints:
        """Each row's turn when they are shuffled and then dealt class by class.

        scikit-learn's stratified splitters refuse classes with very few rows.
        """
        order = np.random.default_rng(seed).permutation(len(rows))
        if self.dataset.is_classification:
            order = order[np.argsort(self.dataset.y[rows][order], kind="stable")]
        return np.argsort(order)

    def _require_two_units(self) -> None:
        if self.n_units >= 2:
            return
        if self.scheme.column is None:
            raise TableError("There are too few different rows to set some aside for a test.")
        raise TableError(
            f"Column {self.scheme.column} does not divide the rows into enough parts to learn "
            "from some and test on others. Choose a column with more different values."
        )


def splitter_for(
    dataset: Dataset, scheme: Scheme = AT_RANDOM, frame: pd.DataFrame | None = None
) -> Splitter:
    """`frame` is the whole table, since the scheme's column need not be one of the features."""
    copies = find_copies(dataset).sets
    if scheme.by == "random":
        return Splitter(dataset, scheme, copies)
    if scheme == Scheme("time"):
        return Splitter(dataset, scheme, _earliest(dataset.row_numbers, copies))
    if scheme.column is None or frame is None:
        raise ValueError(f"Splitting by {scheme.by} needs a column and its table.")
    column = frame[scheme.column].iloc[dataset.row_numbers]
    if scheme.by == "time":
        return Splitter(dataset, scheme, _earliest(pd.factorize(column, sort=True)[0], copies))
    groups, _ = pd.factorize(column, use_na_sentinel=False)
    return Splitter(dataset, scheme, _joined(groups, copies))


def time_columns(frame: pd.DataFrame, target: str) -> list[str]:
    """Columns that can put rows in order, dates first."""
    kinds = {str(name): dtype.kind for name, dtype in frame.dtypes.items() if name != target}
    return [name for wanted in ("M", "iuf") for name, kind in kinds.items() if kind in wanted]


def _periods(moments: Ints, count: int) -> Ints:
    """Consecutive periods of about equally many rows. A moment lies within one period."""
    sizes = np.bincount(moments)
    middles = sizes.cumsum() - sizes / 2
    periods = (middles * count / len(moments)).astype(np.int64)
    return periods[moments]


def _earliest(moments: Ints, copies: Ints) -> Ints:
    """Each row's moment, or that of its first copy, so no row is tested after its copy was seen."""
    first = pd.Series(moments).where(moments >= 0).groupby(copies).transform("min")
    return first.fillna(-1).to_numpy(dtype=np.int64)


def _joined(groups: Ints, copies: Ints) -> Ints:
    """Groups, merged wherever a row in one has a copy in another."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if copies.max() + 1 == len(copies):
        return groups
    n_groups = groups.max() + 1
    size = n_groups + copies.max() + 1
    links = coo_array((np.ones(len(groups)), (groups, n_groups + copies)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][groups], dtype=np.int64)
