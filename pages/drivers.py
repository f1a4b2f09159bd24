"""Drivers: what matters, and how?"""

import streamlit as st

from forest_ui.page import answer, current_forest, page_view
from forest_ui.pages.drivers import columns, rows
from forest_ui.pages.drivers.shared import EFFECT, ODD, RANKING, SIMILAR, TABS, WHY
from forest_ui.pages.drivers.view import DriversView
from forest_ui.present.drivers import wording
from forest_ui.widgets.cautions import data_warning
from forest_ui.widgets.choices import open_tab

forest = current_forest(partial=False)
dataset = forest.dataset

headline = st.container()
ranking = columns.rank_columns(forest)
with headline:
    if ranking is None:
        answer(f"What drives {dataset.target.name}?", "Each column is shuffled in turn to see.")
    else:
        answer(*wording.importance_answer(dataset, ranking.importance))
    data_warning("this ranking")

order = ranking.columns if ranking else list(range(dataset.n_features))
section, tab = open_tab("drivers_tab", TABS)
with tab:
    if section == RANKING and ranking:
        columns.what_matters(forest, ranking)
    elif section == EFFECT and (ranking or page_view(DriversView).column is not None):
        columns.how_it_acts(forest, order)
    elif section == WHY:
        rows.why_this_row(forest)
    elif section == SIMILAR:
        rows.similar_rows(forest, order)
    elif section == ODD:
        rows.odd_rows(forest, order)
    else:
        st.caption("This fills in once every column has been shuffled.")
