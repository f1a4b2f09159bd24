"""How did the trees decide this row, and what if it were different?"""

import streamlit as st

from forest_ui.page import answer, current_forest, note
from forest_ui.quality.choices import current_threshold
from forest_ui.state.draws import nearby_draws
from forest_ui.votes import ballot, form, picking, table, wording
from forest_ui.votes.map import region_map
from forest_ui.widgets.choices import open_tab
from forest_ui.widgets.paging import replayed
from forest_ui.widgets.subject import current_subject

TILES, TABLE, MAP = "Tree by tree", "Table of votes", "Map of two features"

forest = current_forest()
top = st.container()
picking.row_choices(forest)

subject, draws = current_subject(forest.dataset), nearby_draws(forest)
with top:
    sentence = st.container()
    forest = replayed(forest, draws)
vote, before = ballot.ballots(forest, subject, draws)
with sentence:
    answer(*wording.headline(subject, vote, before))

values, pictures = st.columns([1, 3], gap="medium")
with values:
    form.what_if(subject)
with pictures:
    name, tab = open_tab("votes_tab", [TILES, TABLE, MAP])
    with tab:
        if name == TILES:
            ballot.tree_by_tree(forest, subject, vote, before)
        elif name == TABLE:
            table.all_rows(forest, subject, draws)
        else:
            region_map(forest, subject)
    if current_threshold() is not None:
        note("This is the plain majority. Quality and Predict apply your decision threshold.")
