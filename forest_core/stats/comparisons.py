"""Whether two figures really differ."""

import math
from typing import NamedTuple

import numpy as np

from forest_core.stats.arrays import Floats, Ints
from forest_core.stats.intervals import critical_value

_FEWEST_DIFFERENCES = 6  # five coins all fall one way more than once in twenty
_FEWEST_CLUSTERS, _FEWEST_TO_AGREE = 3, 6
_MUTUAL_FEW = 0.5


class Gap(NamedTuple):
    """One error minus another on the same rows, and how far chance could move the difference."""

    value: float
    margin: float
    conclusive: bool = True  # False if there is too little evidence to rule out even a large gap

    @property
    def clearly_lower(self) -> bool:
        return self.value < -self.margin

    @property
    def clearly_higher(self) -> bool:
        return self.value > self.margin


def paired_gap(
    losses: Floats, others: Floats, clusters: Ints, widening: float = 1.0, comparisons: int = 1
) -> Gap:
    """Whether two sets of losses on the same rows add up to different errors."""
    differences = losses - others
    n_differ = np.count_nonzero(differences)
    if n_differ < _FEWEST_DIFFERENCES:
        return Gap(float(differences.sum()), math.inf if n_differ else 0.0, n_differ == 0)
    ours, theirs = (np.asarray(np.bincount(clusters, side), float) for side in (losses, others))
    margin = gap_between(ours, theirs, comparisons).margin
    n_clusters = int(np.count_nonzero(ours + theirs))
    if not (losses * others)[differences != 0].any():
        # Right against wrong. A few clusters can agree by luck: the rows' own test is the least.
        margin = max(
            margin, critical_value(math.inf, comparisons) * float(np.linalg.norm(differences))
        )
    if widening > 1:  # the fewer the clusters, the more each one's luck is the others' too
        margin *= 1 + _MUTUAL_FEW / math.sqrt(n_clusters)
    return _gap(float(losses.sum()), float(others.sum()), margin * widening, n_clusters)


def gap_between(parts: Floats, others: Floats, comparisons: int = 1) -> Gap:
    """A paired test of two errors, each given as the sums of its clusters.

    Close errors give the same test whether they are subtracted or divided. Far apart, one huge row
    swamps the difference and an error near 0 the ratio, so the steadier of the two counts. The
    margin widens with the number of `comparisons`, one of which would differ by luck.
    """
    used = (parts > 0) | (others > 0)
    a, b, count = parts[used], others[used], int(used.sum())
    one, other = float(a.sum()), float(b.sum())
    if (a == b).all():
        return Gap(0.0, 0.0)
    if count < _FEWEST_CLUSTERS:
        return Gap(one - other, math.inf, False)
    whole = one + other  # squares of squared errors would overflow
    spread = whole * float(((a - b) / whole).std(ddof=1)) * math.sqrt(count)
    if (a < one).all() and (b < other).all() and not math.isclose(one, other):
        jackknife = float(np.log((one - a) / (other - b)).std()) * math.sqrt(count - 1)
        spread = min(spread, jackknife * (one - other) / math.log(one / other))
    return _gap(one, other, critical_value(count, comparisons) * spread, count)


def _gap(one: float, other: float, margin: float, n_clusters: float) -> Gap:
    narrow = n_clusters >= _FEWEST_TO_AGREE and margin < max(one, other) / 2
    return Gap(one - other, margin, bool(narrow or margin < abs(one - other)))
