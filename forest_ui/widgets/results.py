"""Sections and analyses for a page, remembered under the keys that follow from what they read."""

from functools import partial
from typing import Any, TypeVar

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.progress import OnProgress
from forest_core.sections import text
from forest_core.sections.declaring import Analysis
from forest_core.study.stages import is_known, provide
from forest_core.study.study import Study
from forest_ui.session.tab import memo, workspace
from forest_ui.widgets.progress import PATIENCE, background

T = TypeVar("T")


def scored_study(forest: Forest, evaluation: Evaluation) -> Study:
    """The study with as many trees as are on screen. Its forest and evaluation take no work."""
    study = workspace().study
    if forest.n_trees != study.n_trees:
        study = study.with_trees(forest.n_trees)
    if not is_known(study, "evaluation"):
        provide(study, evaluation=evaluation)
    return study


def at_once(analysis: Analysis[T], study: Study, **given: Any) -> T:
    """What `analysis(study, **given)` gives, where it and the needs not given are all quick."""
    needs = {
        name: at_once(need, study) for name, need in analysis.needs.items() if name not in given
    }
    if analysis.doing is not None:
        raise ValueError(f"{analysis} is slow, and would block the page. Use result_of.")
    work = partial(analysis, study, **needs, **given)
    return memo(study.dataset, analysis.key(study, **given), work)


def result_of(
    analysis: Analysis[T],
    study: Study,
    *,
    patience: float = PATIENCE,
    quiet: bool = False,
    **given: Any,
) -> T | None:
    """The same for any analysis. None while it, or one of its needs, is running.

    Slow ones run in the background, under a progress bar unless they are to be `quiet`.
    """
    found = _boxed_result(analysis, study, patience, quiet, given)
    return found[0] if found else None


def _boxed_result(
    analysis: Analysis[T], study: Study, patience: float, quiet: bool, given: dict[str, Any]
) -> tuple[T] | None:
    """In a tuple, since None is a result too."""
    arguments = dict(given)
    for name, need in analysis.needs.items():
        if name not in given:
            if (found := _boxed_result(need, study, patience, quiet, {})) is None:
                return None
            arguments[name] = found[0]

    key = analysis.key(study, **given)
    if analysis.doing is None:
        return (memo(study.dataset, key, partial(analysis, study, **arguments)),)

    def work(progress: OnProgress) -> tuple[T]:
        return (analysis(study, progress, **arguments),)

    label = None if quiet else analysis.doing.format(one=text.md(study.dataset.noun.one))
    return background(study.dataset, key, work, label=label, patience=patience)
