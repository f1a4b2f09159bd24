"""Drivers: what matters, and how?"""

import streamlit as st

from forest_ui.drivers import columns, rows, wording
from forest_ui.drivers.shared import recall, section_tabs
from forest_ui.page import answer, current_forest

forest = current_forest(partial=False)
headline = st.container()
section, tab = section_tabs()

with headline:
    sentence = st.container()
    ranking = columns.rank_columns(forest)
    with sentence:
        if ranking is None:
            answer(f"Finding what drives {forest.dataset.target.name}…")
        else:
            answer(*wording.importance_answer(forest.dataset, ranking.importance))

with tab:
    order = ranking.columns if ranking else list(range(forest.dataset.n_features))
    if section == "row":
        rows.why_this_row(forest)
    elif section == "similar":
        rows.similar_rows(forest, order)
    elif section == "odd":
        rows.odd_rows(forest, order)
    elif section == "effect" and (ranking or recall("column", None) is not None):
        columns.how_it_acts(forest, order)
    elif section == "ranking" and ranking:
        columns.what_matters(forest, ranking)
