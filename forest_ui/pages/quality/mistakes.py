"""The tabs that show where the forest goes wrong."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from forest_core.engine.tree import Ints
from forest_core.evaluation.decisions import counts_of
from forest_core.evaluation.mistakes import class_scores, confusion, rows_in_cell
from forest_core.evaluation.scores import Evaluation
from forest_core.sections import text
from forest_core.sections.quality import class_figures, number_figures, wording
from forest_core.tables.roles.nouns import Noun
from forest_core.tables.words import quote
from forest_ui.page import Click, chart, controlled, memo, note, page_view, workspace
from forest_ui.pages.quality.rows import row_table
from forest_ui.pages.quality.summary import ranking_of, residuals_of
from forest_ui.pages.quality.view import QualityView
from forest_ui.present.glossary import help_for
from forest_ui.widgets.scores import as_decided

_SIDE_BY_SIDE = 8  # classes
_LARGEST_MISSES = 100


def class_mistakes(votes: Evaluation) -> None:
    evaluation, labels = as_decided(votes), votes.dataset.target.labels
    noun = votes.dataset.noun
    table = memo(evaluation, "confusion", lambda: confusion(evaluation))
    actual, answer = page_view(QualityView).cell or _commonest_mistake(table)
    note(wording.decision_sentence(evaluation, workspace().study.positive), "text")
    left, right = st.columns(
        2 if len(labels) <= _SIDE_BY_SIDE or len(labels) > class_figures.MOST_IN_TABLE else [7, 3]
    )
    with left:
        _confusions(table, labels, (actual, answer), noun)
    with right:
        scores = memo(evaluation, "class scores", lambda: class_scores(evaluation))
        figure = class_figures.class_score_figure(scores)
        chart(figure, key="class_scores", alt="Share right in each class", view=labels)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        actually = f"{text.md(text.capital(noun.many))} that are actually"
        _class_picker(actually, labels, actual, lambda new: [new, answer])
        _class_picker("and were answered", labels, answer, lambda new: [actual, new])
        note(
            f"{noun.counted(int(table[actual, answer]))}, the surest first. "
            f"Click a mistake above to open its {noun.many}."
        )
    if table[actual, answer]:
        row_table(evaluation, rows_in_cell(evaluation, actual, answer), f"cell_{actual}_{answer}")


def _confusions(table: Ints, labels: tuple[str, ...], chosen: tuple[int, int], noun: Noun) -> None:
    many = len(labels) > class_figures.MOST_IN_TABLE

    def open_clicked(click: Click) -> None:
        _open_cell(
            *(divmod(click.customdata, len(labels)) if many else (int(click.y), int(click.x)))
        )

    alt = f"Confusion table: {noun.many} by actual class and the forest's answer"
    figure = class_figures.confusion_figure(table, labels, chosen, noun)
    alt = "The commonest confusions" if many else alt
    chart(figure, key="confusion", alt=alt, on_click=open_clicked, view=labels)


def _open_cell(actual: int, answer: int) -> None:
    page_view(QualityView).cell = actual, answer


def _commonest_mistake(table: Ints) -> tuple[int, int]:
    mistakes = table - np.diag(table.diagonal())
    return divmod(int((mistakes if mistakes.any() else table).argmax()), len(table))


def _class_picker(
    label: str, labels: tuple[str, ...], current: int, cell: Callable[[int], list[int]]
) -> None:
    names = text.short_names(labels, 20)
    controlled(
        st.selectbox,
        label,
        current=names[current],
        on_change=lambda name: _open_cell(*cell(names.index(name))),
        key=label,
        options=names,
        width=190,
    )


def curves(evaluation: Evaluation) -> None:
    positive, noun = workspace().study.positive, evaluation.dataset.noun
    ranking, name = (
        ranking_of(evaluation, positive),
        quote(evaluation.dataset.target.labels[positive]),
    )
    if ranking is None:
        few = f"a few scored {noun.many} that are {name}"
        note(f"The curves need {few}, and a few that are not.", "info")
        return
    now, percent = counts_of(as_decided(evaluation), positive), wording.percent
    lift, gap = ranking.lift_at(0.1), 100 * ranking.calibration_gap
    sentences = {
        "ROC curve": f"A {name} {noun.one} gets a higher chance of {name} than another {noun.one} "
        f"{percent(ranking.auc.value)} of the time (AUC).",
        "Precision-recall curve": f"Precision averages {percent(ranking.average_precision)} along "
        f"the curve; guessing gets {percent(ranking.counts.base_rate)}.",
        "Lift": f"{name} is {lift:.1f} times as common in the top tenth as overall.",
        "Calibration": f"The chances are off by {gap:.1f} points on average.",
    }
    figures = (
        class_figures.roc_figure(ranking, now, noun),
        class_figures.precision_recall_figure(ranking, now),
        class_figures.lift_figure(ranking, now, noun),
        class_figures.calibration_figure(ranking, noun),
    )
    places = [*st.columns(2), *st.columns(2)]
    for place, (term, sentence), figure in zip(places, sentences.items(), figures, strict=True):
        with place:
            st.header(term, help=help_for(term), anchor=False)
            note(sentence)
            chart(figure, key=term, alt=f"{term}. {sentence}", view=positive)


def number_mistakes(evaluation: Evaluation) -> None:
    found, target = residuals_of(evaluation), evaluation.dataset.target.name
    by_row, noun = len(found.rows) <= number_figures.MOST_POINTS, evaluation.dataset.noun

    def select(click: Click) -> None:
        workspace().select(row=click.customdata)

    panels = {
        "Predicted against actual": number_figures.predicted_figure,
        "Residuals": number_figures.residual_figure,
    }
    for column, (name, draw) in zip(st.columns(2), panels.items(), strict=True):
        figure = memo(evaluation, name, lambda: draw(found, target, noun=noun))  # noqa: B023
        if by_row:
            figure = number_figures.with_row_marked(figure, workspace().view.row, noun)
        with column:
            st.header(
                name, anchor=False, help=help_for("Residual") if name == "Residuals" else None
            )
            chart(figure, key=name, alt=name, on_click=select if by_row else None, view=target)
    left, right = st.columns([2, 3])
    with left:
        st.header("How the misses are spread", anchor=False)
        figure = memo(
            evaluation, "histogram", lambda: number_figures.residual_histogram(found, noun)
        )
        chart(figure, key="residual_histogram", alt="Histogram of the residuals", view=target)
    with right:
        worst = memo(evaluation, "largest", lambda: found.largest(_LARGEST_MISSES).copy())
        st.header(f"The {len(worst)} largest misses", anchor=False)
        row_table(evaluation, worst, "largest_misses")
