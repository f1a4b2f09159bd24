"""How sure a figure is, and whether two figures really differ."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from forest_core.engine.tree import Ints
from forest_core.features.feature import Floats

Z95 = NormalDist().inv_cdf(0.975)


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


def mean_size(sizes: Floats, clusters: Ints, widening: float) -> Estimate:
    """The mean of a positive, skewed figure."""
    mean = float(sizes.mean())
    if mean == 0:
        return Estimate(0.0, 0.0, 0.0)
    spread, n_clusters = _spread((sizes / mean - 1) / len(sizes), clusters)
    factor = math.exp(_student(n_clusters) * spread * widening) if n_clusters > 1 else math.inf
    return Estimate(mean, mean / factor, mean * factor)


def share_wrong(losses: Floats, clusters: Ints, widening: float) -> Estimate:
    weights = np.full(len(losses), 1 / len(losses))
    return weighted_share(losses, weights, float(losses.mean()), clusters, widening)


def weighted_share(
    losses: Floats, weights: Floats, centre: Floats | float, clusters: Ints, widening: float
) -> Estimate:
    """Wilson's interval for as many independent rows as would give the spread that is seen."""
    share = round(float(np.sum(weights * losses)), 14)
    spread, n_clusters = _spread(weights * (losses - centre), clusters)
    n_effective = 1 / float(np.square(weights).sum())
    if spread > 0 and 0 < share < 1:
        n_effective = min(
            n_effective, share * (1 - share) / (spread * _student(n_clusters) / Z95) ** 2
        )
    else:
        n_effective = min(n_effective, n_clusters)
    return wilson(share, n_effective / widening**2)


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
