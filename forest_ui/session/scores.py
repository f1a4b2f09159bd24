"""The score of the forest on screen, computed in the background and remembered."""

from functools import partial

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.evaluation.validation import evaluate, is_quick_to_evaluate
from forest_core.tables import TableError
from forest_ui.page import background, current_forest, note, workspace

# Up to here, scoring a forest again each time it has grown a little costs next to nothing.
_MOST_CELLS_WHILE_GROWING = 2_000_000
_PATIENCE = 0.7


def forest_to_score() -> Forest:
    """The trees so far if they are quick to score. Otherwise the page waits for them all."""
    forest = current_forest()
    small = workspace().n_trees * forest.dataset.n_rows <= _MOST_CELLS_WHILE_GROWING
    return forest if small and is_quick_to_evaluate(forest) else current_forest(partial=False)


def evaluation_of(forest: Forest) -> Evaluation | None:
    """None, under a progress bar or the reason, until there is one."""
    label = "Scoring the forest on rows it has not seen"
    try:
        return background(
            forest, "evaluation", partial(evaluate, forest), label=label, patience=_PATIENCE
        )
    except TableError as error:
        note(str(error), "warning")
        return None
