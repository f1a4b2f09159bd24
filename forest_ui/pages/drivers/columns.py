"""The sections about columns: which matter, and how each acts."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from forest_core.engine import Forest
from forest_core.explain.effects import partial_dependence
from forest_core.explain.importance import (
    ENOUGH_ROWS,
    Importance,
    impurity_importance,
    permutation_importance,
    usual_measure,
)
from forest_core.explain.related import MOST_COLUMNS, Related, related_columns
from forest_ui.page import (
    Click,
    chart,
    controlled,
    note,
    page_view,
    row_picker,
    threads,
)
from forest_ui.pages.drivers.shared import EFFECT, class_choice, computed, select_clicked_row
from forest_ui.pages.drivers.view import DriversView
from forest_ui.present import text
from forest_ui.present.drivers import effect_figures, figures, wording
from forest_ui.present.glossary import help_for
from forest_ui.widgets.choices import choice, show_tab

_MOST_LISTED = 200
_MEASURES = {"error": "By wrong answers", "brier": "By vote shares"}
_ALONE = -1


@dataclass(frozen=True)
class RankedFeatures:
    importance: Importance
    columns: list[int]  # most important first


def rank_columns(forest: Forest) -> RankedFeatures | None:
    """Permutation importance as the user has set it up. None while it is being measured."""
    view, n_jobs = page_view(DriversView), threads()
    measure, groups = view.measure or usual_measure(forest.dataset), view.groups
    found = computed(
        forest,
        ("importance", measure, groups),
        lambda progress: permutation_importance(
            forest, groups, n_jobs, measure=measure, most_rows=ENOUGH_ROWS, progress=progress
        ),
        "Shuffling each column",
        patience=0.75,
    )
    if found is None:
        return None
    return RankedFeatures(found, [c for place in found.order for c in found.groups[place]])


def what_matters(forest: Forest, ranking: RankedFeatures) -> None:
    dataset, found, n_jobs = forest.dataset, ranking.importance, threads()
    related, most = None, wording.MOST_BARS
    if found.scored:
        related = _related(forest, ranking.columns)
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            most = _ranking_controls(forest, ranking, related)
    picture = st.container()
    impurity = computed(
        forest,
        "impurity",
        lambda progress: impurity_importance(forest, n_jobs, progress),
        "Adding up each column's gain",
        patience=0.15,
    )

    def show_effect(click: Click) -> None:
        view = page_view(DriversView)
        view.column, view.second = click.customdata, None
        show_tab("drivers_tab", EFFECT)

    with picture:
        shares = np.full(dataset.n_features, np.nan) if impurity is None else impurity
        alt = "Columns by importance. " + wording.importance_answer(dataset, found)[0]
        bars = figures.importance_bars(dataset, found, shares, most)
        chart(bars, key="importance", alt=alt, on_click=show_effect)
    note(f"{wording.importance_legend(found, most)} Click a bar to see how its column acts.")
    if related is not None:
        note(wording.related_note(dataset, related), "info" if related.families else "caption")
    if impurity is not None:
        note(wording.impurity_bias(dataset, found, impurity))


def _related(forest: Forest, order: list[int]) -> Related | None:
    view = page_view(DriversView)
    compared = tuple(sorted(order[:MOST_COLUMNS]))
    if len(compared) < forest.dataset.n_features and view.groups:
        compared = view.compared
    view.compared = compared
    return computed(
        forest.dataset,
        ("related", compared),
        lambda _: related_columns(forest.dataset, compared),
        "Comparing the columns",
    )


def _ranking_controls(forest: Forest, ranking: RankedFeatures, related: Related | None) -> int:
    """Returns how many bars to show."""
    view = page_view(DriversView)
    if forest.dataset.is_classification:
        choice(
            st.segmented_control,
            "Judge by",
            view,
            "measure",
            ranking.importance.measure,
            options=list(_MEASURES),
            format_func=_MEASURES.get,
            required=True,
            label_visibility="collapsed",
        )
    groups = tuple(map(tuple, related.groups)) if related and related.families else None
    controlled(
        st.toggle,
        "Shuffle related columns together",
        current=bool(view.groups),
        on_change=lambda together: setattr(view, "groups", groups if together else None),
        key="drivers_together",
        disabled=not groups,
        help=help_for("Permutation importance"),
    )
    n_bars = min(len(ranking.importance.groups), _MOST_LISTED)
    if n_bars > wording.MOST_BARS:
        words = f"Show {'all' if n_bars < _MOST_LISTED else 'the top'} {n_bars}"
        if choice(st.toggle, words, view, "all_bars"):
            return n_bars
    return wording.MOST_BARS


def how_it_acts(forest: Forest, order: list[int]) -> None:
    dataset, n_jobs = forest.dataset, threads()
    names = [feature.name for feature in dataset.features]
    # Kept, so that the picture stays on its column when a slider changes the ranking.
    view = page_view(DriversView)
    view.column = order[0] if view.column is None else view.column
    if view.second == view.column:
        view.second = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = choice(
            st.selectbox,
            "Column to vary",
            view,
            "column",
            options=order,
            format_func=names.__getitem__,
            help=help_for("Partial dependence"),
            width=220,
        )
        second = choice(
            st.selectbox,
            "Together with",
            view,
            "second",
            _ALONE,
            options=[_ALONE, *(column for column in order if column != first)],
            format_func=[*names, "(no second column)"].__getitem__,
            width=220,
        )
        of_class = class_choice(dataset)
        row = row_picker() if second == _ALONE else None
        singly = second == _ALONE and choice(st.toggle, "Single rows", view, "curves")

    columns = (first,) if second == _ALONE else (first, second)
    effect = computed(
        forest,
        ("effect", columns, of_class),
        lambda progress: partial_dependence(
            forest, columns, of_class, n_jobs=n_jobs, progress=progress
        ),
        f"Trying each value of {text.md(names[first])}",
    )
    if effect is None:
        return
    sentence = wording.effect_answer(dataset, effect)
    note(sentence, "text")
    picture = st.container()
    if second != _ALONE:
        figure = effect_figures.effect_grid(dataset, effect)
    elif singly and row is not None:
        own = computed(
            forest,
            ("own effect", first, of_class, row),
            lambda progress: partial_dependence(
                forest, columns, of_class, rows=[row], n_jobs=n_jobs, progress=progress
            ),
            "Following the selected row",
        )
        figure = effect_figures.effect_curve(dataset, effect, effect_figures.CURVES, own)
    else:
        figure = effect_figures.effect_curve(dataset, effect)
    with picture:
        axes = [*(names[column] for column in columns), of_class, singly]
        chart(figure, key="effect", alt=sentence, on_click=select_clicked_row, view=axes)
    note(wording.effect_method(dataset, effect))
    related = _related(forest, order)
    if related and (caution := wording.effect_caution(dataset, first, related)):
        note(caution)
