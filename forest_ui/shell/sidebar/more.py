"""The settings that are folded away."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from forest_ui.present.glossary import help_for
from forest_ui.session.url import LARGEST_COUNT
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.choices import balance_switch
from forest_ui.widgets.controls import controlled

_ALWAYS_IN_VIEW = {"max_features", "max_samples", "seed"}


def more_settings(space: Workspace) -> None:
    changed = len(space.changed_settings.keys() - _ALWAYS_IN_VIEW)
    label = f"More settings ({changed} changed)" if changed else "More settings"
    # A new label makes a new expander, which has to be told that it was open.
    was_open = st.session_state.get("more_settings", False)
    fold = st.expander(label, expanded=was_open, key="more_settings", on_change="rerun")
    if fold.open:
        with fold:
            _controls(space)


def _controls(space: Workspace) -> None:
    def setting(widget: Callable[..., Any], label: str, name: str, term: str, **more: Any) -> None:
        controlled(
            widget,
            label,
            current=getattr(space.settings, name),
            on_change=lambda value: space.change_settings(**{name: value}),
            key=f"setting_{name}",
            help=help_for(term),
            **more,
        )

    def whole(label: str, name: str, term: str, least: int, **more: Any) -> None:
        limits = {"min_value": least, "max_value": LARGEST_COUNT}
        setting(st.number_input, label, name, term, **limits, **more)

    def amount(label: str, name: str, term: str) -> None:
        setting(st.number_input, label, name, term, min_value=0.0, step=0.001, format="%g")

    setting(st.toggle, "Draw with replacement", "bootstrap", "Bootstrap sample")
    setting(st.toggle, "Features once per tree", "features_per_tree", "Features per tree")
    if space.dataset.is_classification:
        balance_switch("setting_class_weight")
        measures = {"options": ["gini", "entropy"], "format_func": str.capitalize}
        setting(st.radio, "Impurity", "criterion", "Impurity", horizontal=True, **measures)
    unlimited = {"value": None, "placeholder": "No limit"}
    whole("Greatest depth", "max_depth", "Depth", 1, **unlimited)
    whole("Most leaves", "max_leaf_nodes", "Number of leaves", 2, **unlimited)
    whole("Smallest leaf", "min_samples_leaf", "Leaf size", 1)
    whole("Smallest node to split", "min_samples_split", "Split size", 2)
    amount("Least gain", "min_impurity_decrease", "Least gain")
    amount("Pruning strength", "ccp_alpha", "Pruning")
    whole("Random seed", "seed", "Seed", 0)
    st.button("Reset all settings", on_click=space.reset_settings, width="stretch")
