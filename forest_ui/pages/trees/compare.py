"""Two trees side by side, on the same row."""

from dataclasses import replace

import streamlit as st

from forest_core.explain.trees.gallery import agreement
from forest_ui.page import controlled, memo, note
from forest_ui.pages.trees import wording
from forest_ui.pages.trees.focus import Focus
from forest_ui.present.diagrams import HALF
from forest_ui.present.text import count, number, percent

_OTHER_KEY = "trees_other"


def show_comparison(focus: Focus) -> None:
    forest, first = focus.forest, focus.tree
    if forest.n_trees < 2:
        note("There is only one tree. Raise the number of trees to compare two.", "info")
        return
    other = min(
        st.session_state.get(_OTHER_KEY, (first.index + 1) % forest.n_trees), forest.n_trees - 1
    )
    second = forest.trees[other]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controlled(
            st.number_input,
            "Compare with tree",
            current=other + 1,
            on_change=lambda number: st.session_state.update({_OTHER_KEY: number - 1}),
            key="trees_other_number",
            min_value=1,
            max_value=forest.n_trees,
            width=160,
        )
        found = memo((first, second), "agreement", lambda: agreement(first, second))
        unseen = f"{count(found.rows, 'row')} that neither drew"
        if second is first:
            note("That is the same tree.", "text")
        elif not found.rows:
            note(
                "No row was left out by both trees, so they cannot be compared on new rows.", "text"
            )
        elif forest.dataset.is_classification:
            note(f"They agree on {percent(1 - found.difference)} of the {unseen}.", "text")
        else:
            note(
                f"Their answers are {number(found.difference)} apart on average, on the {unseen}.",
                "text",
            )
    sides = {"trees_first": focus, "trees_second": replace(focus, tree=second)}
    for column, (key, side) in zip(st.columns(2, border=True), sides.items(), strict=True):
        with column:
            verdict = wording.verdict(side.tree, side.stats, side.asked, side.path)
            st.markdown(f"**Tree {side.tree.index + 1:,}**")
            side.diagram(key, form=HALF, height=430)
            note(f"{wording.record(side.tree, side.score)} {verdict}")
