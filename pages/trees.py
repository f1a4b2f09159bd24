"""What does this tree ask, and why that question?"""

import streamlit as st

from forest_ui.page import answer, current_forest, row_picker, tree_picker
from forest_ui.pages.trees import wording
from forest_ui.pages.trees.compare import show_comparison
from forest_ui.pages.trees.focus import FIRST_TAB, TAB_KEY, Focus
from forest_ui.pages.trees.gallery import show_gallery
from forest_ui.pages.trees.leaves import show_leaves
from forest_ui.pages.trees.stages import show_growth, show_pruning
from forest_ui.pages.trees.why import show_why
from forest_ui.widgets.asked_row import asked_row_notice, current_asked_row

TABS = {
    FIRST_TAB: show_why,
    "All trees": show_gallery,
    "Grow it": show_growth,
    "Prune it": show_pruning,
    "Read the leaves": show_leaves,
    "Compare two": show_comparison,
}

forest = current_forest()
top = st.container(horizontal=True)
opening = top.container()
with top:
    tree = forest.trees[tree_picker(forest)]
    row_picker()

focus = Focus(forest, tree, current_asked_row(forest.dataset))
with opening:
    verdict = wording.verdict(tree, focus.stats, focus.asked, focus.path)
    answer(wording.headline(tree, focus.stats), f"{wording.record(tree, focus.score)} {verdict}")
    asked_row_notice(focus.asked)

for tab, show in zip(
    st.tabs(list(TABS), key=TAB_KEY, on_change="rerun"), TABS.values(), strict=True
):
    if tab.open:
        with tab:
            show(focus)
