"""The scores of the forest on screen, computed in the background and remembered."""

from functools import partial

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.folds import splitter_for
from forest_core.evaluation.validation import (
    Assessment,
    Opinion,
    assess,
    is_quick_to_assess,
    second_opinion,
)
from forest_core.features.copies import find_copies
from forest_core.tables import TableError
from forest_ui.page import current_forest, note, watched, workspace
from forest_ui.widgets.choices import recall
from forest_ui.widgets.scheme_choices import current_scheme

# Up to here, scoring a forest again each time it has grown a little costs next to nothing.
_MOST_CELLS_WHILE_GROWING = 2_000_000
_MOST_CELLS_AT_ONCE = 200_000
_MOST_CELLS_UNANNOUNCED = 1_000_000
_PATIENCE = 0.7


def forest_to_score() -> Forest:
    """The trees so far if they are quick to score. Otherwise the page waits for them all."""
    forest = current_forest()
    small = workspace().n_trees * forest.dataset.n_rows <= _MOST_CELLS_WHILE_GROWING
    return forest if small and is_quick_to_assess(forest) else current_forest(partial=False)


def assessment_of(forest: Forest) -> Assessment | None:
    """None, under a progress bar or the reason, until there is one."""
    try:
        return _assess(forest, "Scoring the forest on rows it has not seen", _PATIENCE)
    except TableError as error:
        note(str(error), "warning")
        return None


def copies_checked(forest: Forest) -> Assessment | None:
    """The same score for a live page: only if copies call for it, and without holding it up."""
    dataset = forest.dataset
    if forest.n_trees < workspace().n_trees or not forest.oob_curve.scored[-1]:
        return None
    if not find_copies(dataset).matter:
        return None
    cells = forest.n_trees * dataset.n_rows
    label = "Scoring with copies kept together" if cells > _MOST_CELLS_UNANNOUNCED else None
    return _assess(forest, label, 0.1 if cells <= _MOST_CELLS_AT_ONCE else 0)


def _assess(forest: Forest, label: str | None, patience: float) -> Assessment | None:
    return watched(forest, "assessment", partial(assess, forest), label=label, patience=patience)


def opinion_of(forest: Forest) -> Opinion | None:
    """The second opinion, if the user asked for one and it is ready."""
    space, scheme, held_out = workspace(), current_scheme(), recall("held_out", False)
    if not recall("second_opinion") or scheme is None or forest.n_trees < space.n_trees:
        st.empty()  # in the place of the progress bar, so that nothing below is redrawn
        return None
    frame = space.table.frame
    dataset, settings, n_trees = forest.dataset, forest.settings, forest.n_trees
    try:
        return watched(
            forest,
            ("opinion", scheme, held_out),
            lambda progress: second_opinion(
                splitter_for(dataset, scheme, frame), held_out, settings, n_trees, progress
            ),
            label="Getting a second opinion",
        )
    except TableError as error:
        note(str(error), "warning")
        return None
