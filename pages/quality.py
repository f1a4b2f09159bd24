"""Can I trust it?"""

import streamlit as st

from forest_ui.page import stop_page
from forest_ui.pages.quality import deciding, mistakes, other_models, over_time, summary
from forest_ui.widgets import scores
from forest_ui.widgets.choices import open_tab

TIME, MISTAKES = "Over time", "Mistakes"
CURVES, OTHERS = "ROC, lift and calibration", "Other models"

forest = scores.forest_to_score()
top, cautions = st.container(), st.container()
with cautions:
    votes = scores.evaluation_of(forest)
    if votes is None:
        stop_page()
answers = scores.as_decided(votes)
with top:
    summary.headline(answers, scores.alternative_to(forest, patience=0.1))
summary.figures(answers)

classes = forest.dataset.is_classification
names = [*[TIME] * (votes.on == "time"), MISTAKES, *[CURVES] * classes, OTHERS]
name, tab = open_tab("quality_tab", names)
with tab:
    if name == TIME:
        over_time.course(votes)
    elif name == OTHERS:
        other_models.comparison(votes, answers)
    elif classes:
        deciding.controls(votes)
        (mistakes.class_mistakes if name == MISTAKES else mistakes.curves)(votes)
    else:
        mistakes.number_mistakes(votes)
