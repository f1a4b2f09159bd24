"""Can I trust it?"""

import streamlit as st

from forest_ui.page import stop_page
from forest_ui.pages.quality import deciding, mistakes, opinion, summary
from forest_ui.session import scores
from forest_ui.widgets.choices import open_tab

MISTAKES, CURVES, OPINION = "Mistakes", "ROC, lift and calibration", "Second opinion"

forest = scores.forest_to_score()
top, cautions = st.container(), st.container()
with cautions:
    first = scores.assessment_of(forest)
    if first is None:
        stop_page()
    second = scores.opinion_of(forest)
    shown = summary.shown_assessment(first, second)
    summary.cautions(first, shown, second)
with top:
    summary.headline(shown)
    summary.data_warning()
summary.figures(shown)

classes = forest.dataset.is_classification
name, tab = open_tab("quality_tab", [MISTAKES, CURVES, OPINION] if classes else [MISTAKES, OPINION])
with tab:
    if name == OPINION:
        opinion.controls()
        if second is not None:
            opinion.results(first, second)
    elif classes:
        deciding.controls(shown.judged)
        (mistakes.class_mistakes if name == MISTAKES else mistakes.curves)(shown.judged)
    else:
        mistakes.number_mistakes(shown.judged)
