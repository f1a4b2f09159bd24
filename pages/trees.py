"""What does this tree ask, and why that question?"""

import streamlit as st

from forest_ui.page import answer, current_forest, row_picker, tree_picker
from forest_ui.trees import wording
from forest_ui.trees.compare import show_comparison
from forest_ui.trees.focus import FIRST_TAB, TAB_KEY, Focus
from forest_ui.trees.gallery import show_gallery
from forest_ui.trees.leaves import show_leaves
from forest_ui.trees.stages import show_growth, show_pruning
from forest_ui.trees.why import show_why
from forest_ui.widgets.subject import current_subject, subject_notice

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

focus = Focus(forest, tree, current_subject(forest.dataset))
with opening:
    verdict = wording.verdict(tree, focus.stats, focus.subject, focus.path)
    answer(wording.headline(tree, focus.stats), f"{wording.record(tree, focus.score)} {verdict}")
    subject_notice(focus.subject)

for tab, show in zip(
    st.tabs(list(TABS), key=TAB_KEY, on_change="rerun"), TABS.values(), strict=True
):
    if tab.open:
        with tab:
            show(focus)
