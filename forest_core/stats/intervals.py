"""How sure a figure is, and whether two figures really differ."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from forest_core.stats.arrays import Floats, Ints

Z95 = NormalDist().inv_cdf(0.975)
_FEWEST_DIFFERENCES = 6  # five coins all fall one way more than once in twenty
_FEWEST_CLUSTERS, _FEWEST_TO_AGREE = 3, 6
_MUTUAL_FEW, _SKEW, _FEWEST_TO_SPAN = 0.5, 2.0, 6  # set by simulation


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def root(self) -> "Estimate":
        return Estimate(*map(math.sqrt, self))

    def complement(self) -> "Estimate":
        return Estimate(1 - self.value, 1 - self.high, 1 - self.low)


def mean_size(sizes: Floats, clusters: Ints, widening: float, most: float = math.inf) -> Estimate:
    """The mean of a positive, skewed figure, which cannot pass `most`.

    Where a few clusters carry it, larger ones have probably yet to be seen: the top is raised.
    A handful of clusters do not show what is possible, so then it may have no top at all.
    """
    mean = float(sizes.mean())
    if mean == 0:
        return Estimate(0.0, 0.0, 0.0)
    influence = (sizes / mean - 1) / len(sizes)
    spread, n_clusters = _spread(influence, clusters)
    if n_clusters < _FEWEST_CLUSTERS:
        return Estimate(mean, 0.0, math.inf)
    sums = np.bincount(clusters, influence)
    skew = max(float((sums**3).sum()), 0) / (float(sums @ sums) ** 1.5 or 1)
    reach = critical_value(n_clusters) * spread * widening
    high = mean * math.exp(reach * (1 + _SKEW * skew))
    if high > most:
        high = max(most, mean) if n_clusters >= _FEWEST_TO_SPAN else math.inf
    return Estimate(mean, mean / math.exp(reach), high)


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
            n_effective, share * (1 - share) / (spread * critical_value(n_clusters) / Z95) ** 2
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


def wilson(share: float, n: float) -> Estimate:
    """Wilson's interval, which stays sensible at 0, at 1 and on a handful of rows."""
    share = min(max(share, 0.0), 1.0)
    pull = Z95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)))


def critical_value(n_clusters: float, comparisons: int = 1) -> float:
    """Student's two-sided 5% point, from its series in 1/df: scipy is slow to import."""
    df, p = max(n_clusters - 1, 1), 1 - 0.025 / max(comparisons, 1)
    if df == 1:
        return math.tan(math.pi * (p - 0.5))
    if df == 2:
        return (2 * p - 1) / math.sqrt(2 * p * (1 - p))
    z = NormalDist().inv_cdf(p)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / df**power for power, term in enumerate(terms, 1))
