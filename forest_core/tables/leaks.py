"""Columns that give the answer away: alone, by their blanks, or as a sum."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forest_core.tables.repeats import as_floats

Floats = NDArray[np.float64]

_FEWEST_ROWS = 30  # below this a perfect column is as likely luck as a leak
_SAMPLE_CELLS = 2_000_000
_ALONE_ERROR = 0.02  # of the error that guessing makes
_BLANKS_EXPLAIN = 0.7
_MOST_TERMS = 12


@dataclass(frozen=True)
class Leak:
    how: Literal["alone", "blanks", "sum"]
    columns: tuple[str, ...]
    weights: tuple[float, ...] = ()  # for a sum


def find_leaks(features: pd.DataFrame, target: pd.Series, is_classification: bool) -> list[Leak]:
    y = as_floats(target)
    known = np.flatnonzero(~np.isnan(y))
    if len(known) < _FEWEST_ROWS or features.shape[1] == 0 or np.ptp(y[known]) == 0:
        return []
    y = y[known]
    if is_classification:
        y = pd.factorize(y)[0].astype(np.float64)
    size = int(np.clip(_SAMPLE_CELLS // features.shape[1], 1_000, 20_000))
    chosen = _sample(y, size, is_classification)
    sample = features.iloc[known[chosen]]

    alone = [
        str(name)
        for name, column in sample.items()
        if _predicts_alone(column, y[chosen], is_classification)
    ]
    leaks = [Leak("alone", (name,)) for name in alone]
    by_blanks = tuple(
        str(name)
        for name, column in features.items()
        if column.hasnans
        and name not in alone
        and _explained_by(column.isna().to_numpy()[known], y, is_classification) > _BLANKS_EXPLAIN
    )
    if by_blanks:
        leaks.append(Leak("blanks", by_blanks))
    if target.dtype.kind in "if":
        numbers = sample.drop(columns=alone).select_dtypes("number")
        leaks += _find_sum(numbers, as_floats(target.iloc[known[chosen]]))
    return leaks


def _sample(y: Floats, size: int, is_classification: bool) -> NDArray[np.intp]:
    """Rows in random order, with enough of each rare class."""
    order = np.random.default_rng(0).permutation(len(y))
    if not is_classification or len(y) <= size:
        return order[:size]
    sizes = np.bincount(y.astype(np.intp))
    chance = np.maximum(size / len(y), 100 / sizes)[y[order].astype(np.intp)]
    return order[np.random.default_rng(1).random(len(y)) < chance]


def _predicts_alone(column: pd.Series, y: Floats, is_classification: bool) -> bool:
    """Whether each row's neighbour in this column nearly always has the same answer."""
    x = as_floats(column)
    order = np.argsort(x, kind="stable")[: np.count_nonzero(~np.isnan(x))]
    x, answers = x[order], y[order]
    if len(x) < max(_FEWEST_ROWS, len(y) / 2) or np.ptp(answers) == 0:
        return False
    same = x[1:] == x[:-1]
    # Neighbours with different categories are not neighbours at all.
    only_equal = column.dtype.kind not in "ifM" or same.mean() > 0.9
    steps = np.diff(answers)[same] if only_equal else np.diff(answers)
    if len(steps) < len(x) / 2:
        return False
    if not is_classification:
        return bool(np.mean(steps**2) <= _ALONE_ERROR * 2 * answers.var())
    shares = np.unique(answers, return_counts=True)[1] / len(answers)
    guessing = (1 - np.sum(shares**2)) * len(steps)
    boundaries = 0 if only_equal else len(shares) - 1
    mistakes = np.count_nonzero(steps) - boundaries
    return bool(guessing >= 10 and mistakes <= 2 * _ALONE_ERROR * guessing)


def _explained_by(blank: NDArray[np.bool_], y: Floats, is_classification: bool) -> float:
    """The squared correlation of being blank with the answer, or with its best-matched class."""
    share = blank.mean()
    if min(blank.sum(), (~blank).sum()) < 5:
        return 0.0
    if not is_classification:
        return float(np.corrcoef(blank, y)[0, 1] ** 2)
    classes = y.astype(np.intp)
    sizes, both = np.bincount(classes) / len(y), np.bincount(classes, blank) / len(y)
    return float(np.max((both - share * sizes) ** 2 / (share * (1 - share) * sizes * (1 - sizes))))


def _find_sum(numbers: pd.DataFrame, y: Floats) -> list[Leak]:
    """The few columns of which the answer is a weighted sum, to within rounding."""
    numbers = numbers.loc[:, numbers.isna().mean() < 0.2]
    X = numbers.to_numpy(np.float64)
    complete = ~np.isnan(X).any(axis=1)
    if complete.sum() < _FEWEST_ROWS or X.shape[1] < 2:
        return []
    X, y = X[complete][:5_000], y[complete][:5_000]
    X, y = X - X.mean(axis=0), y - y.mean()
    spread = X.std(axis=0)
    if y.std() == 0 or not np.isfinite(spread).all():
        return []
    X /= np.where(spread > 0, spread, 1)
    # With more columns than the rows can pin down, any answer is a sum of them.
    tried = np.sort(np.argsort(-np.abs(X.T @ y))[: min(100, len(y) // 3)])
    weights = np.linalg.lstsq(X[:, tried], y)[0]
    left_over = np.std(y - X[:, tried] @ weights)
    terms = np.abs(weights) > max(3 * left_over, 1e-6 * y.std())
    if left_over > 0.003 * y.std() or not 2 <= terms.sum() <= _MOST_TERMS:
        return []
    names = tuple(map(str, numbers.columns[tried[terms]]))
    return [Leak("sum", names, tuple((weights[terms] / spread[tried[terms]]).tolist()))]
