"""How wrong a set of answers is, how sure that figure is, and whether two sets really differ."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from forest_core.engine import Tally
from forest_core.engine.tree import Ints
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats

Mask = NDArray[np.bool_]

Z95 = NormalDist().inv_cdf(0.975)
# Losses are added up in this many parts: enough for a paired test, and small for any table.
_PARTS = 4096
# Out of bag and across folds, each of two neighbours helps to judge the other, so they err as a
# pair. That can double the variance: without this, 95% intervals cover only about 85% of the time.
_MUTUAL_WIDENING = math.sqrt(2)


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def root(self) -> "Estimate":
        return Estimate(*map(math.sqrt, self))

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


class Gap(NamedTuple):
    """One error minus another on the same rows, and how far chance could move the difference."""

    value: float
    margin: float

    @property
    def clearly_lower(self) -> bool:
        return self.value < -self.margin

    @property
    def clearly_higher(self) -> bool:
        return self.value > self.margin


@dataclass(frozen=True, eq=False)
class Judged:
    """Answers for a table's rows, each from a model that had not seen the row.

    Errors are the share wrong, or the mean squared error. With `equal_classes` they are
    averaged over the classes instead of the rows.
    """

    dataset: Dataset
    answers: Floats  # class index or value; NaN for a row that was not scored
    clusters: Ints  # rows with the same number are not independent evidence
    tally: Tally | None = None  # the votes, if a forest gave the answers
    mutual: bool = False  # whether the rows were judged by models that learned from one another

    @property
    def widening(self) -> float:
        """What standard errors are multiplied by."""
        return _MUTUAL_WIDENING if self.mutual else 1.0

    @cached_property
    def rows(self) -> Ints:
        """The rows that were scored."""
        return np.flatnonzero(~np.isnan(self.answers))

    @property
    def n_scored(self) -> int:
        return len(self.rows)

    @cached_property
    def truth(self) -> Floats:
        return self.dataset.y[self.rows]

    @cached_property
    def losses(self) -> Floats:
        gaps = self.answers[self.rows] - self.truth
        return (gaps != 0).astype(np.float64) if self.dataset.is_classification else gaps**2

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.truth.astype(np.int64), minlength=self.dataset.n_classes)

    @cached_property
    def baseline_answer(self) -> float:
        """The best constant answer for these very rows, so the baseline is never a straw man."""
        if self.dataset.is_classification:
            return float(self.class_sizes.argmax())
        return float(self.truth.mean())

    @cached_property
    def baseline(self) -> "Judged":
        return self.with_answers(np.where(np.isnan(self.answers), np.nan, self.baseline_answer))

    def with_answers(self, answers: Floats) -> "Judged":
        return replace(self, answers=answers)

    def only(self, rows: Mask) -> "Judged":
        return self.with_answers(np.where(rows, self.answers, np.nan))

    def error(self, equal_classes: bool = False) -> Estimate:
        if not self.dataset.is_classification:
            return self.mean_of(self.losses)
        clusters = self.clusters[self.rows]
        if not equal_classes:
            return share_wrong(self.losses, clusters, self.widening)
        classes, weights = self.truth.astype(np.int64), self._weights(equal_classes)
        by_class = np.bincount(classes, self.losses)[classes] / self.class_sizes[classes]
        return _weighted_share(self.losses, weights, by_class, clusters, self.widening)

    def mean_of(self, sizes: Floats) -> Estimate:
        """The mean of a positive, skewed figure for each scored row."""
        mean = float(sizes.mean())
        if mean == 0:
            return Estimate(0.0, 0.0, 0.0)
        spread, n_clusters = _spread((sizes / mean - 1) / len(sizes), self.clusters[self.rows])
        factor = (
            math.exp(_student(n_clusters) * spread * self.widening) if n_clusters > 1 else math.inf
        )
        return Estimate(mean, mean / factor, mean * factor)

    def parts(self, equal_classes: bool = False) -> Floats:
        """The error in parts that add up to it. A cluster lies within one part."""
        shares = self._weights(equal_classes) * self.losses
        return np.asarray(np.bincount(self.clusters[self.rows] % _PARTS, shares, _PARTS), float)

    def against(self, other: "Judged", equal_classes: bool = False) -> Gap:
        """This error minus the other's, on the rows that both scored."""
        both = ~np.isnan(self.answers + other.answers)
        if not both.any():
            return Gap(0.0, math.inf)
        theirs = self.with_answers(other.answers).only(both)
        gap = gap_between(self.only(both).parts(equal_classes), theirs.parts(equal_classes))
        return Gap(gap.value, gap.margin * self.widening)

    def _weights(self, equal_classes: bool) -> Floats:
        if not (equal_classes and self.dataset.is_classification):
            return np.full(self.n_scored, 1 / self.n_scored)
        sizes = self.class_sizes
        return np.asarray(1 / (np.count_nonzero(sizes) * sizes[self.truth.astype(np.int64)]))


def share_wrong(losses: Floats, clusters: Ints, widening: float) -> Estimate:
    weights = np.full(len(losses), 1 / len(losses))
    return _weighted_share(losses, weights, float(losses.mean()), clusters, widening)


def _weighted_share(
    losses: Floats, weights: Floats, centre: Floats | float, clusters: Ints, widening: float
) -> Estimate:
    """Wilson's interval for as many independent rows as would give the spread that is seen."""
    share = round(float(np.sum(weights * losses)), 14)
    spread, n_clusters = _spread(weights * (losses - centre), clusters)
    worth = 1 / float(np.square(weights).sum())
    if spread > 0 and 0 < share < 1:
        worth = min(worth, share * (1 - share) / (spread * _student(n_clusters) / Z95) ** 2)
    else:
        worth = min(worth, n_clusters)
    return wilson(share, worth / widening**2)


def _spread(influence: Floats, clusters: Ints) -> tuple[float, int]:
    """The standard error of a sum of centred terms, and how many clusters they lie in."""
    count = int(np.count_nonzero(np.bincount(clusters)))
    if count < 2:
        return 0.0, count
    squares = float(np.square(np.bincount(clusters, influence)).sum())
    return math.sqrt(squares * count / (count - 1)), count


def gap_between(parts: Floats, others: Floats, comparisons: int = 1) -> Gap:
    """A paired test: McNemar's, extended to clusters and to squared errors.

    The margin widens with the number of `comparisons`, one of which would differ by luck.
    """
    differences = parts - others
    largest = float(np.abs(differences).max())
    if largest == 0:
        return Gap(0.0, 0.0)
    z = NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1))
    spread = largest * float(np.linalg.norm(differences / largest))  # squares of squares overflow
    return Gap(float(differences.sum()), z * spread)


def wilson(share: float, n: float) -> Estimate:
    """Wilson's interval, which stays sensible at 0, at 1 and on a handful of rows."""
    share = min(max(share, 0.0), 1.0)
    pull = Z95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)))


def _student(n_clusters: int) -> float:
    """Student's 97.5% point from its series in 1/df. Importing scipy would delay the page."""
    df = max(n_clusters - 1, 1)
    return 12.706 if df == 1 else Z95 + 2.372 / df + 2.822 / df**2 + 2.556 / df**3 + 2.1 / df**4
