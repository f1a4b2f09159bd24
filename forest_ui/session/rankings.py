"""The one ranking of the columns, computed in the background and shared by the pages."""

from functools import partial

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.explain.importance import Importance, column_importance
from forest_ui.page import background


def importance_of(forest: Forest, evaluation: Evaluation) -> Importance | None:
    """None, under a progress bar, until there is one."""
    work = partial(column_importance, forest, evaluation)
    return background(forest, "importance", work, label="Shuffling each column", patience=0.75)
