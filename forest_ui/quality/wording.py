"""Scores in plain sentences. They hold the user's names as they are: escape them for display."""

import math

from forest_core.analysis.decisions import Threshold
from forest_core.analysis.folds import Scheme
from forest_core.analysis.mistakes import residuals
from forest_core.analysis.scores import Estimate, Gap, Judged
from forest_core.analysis.validation import Assessment
from forest_core.tables.copies import find_copies
from forest_core.tables.encoding import Dataset
from forest_core.tables.words import count, quote

# Up to here a count says more than a percentage.
_FEW_ROWS = 50
_NO_FIGURE = "–"


def percent(share: float) -> str:
    """One decimal, and never 0% or 100% for a share that is not."""
    if math.isnan(share):
        return _NO_FIGURE
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 < share < 1 - 1e-12 else f"{share:.1%}"


def amount(dataset: Dataset, value: float) -> str:
    return dataset.target.show(value) if math.isfinite(value) else _NO_FIGURE


def error_name(dataset: Dataset, equal_classes: bool = False) -> str:
    if not dataset.is_classification:
        return "Typical miss (RMSE)"
    return "Error, classes counted equally" if equal_classes else "Error"


def in_units(dataset: Dataset, error: Estimate) -> Estimate:
    """A share wrong as it is, and a mean squared error as its root."""
    return error if dataset.is_classification else error.root()


def show_error(dataset: Dataset, error: float) -> str:
    return percent(error) if dataset.is_classification else amount(dataset, math.sqrt(error))


def show_interval(dataset: Dataset, error: Estimate) -> str:
    if math.isinf(error.high):
        return "unknown"
    return f"{show_error(dataset, error.low)} to {show_error(dataset, error.high)}"


def comparison(gap: Gap) -> str:
    if gap.clearly_lower:
        return "clearly better"
    return "clearly worse" if gap.clearly_higher else "within noise"


def headline(assessment: Assessment) -> str:
    """The page's answer: the score, the baseline, and whether the difference is real."""
    judged, equal = assessment.judged, assessment.equal_classes
    return f"{score_sentence(judged, equal)} {verdict(judged, equal)}"


def score_sentence(judged: Judged, equal_classes: bool = False) -> str:
    dataset, n = judged.dataset, judged.n_scored
    guess = dataset.target.show(judged.baseline_answer)
    if not dataset.is_classification:
        misses = residuals(judged)
        return (
            f"On rows it had not seen, it typically misses {quote(dataset.target.name)} by "
            f"{amount(dataset, misses.rmse.value)}; always answering the average, {guess}, "
            f"would miss by {amount(dataset, misses.baseline_rmse)}."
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


def verdict(judged: Judged, equal_classes: bool = False) -> str:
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


def source(assessment: Assessment) -> str:
    """Which rows the figures come from, and who judged them."""
    judged, trees = assessment.judged, count(assessment.n_trees, "tree")
    scored = f"{judged.n_scored:,} of {count(judged.dataset.n_rows, 'row')} scored"
    if assessment.method == "folds":
        return (
            "Every tree drew every row, so there is no out-of-bag figure. These figures come from "
            f"cross-validation: each row was judged by {trees} grown without it ({scored})."
        )
    kept = " or a copy of it" if assessment.method == "copies" else ""
    return (
        f"Out of bag (OOB): each row is judged only by those of the {trees} that did not draw "
        f"it{kept} ({scored})."
    )


def copies_note(assessment: Assessment) -> str | None:
    if assessment.together is None or assessment.oob is None:
        return None
    dataset, equal = assessment.dataset, assessment.equal_classes
    extra = find_copies(dataset).n_extra
    lead = f"{count(extra, 'row repeats', 'rows repeat')} an earlier row"
    if assessment.method != "copies":
        return f"{lead}. Keeping the copies together made no clear difference to the score."
    plain, fair = (j.error(equal).value for j in (assessment.oob, assessment.together))
    return (
        f"{lead}, and a tree that drew one copy has in effect seen the others. That flatters the "
        f"plain OOB error shown on other pages ({show_error(dataset, plain)}). The figures here "
        f"keep copies together ({show_error(dataset, fair)})."
    )


def threshold_rule(dataset: Dataset, threshold: Threshold) -> str:
    label = quote(dataset.target.labels[threshold.positive])
    return f"answer {label} when more than {threshold.share:.0%} of the trees vote for it"


def scheme_words(scheme: Scheme) -> str:
    if scheme.by == "random":
        return "split at random"
    if scheme.column is None:
        return "split in the order of the file"
    return f"split by {'time in ' * (scheme.by == 'time')}{quote(scheme.column)}"


def opinion_sentence(assessment: Assessment, opinion: Judged, scheme: Scheme) -> str:
    """How a second opinion compares with the headline, on the rows that both scored."""
    dataset, equal = assessment.dataset, assessment.equal_classes
    error, gap = opinion.error(equal), opinion.against(assessment.judged, equal)
    noun = "error" if dataset.is_classification else "typical miss"
    lead = (
        f"With the rows {scheme_words(scheme)}, the {noun} is {show_error(dataset, error.value)} "
        f"(95% interval {show_interval(dataset, error)})."
    )
    if gap.clearly_lower:
        return f"{lead} That is better than the headline on the same rows."
    if not gap.clearly_higher:
        return f"{lead} That is within noise of the headline on the same rows."
    because = {
        "random": "Its forests had fewer rows to learn from.",
        "group": "For groups that the forest has never met, expect this figure.",
        "time": "For rows that are still to come, expect this figure.",
    }
    return f"{lead} That is clearly worse than the headline. {because[scheme.by]}"
