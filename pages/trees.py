"""What does this tree ask, and why that question?"""

import streamlit as st

from forest_ui.page import answer, current_forest, note, row_picker, tree_picker
from forest_ui.pages.trees import wording
from forest_ui.pages.trees.compare import show_comparison
from forest_ui.pages.trees.gallery import show_gallery
from forest_ui.pages.trees.leaves import show_leaves
from forest_ui.pages.trees.shown_tree import FIRST_TAB, TAB_KEY, ShownTree
from forest_ui.pages.trees.stages import show_growth, show_pruning
from forest_ui.pages.trees.why import show_why
from forest_ui.present.recipes import how_grown
from forest_ui.widgets.asked_row import asked_row_notice, current_asked_row
from forest_ui.widgets.choices import open_tab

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
    row_picker(follows_typed_row=True)

shown_tree = ShownTree(forest, tree, current_asked_row(forest.dataset))
with opening:
    verdict = wording.verdict(tree, shown_tree.stats, shown_tree.asked, shown_tree.path)
    answer(
        wording.headline(tree, shown_tree.stats),
        f"{wording.record(tree, shown_tree.score)} {verdict}",
    )
    if forest.settings.recipe:
        note(how_grown(tree))
    asked_row_notice(shown_tree.asked)

name, tab = open_tab(TAB_KEY, list(TABS))
with tab:
    TABS[name](shown_tree)
