"""The score that a study would have under another plan, to set beside its own."""

from dataclasses import replace
from typing import NamedTuple

from forest_core.checks.finding import giveaway_columns
from forest_core.evaluation.decisions import decided
from forest_core.evaluation.scores import Score
from forest_core.evaluation.validation import evaluate_settings, trees_that_fit
from forest_core.progress import Progress
from forest_core.study.study import Study
from forest_core.tables.errors import TableError
from forest_core.tables.plan import NewCase, Plan, for_case


class WithoutGiveaways(NamedTuple):
    """The score without the columns that seem to give the answer away."""

    columns: tuple[str, ...]
    score: Score


class OtherReading(NamedTuple):
    """The score for known individuals where new ones were guessed, or the other way round."""

    new_case: NewCase
    score: Score


Alternative = WithoutGiveaways | OtherReading

_NOTABLE = 1.1  # the ratio of two errors from which both are worth stating


def score_under(study: Study, plan: Plan, progress: Progress = None) -> Score | None:
    """None if the plan leaves nothing to learn from. A huge table gets fewer trees."""
    try:
        other = study.with_plan(plan)
        n_trees = min(other.n_trees, trees_that_fit(other.dataset, other.settings))
        found = evaluate_settings(other.dataset, other.settings, n_trees, progress)
    except TableError:
        return None
    return decided(found, other.threshold).score


def without_giveaways(study: Study, progress: Progress = None) -> WithoutGiveaways | None:
    if not (columns := giveaway_columns(study.findings)):
        return None
    plan = replace(study.plan, excluded=study.plan.excluded + columns)
    score = score_under(study, plan, progress)
    return score and WithoutGiveaways(columns, score)


def other_reading(study: Study, progress: Progress = None) -> OtherReading | None:
    """None once the user has said which they mean, or if the scores are much the same."""
    case = study.plan.new_case
    if not is_open_to_reading(case):
        return None
    other = score_under(study, for_case(study.table, study.plan, case.counterpart()), progress)
    if other is None:
        return None
    low, high = sorted((study.score, other))
    is_clear = high.error > low.high or low.error < high.low
    differ = is_clear and high.error > _NOTABLE * low.error
    return OtherReading(case.counterpart(), other) if differ else None


def is_open_to_reading(case: NewCase) -> bool:
    return case.individual is not None and not case.chosen


def alternative_score(study: Study, progress: Progress = None) -> Alternative | None:
    """What the headline gives beside the study's own score. A giveaway comes first."""
    return without_giveaways(study, progress) or other_reading(study, progress)
