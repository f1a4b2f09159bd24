"""Can I trust it?"""

import streamlit as st

from forest_ui.page import stop_page
from forest_ui.pages.quality import deciding, mistakes, other_models, summary
from forest_ui.session import scores
from forest_ui.widgets.cautions import data_warning
from forest_ui.widgets.choices import open_tab

MISTAKES, CURVES, OTHERS = "Mistakes", "ROC, lift and calibration", "Other models"

forest = scores.forest_to_score()
top, cautions = st.container(), st.container()
with cautions:
    shown = scores.evaluation_of(forest)
    if shown is None:
        stop_page()
    summary.cautions(shown)
with top:
    summary.headline(shown)
    data_warning()
summary.figures(shown)

classes = forest.dataset.is_classification
name, tab = open_tab("quality_tab", [MISTAKES, CURVES, OTHERS] if classes else [MISTAKES, OTHERS])
with tab:
    if name == OTHERS:
        other_models.comparison(shown)
    elif classes:
        deciding.controls(shown)
        (mistakes.class_mistakes if name == MISTAKES else mistakes.curves)(shown)
    else:
        mistakes.number_mistakes(shown)
