"""Scores in plain sentences. They hold the user's names as they are: escape them for display."""

import math

from forest_core.evaluation.decisions import Threshold, counts_of
from forest_core.evaluation.intervals import Estimate, Gap
from forest_core.evaluation.mistakes import residuals
from forest_core.evaluation.scores import Evaluation
from forest_core.features.dataset import Dataset
from forest_core.tables.words import count, quote
from forest_ui.present import text
from forest_ui.present.measures import error_text

# Up to here a count says more than a percentage.
_FEW_ROWS = 50


def percent(share: float) -> str:
    return text.percent(share, 1)


def error_noun(dataset: Dataset) -> str:
    return "error" if dataset.is_classification else "typical miss"


def show_interval(dataset: Dataset, error: Estimate) -> str:
    if math.isinf(error.high):
        return "unknown"
    return f"{error_text(dataset, error.low)} to {error_text(dataset, error.high)}"


def show_auc(auc: float) -> str:
    """Never rounded up to a perfect 1."""
    return f"{min(auc, 0.999) if auc < 1 else auc:.3f}"


def comparison(gap: Gap) -> str:
    if gap.clearly_lower:
        return "clearly better"
    return "clearly worse" if gap.clearly_higher else "within noise"


def headline(evaluation: Evaluation) -> str:
    """The page's answer: the score, the baseline, and whether the difference is real."""
    judged, equal = evaluation, evaluation.equal_classes
    return f"{score_sentence(judged, equal)} {verdict(judged, equal)}"


def score_sentence(judged: Evaluation, equal_classes: bool = False) -> str:
    dataset, n = judged.dataset, judged.n_scored
    guess = text.answer(dataset, judged.baseline_answer)
    if not dataset.is_classification:
        misses = residuals(judged)
        return (
            f"On rows it had not seen, it typically misses {quote(dataset.target.name)} by "
            f"{text.number(misses.rmse.value)}; always answering the average, {guess}, "
            f"would miss by {text.number(misses.baseline_rmse)}."
        )
    right, guessed = (1 - j.error(equal_classes).value for j in (judged, judged.baseline))
    if equal_classes:
        return (
            f"With each class counted equally, it is right on {percent(right)} of the rows it had "
            f"not seen; guessing would get {percent(guessed)}."
        )
    if n <= _FEW_ROWS:
        return (
            f"Right on {round(right * n)} of {count(n, 'row')} it had not seen; "
            f"always answering {quote(guess)} would get {round(guessed * n)}."
        )
    return (
        f"Right on {percent(right)} of the rows it had not seen; "
        f"always answering {quote(guess)} would get {percent(guessed)}."
    )


def verdict(judged: Evaluation, equal_classes: bool = False) -> str:
    if judged.against(judged.baseline, equal_classes).clearly_lower:
        return "That is clearly better than guessing."
    by_class = judged.dataset.is_classification and not equal_classes
    if by_class and judged.against(judged.baseline, equal_classes=True).clearly_lower:
        return "That is no clear gain, although it does find some rows of the rarer classes."
    if judged.n_scored <= _FEW_ROWS:
        return "With so few rows, that is no proof that it beats guessing."
    if judged.against(judged.baseline, equal_classes).clearly_higher:
        return "That is worse than guessing."
    return "That is not clearly better than guessing."


def interval_sentence(evaluation: Evaluation) -> str:
    error = evaluation.error(evaluation.equal_classes)
    if evaluation.dataset.is_classification:
        error = error.complement()
    return f"95% interval: {show_interval(evaluation.dataset, error)}."


def source(evaluation: Evaluation) -> str:
    """Which rows the figures come from, and who judged them."""
    judged, trees = evaluation, count(evaluation.n_trees, "tree")
    scored = f"{judged.n_scored:,} of {count(judged.dataset.n_rows, 'row')} scored"
    if evaluation.on == "time":
        return f"Each period was predicted by {trees} grown on the rows before it ({scored})."
    if evaluation.fold_forests:
        return (
            "Every tree drew every row, so there is no out-of-bag figure. These figures come from "
            f"cross-validation: each row was judged by {trees} grown without it ({scored})."
        )
    units = evaluation.dataset.units
    kept = "" if units is None else " or its group" if units.column else " or a copy of it"
    if evaluation.n_trees == 1:
        return f"Out of bag (OOB): the tree judges a row if it did not draw it{kept} ({scored})."
    return (
        f"Out of bag (OOB): each row is judged only by those of the {trees} that did not draw "
        f"it{kept} ({scored})."
    )


def threshold_rule(dataset: Dataset, threshold: Threshold) -> str:
    label = quote(text.answer(dataset, threshold.positive))
    share = f"{100 * threshold.share:g}%"
    if threshold.of == "chance":
        return f"answer {label} when its chance is above {share}"
    return f"answer {label} when more than {share} of the trees vote for it"


def decision_sentence(judged: Evaluation, positive: int) -> str:
    """What the answers, as they stand, do for the class that is looked for."""
    counts, label = counts_of(judged, positive), quote(text.answer(judged.dataset, positive))
    found = f"It finds {counts.found:,.0f} of the {count(counts.positives, f'{label} row')}"
    share = f" ({percent(float(counts.recall))} recall)" if counts.positives else ""
    if not counts.flagged:
        return f"{found}: it never answers {label}."
    return (
        f"{found}{share}, with {count(int(counts.false_alarms), 'false alarm')}: when it answers "
        f"{label}, it is right {percent(float(counts.precision))} of the time (precision)."
    )


def threshold_note(judged: Evaluation, threshold: Threshold | None) -> str:
    """`judged` holds the answers at this threshold."""
    if threshold is None:
        return "The class with the most votes wins, here and on the Predict page."
    return (
        f"Below and on Predict: {threshold_rule(judged.dataset, threshold)}. Right on "
        f"{percent(1 - judged.error().value)} of these rows; a rule picked on them does worse on "
        "new ones."
    )
