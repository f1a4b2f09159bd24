"""Prediction intervals for a regression forest, calibrated on its out-of-bag errors.

Each training row's out-of-bag error is divided by how much its voters disagreed. The 10th and 90th
percentiles of those ratios, times the disagreement on a new row, give that row's interval. This is
normalised conformal prediction, with the out-of-bag rows as the calibration set. Low and high
predictions are calibrated in separate bands, so that coverage holds at both ends.
"""

import math
from dataclasses import dataclass

import numpy as np

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.evaluation.spread import answer_spread
from forest_core.features.feature import Floats
from forest_core.progress import Progress, part_of

COVERAGE = 80  # percent
FEWEST_ROWS = 9  # with fewer, not even the largest error marks the 90th percentile

_TAIL = (100 - COVERAGE) // 2
_FEWEST_VOTERS = 8  # on average; the disagreement of fewer trees is mostly luck
_BAND_ROWS = 300
_MOST_BANDS = 10
_FLOOR = 0.1  # of the mean disagreement, so that unanimous trees do not promise certainty


@dataclass(frozen=True, eq=False)
class Intervals:
    edges: Floats  # between the bands of predictions
    below: Floats  # the two percentiles, for each band
    above: Floats
    floor: float | None  # None if every interval has the same width
    least: float  # 0 if no target was negative
    oob_spread: Floats  # per training row

    def around(self, prediction: Floats, spread: Floats) -> tuple[Floats, Floats]:
        """Low and high ends, given the mean and standard deviation of the trees' answers."""
        scale, band = _scale(spread, self.floor), np.searchsorted(self.edges, prediction)
        low = np.maximum(prediction + self.below[band] * scale, self.least)
        return low, prediction + self.above[band] * scale


def calibrate(
    forest: Forest, evaluation: Evaluation, progress: Progress = None
) -> Intervals | None:
    """None if too few rows were scored, or if the target is classes."""
    oob, y, forests = evaluation.tally, forest.dataset.y, evaluation.forests(forest)
    if oob is None or oob.is_classification or evaluation.n_scored < FEWEST_ROWS:
        return None
    scored, spread = oob.voters > 0, np.zeros(len(y))
    for place, one in enumerate(forests):
        spread += answer_spread(one, one.oob, True, part_of(progress, place, len(forests)))
    # Few voters agree more than the whole forest would, unless counted as a sample of it.
    spread = spread * np.sqrt(oob.voters / np.maximum(oob.voters - 1, 1))
    typical = float(spread[scored].mean())
    informative = typical > 0 and oob.voters[scored].mean() >= _FEWEST_VOTERS
    floor = _FLOOR * typical if informative else None
    ratios = ((y - oob.prediction) / _scale(spread, floor))[scored]
    edges = _edges(oob.prediction[scored])
    band = np.searchsorted(edges, oob.prediction[scored])
    below, above = np.array([_tails(ratios[band == b]) for b in range(len(edges) + 1)]).T
    return Intervals(edges, below, above, floor, 0.0 if y.min() >= 0 else -math.inf, spread)


def _edges(predictions: Floats) -> Floats:
    """Cuts into bands of about equal size. Equal predictions share a band, and none is small."""
    ordered, edges = np.sort(predictions), []
    size, start = max(_BAND_ROWS, len(ordered) // _MOST_BANDS), 0
    while start + size < len(ordered):
        edge = ordered[start + size - 1]
        start = int(np.searchsorted(ordered, edge, side="right"))
        if len(ordered) - start >= _BAND_ROWS:
            edges.append(edge)
    return np.array(edges, dtype=np.float64)


def _tails(ratios: Floats) -> tuple[float, float]:
    """Widened, if need be, so that an interval holds its own prediction."""
    ordered, rank = np.sort(ratios), (len(ratios) + 1) * _TAIL // 100
    return min(ordered[rank - 1], 0.0), max(ordered[-rank], 0.0)


def _scale(spread: Floats, floor: float | None) -> Floats:
    return np.ones_like(spread) if floor is None else spread + floor
