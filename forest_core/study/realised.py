"""How the predictions fared on new rows that came with their answers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forest_core.evaluation.decisions import Threshold, decided
from forest_core.evaluation.scores import Score
from forest_core.evaluation.shifts import Shift, find_shifts
from forest_core.features.dataset import Target
from forest_core.features.feature import Feature, Floats
from forest_core.features.units import read_groups
from forest_core.stats.intervals import Estimate, mean_size, share_wrong
from forest_core.stats.losses import losses
from forest_core.study.predictions import Scored
from forest_core.tables.plan import Plan, target_column


@dataclass(frozen=True)
class RealisedScore:
    n_rows: int  # that have an answer
    error: Estimate  # the share wrong, or the RMSE
    coverage: float | None  # the share of the answers that lie within their range
    shifts: tuple[Shift, ...]

    def is_worse_than(self, promised: Score) -> bool:
        return self.error.clearly_above(promised.estimate)

    def is_better_than(self, promised: Score) -> bool:
        return promised.estimate.clearly_above(self.error)


def realised_score(scored: Scored, plan: Plan, threshold: Threshold | None) -> RealisedScore | None:
    """None unless some of the rows hold the target."""
    dataset, frame = scored.dataset, scored.table.frame.iloc[scored.rows]
    if plan.target not in frame or frame[plan.target].isna().all():
        return None
    truth = _encoded(target_column(replace(scored.table, frame=frame), plan), dataset.target)
    known = np.isfinite(truth)
    # Answers of which none is one of the classes are some other column with the same name.
    if not (truth[known] < (dataset.n_classes or np.inf)).any():
        return None
    missed = losses(scored.decided(threshold)[known], truth[known], dataset.is_classification)
    groups = read_groups(frame[known], plan.new_case) if plan.new_case.group in frame else None
    clusters = groups.of_row if groups else np.arange(len(missed))
    if dataset.is_classification:
        error = share_wrong(missed, clusters, 1.0)
    else:
        span = np.ptp(np.append(dataset.y, truth[known]))
        error = mean_size(missed, clusters, 1.0, most=span**2).root()
    coverage = None
    if scored.interval:
        low, high = scored.interval
        coverage = float(((low <= truth) & (truth <= high))[known].mean())
    shifts = find_shifts(dataset, dataset.encode(frame))
    return RealisedScore(len(missed), error, coverage, tuple(shifts))


def promised_for(scored: Scored, own: Score, threshold: Threshold | None) -> Score:
    """The study's score, mixed with that of the forest that answered some of the rows."""
    if not (others := scored.handed_over):
        return own
    share = len(others.places) / len(scored.rows)
    theirs = decided(others.evaluation, threshold).score
    power = 1 if scored.dataset.is_classification else 2
    figures = np.array([own[:4], theirs[:4]]) ** power
    error, low, high, baseline = (np.array([1 - share, share]) @ figures) ** (1 / power)
    return Score(error, low, high, baseline, own.on)


def _encoded(answers: pd.Series, target: Target) -> Floats:
    """A class that the forest never met counts as one more, on which it is always wrong."""
    if target.task == "classification":
        return Feature(target.name, "category", target.written).encode(answers)
    return pd.to_numeric(answers.astype(object), errors="coerce").to_numpy(np.float64)
