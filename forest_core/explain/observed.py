"""What the table shows of a feature: the rate or the mean in each band, as in a pivot table."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from forest_core.engine.tree import Ints
from forest_core.explain.conditions import FEW_VALUES, Condition, round_cuts
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats

_BANDS = 6
_MOST_LEVELS = 8
_ROWS_A_BAND = 15
_QUOTABLE = 30  # rows, unless the table is small


@dataclass(frozen=True, eq=False)
class Observed:
    """Every row lies in one band, and every band has rows."""

    bands: tuple[Condition, ...]
    rows: Ints
    means: Floats  # the rate of the class, or the mean of the target
    of_row: Ints  # each row's band

    @property
    def extremes(self) -> tuple[int, int]:
        """The highest band and the lowest, among those with enough rows to quote."""
        enough = np.flatnonzero(self.rows >= min(_QUOTABLE, self.rows.sum() / 20))
        among = enough if len(enough) > 1 else np.arange(len(self.rows))
        return int(among[self.means[among].argmax()]), int(among[self.means[among].argmin()])

    def averaged(self, by_row: Floats) -> Floats:
        """Any figure's mean in each band, over the rows that have it."""
        known = ~np.isnan(by_row)
        sums, rows = (
            np.bincount(self.of_row, w, len(self.rows)) for w in (np.where(known, by_row, 0), known)
        )
        return np.asarray(sums / np.where(rows > 0, rows, np.nan))


def outcomes(dataset: Dataset, positive: int) -> Floats:
    """What is averaged: the target, or for classes 1 in the rows of the class looked for."""
    return (dataset.y == positive).astype(np.float64) if dataset.is_classification else dataset.y


def observe(dataset: Dataset, place: int, positive: int = 0) -> Observed:
    """The feature at `place`. Categories come highest first, and the rest in their own order."""
    feature, cells, y = dataset.features[place], dataset.X[:, place], outcomes(dataset, positive)
    make = _level_bands if feature.kind == "category" else _range_bands
    bands: list[Condition] = []
    of_row = np.zeros(dataset.n_rows, dtype=np.int64)
    for band in [*make(dataset, place, y), Condition.is_blank(feature, place)]:
        if (inside := band.holds(cells)).any():
            of_row[inside] = len(bands)
            bands.append(band)
    rows = np.bincount(of_row)
    return Observed(tuple(bands), rows, np.bincount(of_row, y) / rows, of_row)


def _level_bands(dataset: Dataset, place: int, y: Floats) -> list[Condition]:
    """Of many levels, those that stand out most, and the others together."""
    feature, cells = dataset.features[place], dataset.X[:, place]
    known = ~np.isnan(cells)
    codes = cells[known].astype(np.int64)
    rows, excess = np.bincount(codes), np.bincount(codes, y[known] - y.mean())
    levels = np.flatnonzero(rows)
    crowded = len(levels) > _MOST_LEVELS + 1
    if crowded:
        weight = np.abs(excess[levels]) / np.sqrt(rows[levels] + _ROWS_A_BAND)
        levels = levels[np.argsort(-weight, kind="stable")[:_MOST_LEVELS]]
    named = levels[np.argsort(-excess[levels] / rows[levels], kind="stable")].tolist()
    bands = [Condition(feature, place, levels=frozenset([level])) for level in named]
    return bands + [Condition(feature, place, levels=frozenset(named), negated=True)] * crowded


def _range_bands(dataset: Dataset, place: int, y: Floats) -> list[Condition]:
    feature, cells = dataset.features[place], dataset.X[:, place]
    room = max(2, dataset.n_rows // _ROWS_A_BAND)
    if feature.kind == "scale" or len(feature.values) <= min(FEW_VALUES, max(room, 5)):
        cuts = feature.values[:-1]
    else:
        count = min(_BANDS, room)
        cuts = round_cuts(feature, cells, np.arange(1, count) / count)
        if len(cuts) == 1 and count > 2:  # nearly all one value, such as zero: divide the rest
            rest = round_cuts(feature, cells[cells > cuts[0]], np.arange(1, 4) / 4)
            cuts = np.union1d(cuts, rest)
    edges = [-math.inf, *cuts.tolist(), math.inf]
    return [Condition(feature, place, above, at_most) for above, at_most in pairwise(edges)]
