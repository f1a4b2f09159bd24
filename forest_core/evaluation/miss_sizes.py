"""A regression's misses as a reader pictures them: half are within this, and most within that."""

from typing import NamedTuple

import numpy as np

from forest_core.evaluation.scores import Evaluation

_MOST = 0.9
# A target that varies by less than this share of itself has tiny relative misses, however poor
# the forest is.
_NARROW = 0.1


class MissSizes(NamedTuple):
    half: float
    most: float  # nine in ten
    half_by_guessing: float
    relative: bool  # the sizes are shares of the true values, and not in the target's units
    agrees_with_rmse: bool  # on whether the forest does better than guessing


def miss_sizes(evaluation: Evaluation, *, in_percent: bool = False) -> MissSizes:
    """A target that is `in_percent` is never judged in percent of itself."""
    truth, score = evaluation.truth, evaluation.score
    own = np.abs(evaluation.answers[evaluation.rows] - truth)
    guessed = np.abs(evaluation.baseline.answers[evaluation.rows] - truth)
    is_amount = truth.min() > 0 and truth.std() > _NARROW * truth.mean() and not in_percent
    # Beside values near zero, percentages would run into the hundreds.
    relative = bool(is_amount and np.quantile(own / truth, _MOST) < 1)
    if relative:
        own, guessed = own / truth, guessed / truth
    half, most = np.quantile(own, [0.5, _MOST]).tolist()
    half_by_guessing = float(np.median(guessed))
    agrees = (half < half_by_guessing) == (score.error < score.baseline)
    return MissSizes(half, most, half_by_guessing, relative, agrees)
