"""The forest's out-of-bag score in plain words."""

from __future__ import annotations

from forest_core.engine import Forest
from forest_ui import text
from forest_ui.measures import error_text

_COUNTABLE = 100  # up to this many rows, "5 of 7" says more than a percentage


def verdict(forest: Forest) -> tuple[str, str]:
    """A sentence and a line of detail, in plain text."""
    dataset = forest.dataset
    error, scored = float(forest.oob_curve.error[-1]), int(forest.oob_curve.scored[-1])
    detail = f"Predicting {dataset.target.name} with {text.count(forest.n_trees, 'tree')}."
    if not scored:
        return "No row is out of bag, so there is no OOB error.", f"{detail} {why_unscored(forest)}"
    detail += f" OOB error {show_error(forest, error)}, {rows_scored(forest)}."
    if dataset.n_blank_targets:
        detail += f" Left out: {text.count(dataset.n_blank_targets, 'row')} with a blank answer."
    if not dataset.is_classification:
        off, guessed = error_text(dataset, error), error_text(dataset, dataset.baseline_error)
        return (
            f"Typically off by {off} on rows it had not seen; "
            f"always answering the average would be off by {guessed}.",
            detail,
        )
    right, guess = 1 - error, 1 - dataset.baseline_error
    if (n := dataset.n_rows) <= _COUNTABLE:
        got = f"{round(right * scored)} of {text.count(scored, 'row')}"
        would_get = f"{round(guess * n)} of {n}"
    else:
        got, would_get = f"{text.percent(right, 1)} of rows", text.percent(guess, 1)
    commonest = text.shorten(dataset.target.show(dataset.baseline_answer))
    return (
        f"Right on {got} it had not seen; always answering {commonest} would get {would_get}.",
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
