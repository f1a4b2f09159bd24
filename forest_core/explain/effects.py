"""How the forest's answer moves with one column or two: partial dependence and its rows' curves."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forest_core.engine import Forest
from forest_core.engine.kernels.rerouting import WORD, stump_room, trial_votes
from forest_core.engine.tree import Ints
from forest_core.evaluation.unseen import scratch, some_rows, tree_sizes, voters_of
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Feature, Floats
from forest_core.progress import Progress, with_progress
from forest_core.threads import spans

MOST_ROWS = 2000
_POINTS = {1: 24, 2: 12}  # along each axis, by the number of columns
_TREES_A_JOB = 10


@dataclass(frozen=True, eq=False)
class Grid:
    """The values that a column is set to. NaN, a blank, comes last."""

    feature: Feature
    values: Floats
    rows_near: Ints  # training rows with each value, or for numbers nearest to it
    levels_left_out: int = 0


@dataclass(frozen=True, eq=False)
class Effect:
    grids: tuple[Grid, ...]
    of_class: int | None  # whose share of the votes this is; None for a predicted value
    rows: Ints
    curves: Floats  # rows x first grid (x second grid)
    out_of_bag: bool  # False only if every tree saw every row

    @property
    def average(self) -> Floats:
        """The partial dependence."""
        return np.asarray(self.curves.mean(axis=0))

    @property
    def interaction(self) -> float:
        """For a pair, the share of the variation that the two columns' own effects do not add up
        to, with every cell of the grid counting equally."""
        table = self.average - self.average.mean()
        table /= np.abs(table).max() or 1
        rest = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True)
        return float(np.square(rest).sum() / (np.square(table).sum() or 1))


def grid_of(dataset: Dataset, column: int, points: int) -> Grid:
    """At most `points` values that occur in the column, and a blank if it has any."""
    feature, cells = dataset.features[column], dataset.X[:, column]
    known = cells[~np.isnan(cells)]
    values, counts = np.unique(known, return_counts=True)
    left_out = 0
    if feature.kind == "category":
        commonest = np.sort(np.argsort(-counts, kind="stable")[:points])
        left_out = len(values) - len(commonest)
        values, counts = values[commonest], counts[commonest]
    else:
        values, counts = values[np.isfinite(values)], counts[np.isfinite(values)]
        if len(values) > points:
            values, counts = _thinned(values, counts, points)
    if blanks := len(cells) - len(known):
        values, counts = np.append(values, np.nan), np.append(counts, blanks)
    return Grid(feature, values, counts, left_out)


def _thinned(values: Floats, counts: Ints, points: int) -> tuple[Floats, Ints]:
    """Quantiles that stop short of the extremes, which would squash the rest of the picture."""
    # Capped, or a column that is nearly all zeros would be tried at zero alone.
    weights = np.minimum(counts, counts.sum() / points)
    weights = np.minimum(weights, weights.sum() / points)
    marks = np.linspace(0.005, 0.995, points) * weights.sum()
    chosen = values[np.unique(np.searchsorted(weights.cumsum(), marks))]
    nearest = np.searchsorted(chosen[:-1] / 2 + chosen[1:] / 2, values)
    return chosen, np.bincount(nearest, counts, len(chosen)).astype(np.int64)


def partial_dependence(
    forest: Forest,
    columns: Sequence[int],
    of_class: int | None = None,
    *,
    rows: Sequence[int] | None = None,
    n_jobs: int | None = -1,
    progress: Progress = None,
) -> Effect:
    """Set one column or two to each value of a grid, and ask the trees that did not see the row.

    A classifier's answer is the share of the votes for `of_class`, by default the last class.
    `rows` are training rows, by default a sample of MOST_ROWS.
    """
    dataset, columns = forest.dataset, list(columns)
    if len(columns) not in _POINTS or len(set(columns)) < len(columns):
        raise ValueError("Give one column, or two different ones.")
    of_class = class_to_show(dataset, of_class)
    grids = tuple(grid_of(dataset, column, _POINTS[len(columns)]) for column in columns)
    shape = [len(grid.values) for grid in grids]
    trials = np.zeros((math.prod(shape), dataset.n_features))
    cells = list(itertools.product(*(grid.values for grid in grids)))
    trials[:, columns] = np.reshape(cells, (len(trials), len(columns)))
    asked = np.isin(np.arange(dataset.n_features), columns)

    wanted = some_rows(dataset.n_rows, MOST_ROWS) if rows is None else np.asarray(rows)
    judged, voting, out_of_bag = voters_of(forest, wanted, n_jobs)
    sizes = tree_sizes(forest)

    def tally(trees: range) -> Floats:
        some, parts = slice(trees.start, trees.stop), [np.empty((len(judged), 0))]
        X, room = dataset.X[judged], scratch(5, sizes[some], len(judged))
        for first in range(0, len(trials), WORD):
            batch = trials[first : first + WORD]
            parts.append(np.zeros((len(judged), len(batch))))
            trial_votes(
                forest.addresses[some],
                sizes[some],
                voting[some],
                X,
                dataset.has_categories,
                np.array(columns, dtype=np.int64),
                asked,
                batch,
                -1 if of_class is None else of_class,
                parts[-1],
                stump_room(),
                room,
            )
        return np.hstack(parts)

    totals = sum(with_progress(tally, spans(0, forest.n_trees, _TREES_A_JOB), n_jobs, progress))
    curves = totals / voting.sum(axis=0)[:, None]
    return Effect(grids, of_class, judged, curves.reshape(len(judged), *shape), out_of_bag)


def class_to_show(dataset: Dataset, of_class: int | None) -> int | None:
    if not dataset.is_classification:
        return None
    if of_class is not None and not 0 <= of_class < dataset.n_classes:
        raise ValueError(f"of_class must be from 0 to {dataset.n_classes - 1}, not {of_class}.")
    return dataset.n_classes - 1 if of_class is None else int(of_class)
