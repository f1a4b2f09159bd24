"""The sections about columns: which matter, and how each acts."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from forest_core.analysis.effects import partial_dependence
from forest_core.analysis.importance import (
    Importance,
    Measure,
    impurity_importance,
    permutation_importance,
    usual_measure,
)
from forest_core.analysis.related import MOST_COLUMNS, Related, related_columns
from forest_core.engine import Forest
from forest_ui import text
from forest_ui.drivers import effect_figures, figures, wording
from forest_ui.drivers.shared import (
    choice,
    class_choice,
    computed,
    open_section,
    recall,
    remember,
    select_clicked_row,
)
from forest_ui.glossary import help_for
from forest_ui.page import Click, chart, controlled, note, threads, workspace

MOST_ROWS = 50_000
_MOST_LISTED = 200
_MEASURES = {"error": "Wrong answers", "brier": "Vote shares"}
_ALONE = -1


@dataclass(frozen=True)
class Ranking:
    importance: Importance
    columns: list[int]  # most important first


def rank_columns(forest: Forest) -> Ranking | None:
    """Permutation importance as the user has set it up. None while it is being measured."""
    measure: Measure = recall("measure", usual_measure(forest.dataset))
    groups, n_jobs = recall("groups", None), threads()
    groups = groups and tuple(map(tuple, groups))
    found = computed(
        forest,
        ("importance", measure, groups),
        lambda progress: permutation_importance(
            forest, groups, n_jobs, measure=measure, most_rows=MOST_ROWS, progress=progress
        ),
        "Shuffling each column",
    )
    return found and Ranking(found, [c for place in found.order for c in found.groups[place]])


def what_matters(forest: Forest, ranking: Ranking) -> None:
    dataset, found, n_jobs = forest.dataset, ranking.importance, threads()
    related = _related(forest, ranking)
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
        remember("column", click.customdata)
        open_section("effect")

    with picture:
        pending = np.full(dataset.n_features, np.nan)
        bars = figures.importance_bars(
            dataset, found, pending if impurity is None else impurity, most
        )
        alt = "Columns by importance. " + wording.importance_answer(dataset, found)[0]
        chart(bars, key="importance", alt=alt, on_click=show_effect)
    some = f"The top {most} of {len(found.groups):,}. " if most < len(found.groups) else ""
    note(
        f"{some}Whiskers are 95% intervals, and a grey bar's interval reaches zero: no clear "
        "effect. Click a bar to see how its column acts."
    )
    if related is not None:
        note(wording.related_note(dataset, related), "info" if related.families else "caption")
    if impurity is not None:
        note(wording.impurity_bias(dataset, found, impurity))


def _related(forest: Forest, ranking: Ranking) -> Related | None:
    compared = tuple(sorted(ranking.columns[:MOST_COLUMNS]))
    if len(compared) < forest.dataset.n_features and recall("groups", None):
        compared = tuple(recall("compared", compared))  # those that the groups were formed from
    remember("compared", list(compared))
    return computed(
        forest.dataset,
        ("related", compared),
        lambda _: related_columns(forest.dataset, compared),
        "Comparing the columns",
    )


def _ranking_controls(forest: Forest, ranking: Ranking, related: Related | None) -> int:
    """Returns how many bars to show."""
    if forest.dataset.is_classification:
        choice(
            st.segmented_control,
            "Judge by",
            "measure",
            ranking.importance.measure,
            options=list(_MEASURES),
            format_func=_MEASURES.get,
            required=True,
            label_visibility="collapsed",
        )
    groups = related and related.families and [list(group) for group in related.groups]
    controlled(
        st.toggle,
        "Shuffle related columns together",
        current=bool(recall("groups", None)),
        on_change=lambda together: remember("groups", groups if together else None),
        key="drivers_together",
        disabled=not groups,
        help=help_for("Permutation importance"),
    )
    n_bars = min(len(ranking.importance.groups), _MOST_LISTED)
    if n_bars > figures.MOST_BARS:
        words = f"Show {'all' if n_bars < _MOST_LISTED else 'the top'} {n_bars}"
        if choice(st.toggle, words, "all", False):
            return n_bars
    return figures.MOST_BARS


def how_it_acts(forest: Forest, order: list[int]) -> None:
    dataset, row, n_jobs = forest.dataset, workspace().row, threads()
    names = [feature.name for feature in dataset.features]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = choice(
            st.selectbox,
            "Column",
            "column",
            order[0],
            options=order,
            format_func=names.__getitem__,
            help=help_for("Partial dependence"),
            width=240,
        )
        second = choice(
            st.selectbox,
            "Together with",
            "second",
            _ALONE,
            options=[_ALONE, *(column for column in order if column != first)],
            format_func=[*names, "(no second column)"].__getitem__,
            width=240,
        )
        of_class = class_choice(dataset)
        singly = choice(st.toggle, "Single rows", "curves", True, disabled=second != _ALONE)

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
    elif singly:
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
        view = [*(names[column] for column in columns), of_class, singly]
        chart(figure, key="effect", alt=sentence, on_click=select_clicked_row, view=view)
    note(wording.effect_method(dataset, effect))
