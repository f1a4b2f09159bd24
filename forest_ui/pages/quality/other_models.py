"""The tab that sets the forest beside other kinds of model."""

from functools import partial

import numpy as np
import streamlit as st

from forest_core.evaluation.other_models import score_other_models
from forest_core.evaluation.scores import Evaluation
from forest_core.sections.figures.parts import Figure
from forest_core.sections.quality import wording
from forest_core.sections.quality.parts import Contender, contest_figure
from forest_core.tables.words import listing
from forest_ui.page import background, chart, link_to, memo, note


def comparison(votes: Evaluation, answers: Evaluation) -> None:
    """`answers` are the `votes` under the user's decision rule."""
    with st.container():
        fit = partial(score_other_models, votes)
        models = background(votes, "other models", fit, label="Fitting the other models")
    if models is None:
        return
    figure, verdict = memo(answers, "contest", lambda: _contest(answers, models))
    note(verdict, "text")
    chart(figure, key="other_models", alt="The score of each model", view=figure["layout"])
    one = votes.dataset.noun.one
    note(
        f"None of them is tuned. They are compared {one} by {one}, "
        "which is sharper than by interval."
    )
    link_to("tune", "Try to improve the forest →")


def _contest(answers: Evaluation, models: dict[str, Evaluation]) -> tuple[Figure, str]:
    forest = answers.only(~np.isnan(next(iter(models.values())).answers))
    gaps = {name: one.against(forest, comparisons=len(models)) for name, one in models.items()}
    contenders = [
        Contender("Forest", forest, main=True),
        *(Contender(name, models[name], wording.comparison(gap)) for name, gap in gaps.items()),
        Contender(
            "Guessing" if forest.guessing == "constant" else "A simple rule", forest.baseline
        ),
    ]
    scored = forest.dataset.noun.counted(forest.n_scored)
    rows = f"the same {scored}"
    if forest.n_scored < answers.n_scored:
        rows = f"the {scored} that all of them could be tested on"
    verdict = f"No other model is clearly better than the forest on {rows}."
    if better := [name.lower() for name, gap in gaps.items() if gap.clearly_lower]:
        verdict = f"Clearly better than the forest on {rows}: {listing(better)}."
    return contest_figure(contenders, False), verdict
