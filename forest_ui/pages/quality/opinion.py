"""The tab that checks the first score another way, and against other kinds of model."""

import numpy as np
import streamlit as st

from forest_core.evaluation.folds import N_FOLDS
from forest_core.evaluation.other_models import score_rivals
from forest_core.evaluation.scores import Judged
from forest_core.evaluation.validation import Assessment, Opinion
from forest_core.tables.words import count, listing
from forest_ui.page import chart, memo, note, watched
from forest_ui.pages.quality.summary import opinion_words
from forest_ui.present.figures.parts import Figure
from forest_ui.present.glossary import help_for
from forest_ui.present.quality import wording
from forest_ui.present.quality.parts import Contender, contest_figure
from forest_ui.widgets.choices import choice, one_of, recall, remember
from forest_ui.widgets.scheme_choices import current_scheme, scheme_controls

_TESTS = {False: "Cross-validation", True: "Held-out test"}
_FIRST = {"oob": "out of bag", "copies": "out of bag, copies together", "folds": "at random"}


def controls() -> None:
    asked = recall("second_opinion", False)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        about = (
            f"Cross-validation tests each of {N_FOLDS} parts of the rows in turn. A held-out test "
            "is quicker and rougher: it tests a quarter of them."
        )
        one_of("Test", "held_out", _TESTS, help=about)
        scheme_controls()
        st.button(
            "Clear" if asked else "Run the test",
            type="secondary" if asked else "primary",
            on_click=lambda: remember(second_opinion=not asked),
            disabled=not asked and current_scheme() is None,
            key="run_opinion",
        )
    if current_scheme() is None:
        note("Choose the column that says which group each row belongs to.", "text")
    elif not asked:
        note(
            "Grows new forests without some of the rows, and tests them on those rows. Then you "
            "can try a single tree, a linear model and gradient boosting on the same split.",
            "text",
        )


def results(first: Assessment, opinion: Opinion) -> None:
    note(opinion_words(first, opinion), "text")
    with st.container(horizontal=True, gap="medium"):
        wanted = choice(
            st.toggle,
            "Compare with other models",
            "rivals",
            False,
            help=f"A single tree, a linear model and gradient boosting, none of them tuned.\n\n"
            f"{help_for('Linear model')}\n\n{help_for('Gradient boosting')}",
        )
        choice(st.toggle, "Use this test for the whole page", "show_opinion", False)
    rivals = None
    with st.container():
        if wanted:
            rivals = watched(
                opinion,
                "rivals",
                lambda report: score_rivals(opinion.judged, opinion.folds, first.settings, report),
                label="Fitting the other models",
            )
    figure, verdict = memo(
        (first, opinion), ("contest", bool(rivals)), lambda: _contest(first, opinion, rivals or {})
    )
    chart(figure, key="opinions", alt="Errors of each opinion and model", view=figure["layout"])
    if verdict:
        paired = "Models are compared row by row, which is sharper than comparing the intervals."
        note(f"{verdict} {paired}", "text")
    note(_coverage(opinion))


def _contest(first: Assessment, opinion: Opinion, rivals: dict[str, Judged]) -> tuple[Figure, str]:
    forest, equal = opinion.judged, first.equal_classes
    gaps = {name: rival.against(forest, equal) for name, rival in rivals.items()}
    same_rows = first.judged.only(~np.isnan(forest.answers))
    contenders = [
        *[Contender("Forest, first opinion", same_rows, _FIRST[first.method])]
        * bool(same_rows.n_scored),
        Contender("Forest, this test", forest, main=True),
        *(Contender(name, rivals[name], wording.comparison(gap)) for name, gap in gaps.items()),
        Contender("Guessing", forest.baseline),
    ]
    better = [name.lower() for name, gap in gaps.items() if gap.clearly_lower]
    if better:
        verdict = f"Clearly better than the forest on the same rows: {listing(better)}."
    else:
        verdict = "No other model is clearly better than the forest on the same rows." * bool(gaps)
    return contest_figure(contenders, equal), verdict


def _coverage(opinion: Opinion) -> str:
    judged = opinion.judged
    words = (
        f"{judged.n_scored:,} of {count(judged.dataset.n_rows, 'row')} tested, in "
        f"{count(len(opinion.folds), 'part')}."
    )
    if opinion.scheme.by == "time":
        words += " Each part is tested by a model of the rows before it, so the earliest are not."
    if opinion.n_without_time:
        words += f" Left out for having no time: {count(opinion.n_without_time, 'row')}."
    return words
