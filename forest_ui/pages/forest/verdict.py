"""The forest's out-of-bag score in plain words."""

from __future__ import annotations

import numpy as np

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_ui.present import text
from forest_ui.present.measures import error_text

_NEARLY_ALL = 0.99
_COUNTABLE = 100  # up to this many rows, "5 of 7" says more than a percentage


def verdict(forest: Forest) -> tuple[str, str]:
    """A sentence and a line of detail, in plain text."""
    dataset = forest.dataset
    error, scored = float(forest.oob_curve.error[-1]), int(forest.oob_curve.scored[-1])
    detail = f"Predicting {text.target(dataset)} with {text.count(forest.n_trees, 'tree')}."
    if not scored:
        return "No row is out of bag, so there is no OOB error.", f"{detail} {why_unscored(forest)}"
    detail += f" Out-of-bag (OOB) error {show_error(forest, error)}, {rows_scored(forest)}."
    if dataset.n_blank_targets:
        detail += f" Left out: {text.count(dataset.n_blank_targets, 'row')} with a blank answer."
    unseen, usual, baseline = "it had not seen", dataset.baseline_answer, dataset.baseline_error
    countable = dataset.is_classification and dataset.n_rows <= _COUNTABLE
    if scored < _NEARLY_ALL * dataset.n_rows and not countable:  # compare on the same rows
        same_rows = Evaluation(dataset, forest.oob.prediction, np.arange(dataset.n_rows))
        usual, baseline = same_rows.baseline_answer, float(same_rows.baseline.losses.mean())
    if not dataset.is_classification:
        off, guessed = error_text(dataset, error), error_text(dataset, baseline)
        return (
            f"Typically off by {off} on rows {unseen}; "
            f"always answering the average would be off by {guessed}.",
            detail,
        )
    right, guess = 1 - error, 1 - baseline
    if countable:
        got = f"{round(right * scored)} of {text.count(scored, 'row')}"
        would_get = f"{round(guess * dataset.n_rows)} of {dataset.n_rows}"
    else:
        got, would_get = f"{text.percent(right, 1)} of rows", text.percent(guess, 1)
    commonest = text.answer(dataset, usual)
    return (
        f"Right on {got} {unseen}; always answering {commonest} would get {would_get}.",
        detail,
    )


def show_error(forest: Forest, error: float) -> str:
    return error_text(forest.dataset, error) + " (RMSE)" * (not forest.dataset.is_classification)


def rows_scored(forest: Forest) -> str:
    return f"{forest.oob_curve.scored[-1]:,} of {forest.dataset.n_rows:,} rows scored"


def why_unscored(forest: Forest) -> str:
    if forest.settings.bootstrap:
        return "By chance every tree drew every row. Add trees, or make a new random draw."
    return "Every tree draws every row. Lower the sample fraction, or draw with replacement."
