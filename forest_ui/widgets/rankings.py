"""The one ranking of the columns, computed in the background and shared by the pages."""

from functools import partial

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.explain.importance import Importance, column_importance
from forest_ui.widgets.progress import background, finished_forest
from forest_ui.widgets.scores import quiet_evaluation


def importance_of(forest: Forest, evaluation: Evaluation) -> Importance | None:
    """None, under a progress bar, until there is one."""
    work = partial(column_importance, forest, evaluation)
    return background(forest, "importance", work, label="Shuffling each column", patience=0.75)


def columns_relied_on() -> list[str]:
    """In the ranking's order. Empty, without a wait, until it is known."""
    if (forest := finished_forest()) is None or (evaluation := quiet_evaluation(forest)) is None:
        return []
    work = partial(column_importance, forest, evaluation)
    found = background(forest, "importance", work, label=None, patience=0)
    if found is None or not found.scored:
        return []
    return [
        forest.dataset.columns[place].name for one in found.order for place in found.groups[one]
    ]
