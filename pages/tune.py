"""Which settings are best?"""

import streamlit as st

from forest_core.evaluation.strength import enough_trees
from forest_ui.page import answer, current_forest
from forest_ui.pages.tune import pinning, searching, trade_off, wording
from forest_ui.widgets.choices import open_tab

SEARCH, PIN, STRENGTH, TREES = TABS = (
    "Search",
    "Pin and compare",
    "Strength and correlation",
    "How many trees",
)

forest = current_forest()
enough = enough_trees(forest)
top = st.container()
name, tab = open_tab("tune_tab", TABS)
search = None
with tab:
    if name == SEARCH:
        search = searching.search_tab()
    elif name == PIN:
        pinning.compare(forest)
    elif name == STRENGTH:
        trade_off.strength_and_correlation()
    else:
        trade_off.number_of_trees(forest, enough)
with top:
    if search is not None and (final := search.final) is not None:
        answer(wording.search_verdict(search, final), wording.final_figures(search, final))
    else:
        answer(*wording.enough_sentence(forest, enough))
