"""Rows to show before the user has chosen any."""

import numpy as np

from forest_core.engine import Forest
from forest_core.features.dataset import Dataset

_CANDIDATES = 400
_ROWS_A_UNIT = 3
# Nearly all the trees that drew a row get it right, so this leaves the others split about 60:40.
_CONTESTED = 0.85


def varied_rows(dataset: Dataset, n: int) -> list[int]:
    """Up to `n` rows, taking turns among the classes, or running from low answers to high.

    Rows that are drawn together come a few at a time, so that this can be seen.
    """
    if dataset.n_rows <= n:
        return list(range(dataset.n_rows))
    y, units = dataset.y, dataset.units
    if dataset.is_classification:
        commonest = np.argsort(-np.bincount(y.astype(np.int64)), kind="stable")[:n]
        members = [np.flatnonzero(y == label)[:n].tolist() for label in commonest]
        rows = [of[turn] for turn in range(n) for of in members if turn < len(of)]
    else:
        members, places = [], np.linspace(0, dataset.n_rows - 1, n).astype(np.int64)
        rows = np.argsort(y, kind="stable")[places].tolist()
    if units is not None:
        firsts = rows[: max(len(members), n // _ROWS_A_UNIT)]
        own = (np.flatnonzero(units.of_row == units.of_row[row])[:_ROWS_A_UNIT] for row in firsts)
        rows = [*firsts, *np.concatenate(list(own)).tolist(), *rows]
    return list(dict.fromkeys(rows))[:n]


def contested_row(forest: Forest) -> int:
    """A row on which the trees disagree, though not an outlier that most of them get wrong."""
    dataset = forest.dataset
    rows = np.arange(0, dataset.n_rows, -(-dataset.n_rows // _CANDIDATES))
    answers, truth = forest.answers(dataset.X[rows]), dataset.y[rows]
    if dataset.is_classification:
        distance = np.abs((answers == truth[:, None]).mean(axis=1) - _CONTESTED)
    else:
        distance = np.abs(answers.mean(axis=1) - truth) - answers.std(axis=1) / 2
    return int(rows[distance.argmin()])
