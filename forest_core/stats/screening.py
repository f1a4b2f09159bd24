"""Which of many yes-or-no flags go with an outcome.

Saved work is encoded again when it is opened, so a change to what these decide breaks old files.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forest_core.stats.arrays import Floats, Ints
from forest_core.stats.clustered import covariance_variances


def flag_strengths(outcome: Floats, groupings: Sequence[Ints], holders: Sequence[Ints]) -> Floats:
    """Each flag's covariance with the centred outcome, in the largest of its standard errors: that
    of shuffled rows, and that seen between the clusters of each grouping.

    `holders` lists for each flag the rows that have it.
    """
    sizes = np.array([len(rows) for rows in holders])
    rows, flags = np.concatenate(holders), np.repeat(np.arange(len(holders)), sizes)
    shares = sizes / len(outcome)
    variance = sizes * (1 - shares) * outcome.var()
    for grouping in groupings:
        seen = covariance_variances(outcome, pd.factorize(grouping)[0], rows, flags, shares)
        variance = np.maximum(variance, seen)
    covariance = np.abs(np.bincount(flags, outcome[rows], len(holders)))
    return np.asarray(covariance / np.sqrt(np.where(variance > 0, variance, np.inf)))


def count_discoveries(chances: Floats, n_tests: int, false_share: float) -> int:
    """How many of these rising p-values pass Benjamini and Hochberg's rule, whose bar drops only as
    real finds accumulate. On average at most `false_share` of them are false."""
    passed = np.flatnonzero(chances * n_tests <= false_share * np.arange(1, len(chances) + 1))
    return int(passed.max(initial=-1)) + 1
