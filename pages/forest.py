"""What is the forest doing right now? Samples, a tree, votes and OOB error on one screen."""

import streamlit as st

from forest_ui.page import answer, current_forest, link_to, workspace
from forest_ui.pages.forest import panels
from forest_ui.pages.forest.cautions import cautions
from forest_ui.pages.forest.playback import playback_buttons
from forest_ui.pages.forest.verdict import verdict
from forest_ui.session.draws import nearby_draws
from forest_ui.session.scores import giveaway_score, live_headline
from forest_ui.widgets.new_case import new_case_button

forest = current_forest()
with st.container():  # always there, so that a message in it redraws nothing below
    headline, without = live_headline(forest), giveaway_score(forest)

with st.container(horizontal=True, wrap=False, key="verdict"):
    answer(*verdict(forest, headline, without, workspace().study.threshold))
    last_tree = playback_buttons()

with st.container(horizontal=True, vertical_alignment="center", key="hints"):
    cautions(without)
    new_case_button(forest)
    link_to("learn", "New to forests? Take the ten-minute lesson →")

with st.container(key="board"):
    draws = nearby_draws(forest)
    with st.container(key="panel_samples"):
        panels.samples(forest, draws)
    with st.container(key="panel_tree"):
        panels.tree(forest)
    with st.container(key="panel_votes"):
        panels.votes(forest, draws)
    with st.container(key="panel_error"):
        panels.error(forest, last_tree, headline)
