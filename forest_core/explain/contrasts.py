"""What the table shows of a column, beside what the forest expects with other things held equal."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.explain.conditions import Condition
from forest_core.explain.effects import Effect, main_effect
from forest_core.explain.importance import Importance
from forest_core.explain.observed import Observed, observe, outcome_spread
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.once import once
from forest_core.progress import Progress, part_of

Agreement = Literal["similar", "smaller", "larger", "reversed", "slight", "unknown"]

_MOST_DRIVERS = 4  # a summary names only as many as a reader will remember
_SLIGHT = 0.1  # standard deviations of the outcome
# The held-equal gap over the observed one. Within a quarter or a third, a reader calls them alike.
_REVERSED, _SMALLER, _LARGER = -0.1, 0.75, 1.35


@dataclass(frozen=True, eq=False)
class Contrast:
    column: int
    observed: Observed
    held: Floats  # for each band; NaN if none of its values was tried
    spread: float  # the standard deviation of the outcome

    @property
    def gaps(self) -> tuple[float, float]:
        """Between the highest observed band and the lowest: as observed, and held equal."""
        high, low = self.observed.extremes
        means = self.observed.means
        return float(means[high] - means[low]), float(self.held[high] - self.held[low])

    @property
    def agreement(self) -> Agreement:
        observed, held = self.gaps
        if np.fmax(observed, abs(held)) < _SLIGHT * self.spread:
            return "slight"
        if np.isnan(held) or observed == 0:
            return "unknown"
        if held < _SMALLER * observed:
            return "reversed" if held < _REVERSED * observed else "smaller"
        return "larger" if held > _LARGER * observed else "similar"


def top_contrasts(
    forest: Forest,
    evaluation: Evaluation,
    ranking: Importance,
    positive: int,
    progress: Progress = None,
) -> list[Contrast]:
    """For the first few columns that clearly matter."""
    columns = ranking.leaders[:_MOST_DRIVERS].tolist()

    def of(place: int, column: int) -> Contrast:
        step = part_of(progress, place, len(columns))
        measure = partial(contrast, forest, evaluation, column, positive, step)
        return once(evaluation, ("contrast", forest.n_trees, column, positive), measure)

    return [of(place, column) for place, column in enumerate(columns)]


def contrast(
    forest: Forest, evaluation: Evaluation, column: int, positive: int, progress: Progress = None
) -> Contrast:
    dataset = forest.dataset
    effect = main_effect(forest, evaluation, column, positive, progress)
    observed = observe(dataset, effect.sweeps[0].places[0], positive)
    held = [_held_equal(dataset, effect, band) for band in observed.bands]
    return Contrast(column, observed, np.array(held), outcome_spread(dataset, positive))


def _held_equal(dataset: Dataset, effect: Effect, band: Condition) -> float:
    """The effect, averaged over the values that the band's own rows have."""
    (sweep,), average = effect.sweeps, effect.average
    tried = sweep.settings[:, sweep.places.index(band.place)]
    known, inside = np.isfinite(tried), band.holds(tried)
    if band.feature.kind in ("number", "date") and not band.blank and known.any():
        cells = dataset.X[:, band.place]
        return float(np.interp(cells[band.holds(cells)], tried[known], average[known]).mean())
    weights = sweep.rows_near[inside]
    return float(np.average(average[inside], weights=weights)) if weights.any() else np.nan
