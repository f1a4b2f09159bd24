"""The diagram, and why the clicked node asks what it asks."""

from functools import partial

import streamlit as st

from forest_core.engine import Candidate, NodeSearch, NumberSplit, explain_node
from forest_core.explain.trees.thresholds import better_undrawn, gain_curve, level_mix
from forest_ui.page import background, chart, note, slow
from forest_ui.pages.trees import wording
from forest_ui.pages.trees.choices import choice, choices
from forest_ui.pages.trees.figures import gain_figure, levels_figure
from forest_ui.pages.trees.focus import Focus
from forest_ui.pages.trees.node_rows import node_rows
from forest_ui.pages.trees.working import arithmetic_table, candidate_line, impurity_name
from forest_ui.present.diagrams import PAGE, PATH
from forest_ui.present.diagrams.dot import write_whole_tree
from forest_ui.present.glossary import help_for
from forest_ui.present.text import count

_MOST_LISTED = 40
_MOST_LEVELS = 30
_PICK_KEY = "trees_candidate"


def show_why(focus: Focus) -> None:
    tree, stats, node = focus.tree, focus.stats, focus.node
    picture, panel = st.columns([5, 3], gap="medium")
    with picture:
        _diagram(focus, node)
    with panel:
        is_leaf = tree.split(node) is None
        st.header(
            "What this leaf says" if is_leaf else "Why this split?",
            anchor=False,
            help=help_for("Gain"),
        )
        search = slow(tree, ("search", node), partial(explain_node, tree, node), label="Searching")
        if search is None:
            return
        if is_leaf:
            note(wording.leaf_sentence(tree, stats, node), "text")
            stop = wording.why_stop(tree, stats, node, search.winner)
            note(f"{wording.support(tree, stats, node)}. {stop}")
        else:
            note(wording.why_split(tree, search), "text")
            picked = _candidates(focus, node, search)
    if not is_leaf:
        curve, sums = st.columns([5, 3], gap="medium")
        with curve:
            _cuts(focus, node, search, picked)
        with sums:
            name = impurity_name(tree)
            st.header(f"{name}, before and after", anchor=False, help=help_for("Impurity"))
            st.html(arithmetic_table(tree, stats, node))
            note(f"{wording.rule(tree, node)}, this is the next question." if node else "")
    node_rows(tree, search)


def _diagram(focus: Focus, node: int) -> None:
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        note("Click a box to explain it, and its + or − to fold. Drag to move.")
        alone = st.toggle("Path only", key="trees_alone", help=help_for("Path"))
        _whole_tree(focus)
    with place:
        form = PATH if alone else PAGE
        focus.diagram("trees_diagram", selected=node, on_select=focus.select, form=form)


def _whole_tree(focus: Focus) -> None:
    menu = st.popover("Whole tree", type="tertiary", key="trees_whole", on_change="rerun")
    if not menu.open:
        return
    with menu:
        note(f"{count(focus.tree.n_nodes, 'node')}, none folded, for Graphviz to draw.")
        steps = partial(write_whole_tree, focus.tree, focus.stats)
        file = background(focus.tree, "whole", steps, label="Writing")
        if file.done and file.value:
            name = f"tree-{focus.tree.index + 1}-whole.dot"
            st.download_button("Download DOT", file.value, name, on_click="ignore")


def _candidates(focus: Focus, node: int, search: NodeSearch) -> Candidate:
    """Lists every feature's best split. Returns the one that was clicked, or the winner."""
    winner, missed = search.winner, better_undrawn(search)
    assert winner is not None
    usable = {c.feature: c for c in search.candidates if c.split is not None}
    where, feature = st.session_state.get(_PICK_KEY, (None, None))
    picked = usable.get(feature, winner) if where == (focus.name, node) else winner
    highest = max(c.gain for c in usable.values())

    def line(candidate: Candidate) -> str:
        won = candidate is winner
        tag = "winner" if won else "tied" if candidate.tied else "better" * (candidate is missed)
        return choice(
            candidate.feature,
            candidate_line(focus.tree, candidate, tag, highest),
            current=candidate is picked,
            kind="winner" if won else "drawn" if candidate.drawn else "undrawn",
            enabled=candidate.split is not None,
        )

    entries = []
    for drawn, heading in ((True, "Drawn: best question and gain"), (False, "Not drawn")):
        group = [c for c in search.candidates if c.drawn == drawn]
        group.sort(key=lambda c: (c is not winner, -c.gain if c.split else 1))
        if group:
            part = f" (best {_MOST_LISTED} of {len(group):,})" * (len(group) > _MOST_LISTED)
            entries += [f"<p>{heading}{part}</p>", *map(line, group[:_MOST_LISTED])]

    def pick(feature: int) -> None:
        st.session_state[_PICK_KEY] = (focus.name, node), feature

    choices(entries, kind="candidates", label="Features at this node", on_pick=pick)
    return picked


def _cuts(focus: Focus, node: int, search: NodeSearch, candidate: Candidate) -> None:
    tree, split, dataset = focus.tree, candidate.split, focus.tree.dataset
    assert split is not None
    name, asides = split.feature.name, ["Click another feature in the list to see its cuts."]
    if isinstance(split, NumberSplit):
        st.header("Why this threshold?", anchor=False)
        compute = partial(gain_curve, tree, search, candidate)
        curve = slow(tree, ("cuts", node, candidate.feature), compute, label="Trying every cut")
        if curve is None:
            return
        figure = gain_figure(dataset, curve, split)
        shown = f"{len(curve.cuts):,} of the " * (len(curve.cuts) < curve.n_cuts)
        lead = f"The gain of {shown}{count(curve.n_cuts, 'possible cut')} through {name} here."
        if curve.far_draws:
            asides.insert(0, f"Off the chart: {count(curve.far_draws, 'outlying draw')}.")
        if curve.blank_draws:
            asides.insert(
                0, f"{count(curve.blank_draws, 'blank draw')} took the better side of each."
            )
    else:
        st.header("Why these groups?", anchor=False)
        mix = level_mix(tree, search, candidate, _MOST_LEVELS)
        figure = levels_figure(dataset, split.feature, mix)
        lead = f"The draws here by {name}: values with similar answers go the same way."
        if mix.groups.draws.sum() < search.counts.sum():
            asides.insert(0, f"Only the {_MOST_LEVELS} commonest are shown.")
    chart(figure, key="trees_cuts", alt=lead, height=340, view=(focus.name, node, name))
    note(" ".join([lead, *asides]))
