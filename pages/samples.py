"""Which rows did each tree see?"""

import streamlit as st

from forest_core.explain.trees.samples import sampling_theory
from forest_ui.page import answer, current_forest, row_picker, tree_picker, workspace
from forest_ui.pages.samples import sections, wording
from forest_ui.session.draws import nearby_draws
from forest_ui.widgets.grids import samples_grid
from forest_ui.widgets.paging import replayed, row_pages

forest = current_forest()
draws = nearby_draws(forest)
with st.container():
    sentence = st.container()
    forest = replayed(forest, draws)

with st.container(horizontal=True, vertical_alignment="bottom"):
    tree, row = tree_picker(forest), row_picker()
    row_pages(draws.rows, key="samples_page")

sample = sections.sample_of(forest, tree)
theory = sampling_theory(forest.dataset, forest.settings)
with sentence:
    answer(*wording.headline(tree, sample, forest.settings, theory))

samples_grid(
    forest.dataset,
    draws.rows,
    draws.counts,
    key="samples_grid",
    tree=tree,
    row=row,
    on_select=workspace().select,
    height=76 + 22 * min(forest.dataset.n_rows, 10),
)

of_tree, of_row = (part.container(gap="xsmall") for part in st.columns([5, 6], border=True))
with of_tree:
    sections.tree_rows(tree, sample)
with of_row:
    sections.row_trees(forest, draws, tree)
sections.summaries(forest, tree, sample, theory)
