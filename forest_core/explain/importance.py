"""How much the forest leans on each column."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np

from forest_core.engine import Forest, Tree, node_stats
from forest_core.engine.kernels.rerouting import WORD, shuffle_votes
from forest_core.engine.tree import Ints
from forest_core.evaluation.unseen import Unseen, scratch, some_rows, tree_sizes
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.progress import Progress, with_progress
from forest_core.threads import in_order, spans

Groups = tuple[tuple[int, ...], ...]
Measure = Literal["error", "brier"]

MARGIN = 1.96  # standard errors on each side of a 95% interval
ENOUGH_ROWS = 50_000  # for a page or a report; more would only take longer
_SHUFFLED_ROWS = 10_000  # a small table is shuffled again until about this many rows are scored
_MOST_REPEATS = 20
_FALSE_ALARMS = 0.005  # low, as the intervals leave out how the forest itself varies with the rows
_RARE = 0.1
_DWARFED = 0.02
_BLOCK_ROWS = 4096
_BLOCK_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Importance:
    """Arrays by group of columns. They are NaN if no row is out of bag."""

    groups: Groups
    mean: Floats  # rise in the OOB error
    error: Floats  # its standard error over the rows; NaN with fewer than two
    measure: Measure
    unshuffled: float  # the OOB error that it rises from
    scored: int  # rows that had a voter
    sampled: bool  # whether they were taken from a sample of the table

    @property
    def order(self) -> Ints:
        """The groups, most important first."""
        return np.argsort(-self.mean, kind="stable")

    @property
    def clear(self) -> Ints:
        """The groups whose whole interval lies above zero, most important first."""
        return self.order[(self.mean > MARGIN * self.error)[self.order]]

    @property
    def leaders(self) -> Ints:
        """The groups worth naming, most important first: they stand out even allowing for how
        many were tried, and are not dwarfed by the first."""
        needed = NormalDist().inv_cdf(1 - _FALSE_ALARMS / len(self.groups))
        sure = self.order[(self.mean > needed * self.error)[self.order]]
        return sure[self.mean[sure] >= _DWARFED * self.mean[sure].max(initial=0)]

    @property
    def beyond_chance(self) -> bool:
        return len(self.leaders) > 0


def usual_measure(dataset: Dataset) -> Measure:
    """A rare class seldom wins a vote, so the share of wrong answers says little about it."""
    return "brier" if dataset.is_classification and dataset.baseline_error < _RARE else "error"


def impurity_importance(
    forest: Forest, n_jobs: int | None = -1, progress: Progress = None
) -> Floats:
    """Each column's share of a tree's drop in impurity, averaged over the trees that have one."""
    n_features = forest.dataset.n_features

    def shares(tree: Tree) -> Floats:
        gains = np.bincount(tree.feature + 1, node_stats(tree).weighted_gain, n_features + 1)[1:]
        return np.asarray(gains / (gains.sum() or 1))

    total = sum(with_progress(shares, forest.trees, n_jobs, progress), np.zeros(n_features))
    return np.asarray(total / (total.sum() or 1))


def permutation_importance(
    forest: Forest,
    groups: Sequence[Sequence[int]] | None = None,
    n_jobs: int | None = -1,
    *,
    measure: Measure = "error",
    repeats: int | None = None,
    most_rows: int | None = None,
    progress: Progress = None,
) -> Importance:
    """The rise in the forest's OOB error when each column, or each group of columns, is shuffled.

    The error is the share wrong or the mean squared error. With `measure="brier"` a classifier is
    scored on its vote shares, which also move when the majority does not.
    """
    dataset = forest.dataset
    chosen = _checked(groups, dataset.n_features)
    distinct = np.arange(dataset.n_rows) if dataset.fold is None else dataset.fold.test
    rows = distinct[some_rows(len(distinct), most_rows)]
    repeats = repeats or min(_MOST_REPEATS, math.ceil(_SHUFFLED_ROWS / len(rows)))
    donors = [shuffled_rows(forest, repeat)[rows] for repeat in range(repeats)]
    unseen, sizes = Unseen(forest, rows, n_jobs), tree_sizes(forest)

    by_majority = dataset.is_classification and measure == "error"
    unit = dataset.baseline_error or 1.0

    blocks = spans(0, len(rows), _block_size(forest, len(rows)))
    steps, n_steps = itertools.count(1), len(blocks) * repeats * math.ceil(len(chosen) / WORD)

    def score(places: range) -> tuple[int, float, Floats, Floats]:
        part, voting = slice(places.start, places.stop), unseen.among(places)
        voters, truth = voting.sum(axis=0), dataset.y[rows[part]]
        enough = voters / 2 if by_majority else np.full(len(places), np.inf)
        rises = np.zeros((len(chosen), len(places)))
        for donor in donors:
            versions = dataset.X[np.stack([rows[part], rows[part], donor[part]])]
            for first in range(0, len(chosen), WORD):
                batch = chosen[first : first + WORD]
                totals = _tallies(forest, sizes, voting, versions, batch, enough)
                losses = _losses(totals, voters, truth, dataset.is_classification, measure)
                rises[first : first + WORD] += (losses[1:] - losses[0]) / repeats
                if progress:
                    progress(next(steps) / n_steps)
        # Scaled, since the square of a squared error can overflow.
        rises = rises[:, voters > 0] / unit
        loss = float(losses[0, voters > 0].sum())
        return rises.shape[1], loss, rises.sum(axis=1), np.square(rises).sum(axis=1)

    parts = zip(*in_order(score, blocks, n_jobs), strict=True)
    scored, loss, total, squares = (np.sum(part, axis=0) for part in parts)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean, unshuffled = total / scored, float(loss / scored)
        error = np.sqrt(np.maximum(squares / scored - mean**2, 0) / (scored - 1))
    return Importance(
        groups=chosen,
        mean=mean * unit,
        error=error * unit,
        measure=measure,
        unshuffled=unshuffled,
        scored=int(scored),
        sampled=len(rows) < len(distinct),
    )


def shuffled_rows(forest: Forest, repeat: int) -> Ints:
    """For each row, the row whose values it borrows in one shuffle."""
    return np.random.default_rng([forest.settings.seed, repeat]).permutation(forest.dataset.n_rows)


def _checked(groups: Sequence[Sequence[int]] | None, n_features: int) -> Groups:
    if groups is None:
        return tuple((column,) for column in range(n_features))
    chosen = tuple(tuple(map(int, group)) for group in groups)
    if not chosen or not all(g and min(g) >= 0 and max(g) < n_features for g in chosen):
        raise ValueError(f"Each group must list one or more columns from 0 to {n_features - 1}.")
    return chosen


def _block_size(forest: Forest, n_rows: int) -> int:
    """Not tied to the thread count, so that sums are always taken in the same order."""
    dataset = forest.dataset
    cells = min(dataset.n_features, WORD) * dataset.n_classes + 4 * dataset.n_features
    # Each block walks over every node once, so a long table gets longer blocks.
    size = max(min(_BLOCK_ROWS, -(-n_rows // 2)), n_rows // 32)
    return max(64, min(size, _BLOCK_CELLS // cells))


def _tallies(
    forest: Forest,
    sizes: Ints,
    voting: np.ndarray,
    versions: Floats,
    groups: Groups,
    enough: Floats,
) -> Floats:
    """OOB votes as they are, then with each group shuffled: 1 + groups x rows x classes."""
    dataset, (own, _, borrowed) = forest.dataset, versions
    bits = np.zeros(dataset.n_features, dtype=np.int64)
    for place, group in enumerate(groups):
        bits[list(group)] |= np.int64(1) << place
    asked = np.flatnonzero(bits)
    changed = own.view(np.int64)[:, asked] != borrowed.view(np.int64)[:, asked]
    differs = np.bitwise_or.reduce(changed * bits[asked], axis=1)
    totals = np.zeros((1 + len(groups), len(own), max(dataset.n_classes, 1)))
    shuffle_votes(
        forest.addresses,
        sizes,
        voting,
        versions,
        dataset.has_categories,
        dataset.n_classes,
        np.concatenate(groups, dtype=np.int64),
        np.cumsum([0, *map(len, groups)], dtype=np.int64),
        bits,
        differs,
        enough,
        totals,
        scratch(6, sizes, len(own)),
    )
    totals[1:] += totals[0]
    return totals


def _losses(
    totals: Floats, voters: Ints, truth: Floats, is_classification: bool, measure: Measure
) -> Floats:
    if is_classification and measure == "error":
        return np.asarray(totals.argmax(axis=2) != truth, dtype=np.float64)
    shares = totals / np.maximum(voters, 1)[:, None]
    if not is_classification:
        return np.asarray(np.square(shares[:, :, 0] - truth))
    shares[:, np.arange(len(truth)), truth.astype(np.int64)] -= 1
    # Halved, so that it runs from 0 to 1 and is the usual Brier score for two classes.
    return np.asarray(np.einsum("grk,grk->gr", shares, shares) / 2)
