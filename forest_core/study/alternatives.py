"""The score that a study would have under another plan, to set beside its own."""

from dataclasses import replace
from typing import NamedTuple

from forest_core.evaluation.decisions import decided
from forest_core.evaluation.finding import giveaway_columns
from forest_core.evaluation.scores import Score
from forest_core.evaluation.validation import evaluate_settings, trees_that_fit
from forest_core.progress import Progress
from forest_core.study.study import Study
from forest_core.tables import Plan, TableError


class Without(NamedTuple):
    """The score without the columns that seem to give the answer away."""

    columns: tuple[str, ...]
    score: Score


def score_under(study: Study, plan: Plan, progress: Progress = None) -> Score | None:
    """None if the plan leaves nothing to learn from. A huge table gets fewer trees."""
    try:
        other = study.with_plan(plan)
        n_trees = min(other.n_trees, trees_that_fit(other.dataset, other.settings))
        found = evaluate_settings(other.dataset, other.settings, n_trees, progress)
    except TableError:
        return None
    return decided(found, other.threshold).score


def without_giveaways(study: Study, progress: Progress = None) -> Without | None:
    if not (columns := giveaway_columns(study.findings)):
        return None
    plan = replace(study.plan, excluded=study.plan.excluded + columns)
    score = score_under(study, plan, progress)
    return score and Without(columns, score)
