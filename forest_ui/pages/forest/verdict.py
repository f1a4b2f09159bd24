"""The forest's score in plain words, and the line under them."""

from __future__ import annotations

from forest_core.engine import Forest
from forest_core.evaluation.decisions import Threshold
from forest_core.study.alternatives import Without
from forest_ui.present import text
from forest_ui.present.measures import error_text
from forest_ui.present.quality.headline import Headline, new_cases
from forest_ui.present.quality.wording import threshold_rule


def verdict(
    forest: Forest,
    headline: Headline | None,
    without: Without | None = None,
    threshold: Threshold | None = None,
) -> tuple[str, str]:
    """A sentence and a line of detail, in plain text. No figure is given before the `headline`."""
    dataset, curve = forest.dataset, forest.oob_curve
    detail = f"Predicting {text.target(dataset)} with {text.count(forest.n_trees, 'tree')}."
    if dataset.times:
        detail += " Each period is predicted from the rows before it."
    elif not curve.scored[-1]:
        return "No row is out of bag, so there is no OOB error.", f"{detail} {why_unscored(forest)}"
    elif threshold is None:
        error = show_error(forest, curve.error[-1])
        detail += f" Out-of-bag (OOB) error {error}, {rows_scored(forest)}."
    if threshold:
        detail += f" Your rule: {threshold_rule(dataset, threshold)}."
    if dataset.n_blank_targets:
        detail += f" Left out: {text.count(dataset.n_blank_targets, 'row')} with a blank answer."
    if headline is None:
        return f"Testing the forest on {new_cases(dataset)}…", detail
    return headline.sentence(without), detail


def show_error(forest: Forest, error: float) -> str:
    return error_text(forest.dataset, error) + " (RMSE)" * (not forest.dataset.is_classification)


def rows_scored(forest: Forest) -> str:
    return f"{forest.oob_curve.scored[-1]:,} of {forest.dataset.n_rows:,} rows scored"


def why_unscored(forest: Forest) -> str:
    if forest.settings.bootstrap:
        return "By chance every tree drew every row. Add trees, or make a new random draw."
    return "Every tree draws every row. Lower the sample fraction, or draw with replacement."
