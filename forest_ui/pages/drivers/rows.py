"""The sections about one row: why it got its answer, and which rows are like it."""

import numpy as np
import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.scores import Evaluation
from forest_core.explain.reasons import Reasons, explain_new_rows, explain_own_rows
from forest_core.explain.similarity import map_rows, neighbours, place_on_map
from forest_core.progress import Progress
from forest_core.sections import text
from forest_core.sections.drivers import figures, reason_figures, row_wording
from forest_ui.page import chart, link_to, note, row_picker
from forest_ui.pages.drivers.shared import class_choice, computed, row_list, select_clicked_row
from forest_ui.widgets.asked_row import asked_row_notice, current_asked_row

_NEIGHBOURS = 20


def why_this_row(forest: Forest, evaluation: Evaluation) -> None:
    dataset = forest.dataset
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row_picker()
        of_class = class_choice(dataset, or_likeliest=True)
        link_to("votes", "See each tree's vote, or ask what if")
    asked = current_asked_row(dataset)
    asked_row_notice(asked)

    def explain(progress: Progress) -> Reasons:
        if asked.row is None:
            return explain_new_rows(forest, evaluation, asked.x[None], of_class, progress)
        return explain_own_rows(forest, evaluation, np.array([asked.row]), of_class, progress)

    key = ("reasons", asked.row, asked.x.tobytes(), of_class)
    label = f"Sharing out this {text.md(dataset.noun.one)}'s answer"
    if found := computed(forest, key, explain, label):
        sentence = row_wording.row_answer(dataset, asked.name, found)
        note(sentence, "text")
        chart(reason_figures.waterfall(dataset, found), key="contributions", alt=sentence)
        note(row_wording.row_method(dataset, asked.row, found))


def similar_rows(forest: Forest, evaluation: Evaluation, order: list[int]) -> None:
    dataset, noun = forest.dataset, forest.dataset.noun
    if (asked := current_asked_row(dataset)).row is None:
        note(f"These are for {noun.a} of the table, not for {asked.name}.", "info")
    beside, on_map = st.columns([6, 5])
    with beside:
        row = row_picker()
        judge = evaluation.forest_for(forest, row) or forest
        found = computed(
            forest,
            ("neighbours", row),
            lambda progress: neighbours(judge, row, _NEIGHBOURS, progress),
            f"Finding this {text.md(noun.one)}'s neighbours",
        )
        if found is not None:
            note(row_wording.neighbours_answer(dataset, found), "text")
            facts = {"Same leaf": ["selected", *map(text.percent, found.proximity)]}
            row_list(
                dataset,
                [row, *found.rows.tolist()],
                facts,
                order,
                key="near",
                alt=f"The closest {noun.many}",
                height=350,
            )
    with on_map:
        _map(forest, row)


def _map(forest: Forest, row: int) -> None:
    dataset, noun = forest.dataset, forest.dataset.noun
    drawn = computed(forest, "map", lambda progress: map_rows(forest, progress), "Drawing the map")
    if drawn is None:
        return
    picture = st.container()
    place = computed(
        forest,
        ("place", row),
        lambda _: place_on_map(forest, drawn, row),
        f"Placing this {text.md(noun.one)}",
    )
    with picture:
        figure = figures.row_map(dataset, drawn, row, place)
        alt = f"A map of similar {noun.many}, marked by {text.target(dataset)}"
        view = (dataset.n_rows, dataset.target.name, forest.settings)
        chart(figure, key="row_map", alt=alt, on_click=select_clicked_row, view=view)
    trees = (
        "trees that saw neither" if drawn.out_of_bag else "trees, which saw and may flatter them"
    )
    some = f"{len(drawn.rows):,} of" if len(drawn.rows) < dataset.n_rows else "All"
    note(
        f"{some} {noun.counted(dataset.n_rows)}, marked by {text.target(dataset)}. "
        f"Two {noun.many} lie close if they take the same way down the {trees}. "
        f"The axes have no meaning. Click a point to select its {noun.one}."
    )
