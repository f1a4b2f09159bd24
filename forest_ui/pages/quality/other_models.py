"""The tab that sets the forest beside other kinds of model."""

from functools import partial

import streamlit as st

from forest_core.evaluation.other_models import FOREST, compare_models
from forest_core.evaluation.scores import Evaluation
from forest_core.tables.words import listing
from forest_ui.page import background, chart, memo, note
from forest_ui.present.figures.parts import Figure
from forest_ui.present.quality import wording
from forest_ui.present.quality.parts import Contender, contest_figure


def comparison(evaluation: Evaluation) -> None:
    with st.container():
        fit = partial(compare_models, evaluation)
        models = background(evaluation, "other models", fit, label="Fitting the other models")
    if models is None:
        return
    figure, verdict = memo(evaluation, "contest", lambda: _contest(models))
    note(verdict, "text")
    chart(figure, key="other_models", alt="The score of each model", view=figure["layout"])


def _contest(models: dict[str, Evaluation]) -> tuple[Figure, str]:
    forest = models[FOREST]
    equal = forest.equal_classes
    gaps = {name: one.against(forest, equal) for name, one in models.items() if name != FOREST}
    contenders = [
        Contender(FOREST, forest, main=True),
        *(Contender(name, models[name], wording.comparison(gap)) for name, gap in gaps.items()),
        Contender("Guessing", forest.baseline),
    ]
    verdict = "No other model is clearly better than the forest on the same rows."
    if better := [name.lower() for name, gap in gaps.items() if gap.clearly_lower]:
        verdict = f"Clearly better than the forest on the same rows: {listing(better)}."
    return contest_figure(contenders, equal), verdict
