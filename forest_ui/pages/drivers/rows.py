"""The sections about rows: why one got its answer, which are like it, and which look wrong."""

import numpy as np
import streamlit as st

from forest_core.engine import Forest
from forest_core.explain.odd_rows import Outliers, doubtful_targets, outliers
from forest_core.explain.shapley import explain_row
from forest_core.explain.similarity import map_rows, neighbours, place_on_map
from forest_core.features.dataset import Dataset
from forest_ui.page import chart, link_to, note, row_picker
from forest_ui.pages.drivers.shared import WHY, class_choice, computed, row_list, select_clicked_row
from forest_ui.present import text
from forest_ui.present.drivers import figures, wording
from forest_ui.widgets.choices import show_tab

_MOST_LISTED = 100
_LEAST_LISTED = 5
_NEIGHBOURS = 20


def why_this_row(forest: Forest) -> None:
    dataset = forest.dataset
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row = row_picker()
        of_class = class_choice(dataset, or_winner=True)
        link_to("votes", "See each tree's vote on this row")
    found = computed(
        forest,
        ("shapley", row, of_class),
        lambda progress: explain_row(forest, row, of_class, progress),
        "Sharing out this row's answer",
    )
    if found is not None:
        sentence = wording.row_answer(dataset, row, found)
        note(sentence, "text")
        chart(figures.waterfall(dataset, found), key="contributions", alt=sentence)
        note(wording.row_method(dataset, row, found))


def similar_rows(forest: Forest, order: list[int]) -> None:
    dataset = forest.dataset
    beside, on_map = st.columns([6, 5])
    with beside:
        row = row_picker()
        found = computed(
            forest,
            ("neighbours", row),
            lambda progress: neighbours(forest, row, _NEIGHBOURS, progress),
            "Finding this row's neighbours",
        )
        if found is not None:
            note(wording.neighbours_answer(dataset, found), "text")
            facts = {"Same leaf": ["selected", *map(text.percent, found.proximity)]}
            row_list(
                dataset,
                [row, *found.rows.tolist()],
                facts,
                order,
                key="near",
                alt="The closest rows",
                height=350,
            )
    with on_map:
        _map(forest, row)


def _map(forest: Forest, row: int) -> None:
    dataset = forest.dataset
    drawn = computed(forest, "map", lambda progress: map_rows(forest, progress), "Drawing the map")
    if drawn is None:
        return
    picture = st.container()
    place = computed(
        forest, ("place", row), lambda _: place_on_map(forest, drawn, row), "Placing this row"
    )
    with picture:
        figure = figures.row_map(dataset, drawn, row, place)
        alt = f"A map of similar rows, marked by {dataset.target.name}"
        view = (dataset.n_rows, dataset.target.name, forest.settings)
        chart(figure, key="row_map", alt=alt, on_click=select_clicked_row, view=view)
    trees = (
        "trees that saw neither" if drawn.out_of_bag else "trees, which saw and may flatter them"
    )
    some = f"{len(drawn.rows):,} of" if len(drawn.rows) < dataset.n_rows else "All"
    note(
        f"{some} {text.count(dataset.n_rows, 'row')}, marked by "
        f"{dataset.target.name}. Two rows lie close if they take the same way down the {trees}. "
        "The axes have no meaning. Click a point to select its row."
    )


def odd_rows(forest: Forest, order: list[int]) -> None:
    st.header("Possibly mislabelled", anchor=False)
    _mislabelled(forest, order)
    st.header("Outliers", anchor=False)
    _outliers(forest, order)


def _explain_it() -> None:
    show_tab("drivers_tab", WHY)


def _mislabelled(forest: Forest, order: list[int]) -> None:
    dataset = forest.dataset
    found = computed(
        forest, "doubts", lambda progress: doubtful_targets(forest, progress), "Checking the labels"
    )
    if found is None:
        return
    note(wording.doubts_answer(dataset, found), "text")
    if not len(found.rows):
        return
    top = slice(_MOST_LISTED)
    facts = {"Trees say": [dataset.target.show(answer) for answer in found.answers[top]]}
    if dataset.is_classification:
        votes = zip(found.strength[top], found.voters[top], strict=True)
        facts["Votes against"] = [f"{round(share * n):,} of {n:,}" for share, n in votes]
    else:
        facts["Typical misses"] = [f"{times:.1f}" for times in found.strength[top]]
    row_list(
        dataset,
        found.rows[top].tolist(),
        facts,
        order,
        key="doubts",
        alt="Possibly mislabelled rows",
        on_pick=_explain_it,
    )
    some = f"The first {_MOST_LISTED}. " if len(found.rows) > _MOST_LISTED else ""
    note(
        f"{some}Check these against their source: a true surprise looks the same as a slip, and "
        "deleting either makes the forest look better than it is. Click a row to see why."
    )


def _outliers(forest: Forest, order: list[int]) -> None:
    dataset = forest.dataset
    found = computed(
        forest, "outliers", lambda progress: outliers(forest, progress), "Looking for outliers"
    )
    if found is None:
        return
    note(wording.outliers_answer(found), "text")
    if not len(found.rows):
        return
    rows = found.rows[: np.clip(found.n_far, _LEAST_LISTED, _MOST_LISTED)].tolist()
    facts = {
        "Gap": [f"{gap:.1f}" for gap in found.gap[: len(rows)]],
        "Stands out in": [_oddest_value(dataset, found, place) for place in range(len(rows))],
    }
    row_list(dataset, rows, facts, order, key="outliers", alt="Outliers", on_pick=_explain_it)
    note(
        f"The {len(rows)} largest gaps between a row and those that share its leaves, in trees "
        "that did not see it. A different category counts as a gap of 1."
    )


def _oddest_value(dataset: Dataset, found: Outliers, place: int) -> str:
    column = found.column[place]
    feature, value = dataset.features[column], dataset.X[found.rows[place], column]
    return f"{feature.name} = {text.value(feature, value)}" if found.gap[place] else "nothing"
