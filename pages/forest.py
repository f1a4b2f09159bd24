"""What is the forest doing right now? Samples, a tree, votes and OOB error on one screen."""

import streamlit as st

from forest_ui.page import component, current_forest, link_to, note, workspace
from forest_ui.pages.forest.board import board
from forest_ui.pages.forest.cautions import cautions
from forest_ui.pages.forest.view import shown_rows
from forest_ui.widgets.component import stylesheets
from forest_ui.widgets.question.card import question_in_a_line
from forest_ui.widgets.scores import alternative_to, live_headline

stylesheets("forest/board.css", "forest/story.css")
forest = current_forest()
with st.container(key="scoring"):  # always there, so that a message in it redraws nothing below
    headline, alternative = live_headline(forest), alternative_to(forest)
shown = shown_rows(forest)

component("forest/verdict.js", None, key="verdict")

with st.container(horizontal=True, vertical_alignment="center", key="hints"):
    if workspace().example:
        note(
            "A random forest is many decision trees that each see a random sample, then vote.",
            "text",
        )
    if not shown.game:  # whose score, with its caution, is in the last panel
        cautions(alternative)
    question_in_a_line()
    link_to("learn", "New to forests? Take the ten-minute lesson →")

board(forest, shown, headline, alternative)
