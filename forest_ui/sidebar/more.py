"""The settings that are folded away."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from forest_ui.state.url import LARGEST_COUNT
from forest_ui.state.workspace import Workspace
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
    def setting(widget: Callable[..., Any], label: str, name: str, about: str, **more: Any) -> None:
        controlled(
            widget,
            label,
            current=getattr(space.settings, name),
            on_change=lambda value: space.change_settings(**{name: value}),
            key=f"setting_{name}",
            help=f"{about} (`{name}`)",
            **more,
        )

    def whole(label: str, name: str, about: str, least: int, **more: Any) -> None:
        setting(
            st.number_input, label, name, about, min_value=least, max_value=LARGEST_COUNT, **more
        )

    def amount(label: str, name: str, about: str) -> None:
        setting(st.number_input, label, name, about, min_value=0.0, step=0.001, format="%g")

    setting(st.toggle, "Draw rows with replacement", "bootstrap", "A row can be drawn again.")
    setting(
        st.toggle,
        "Draw features once per tree",
        "features_per_tree",
        "Each tree keeps the same m features, instead of drawing afresh at every split.",
    )
    if space.dataset.is_classification:
        controlled(
            st.toggle,
            "Balance the classes",
            current=space.settings.class_weight == "balanced",
            on_change=lambda on: space.change_settings(class_weight="balanced" if on else None),
            key="setting_class_weight",
            help="Each tree draws equally many rows from each class. (`class_weight`)",
        )
        setting(
            st.radio,
            "Impurity",
            "criterion",
            "How the mix of classes in a node is measured.",
            options=["gini", "entropy"],
            format_func=str.capitalize,
            horizontal=True,
        )
    unlimited = {"value": None, "placeholder": "No limit"}
    whole("Greatest depth", "max_depth", "The most questions on any path.", 1, **unlimited)
    whole("Most leaves", "max_leaf_nodes", "The best splits are kept first.", 2, **unlimited)
    whole("Smallest leaf", "min_samples_leaf", "No split may leave less on either side.", 1)
    whole("Smallest node to split", "min_samples_split", "Smaller nodes become leaves.", 2)
    amount("Least gain", "min_impurity_decrease", "A split must gain at least this much.")
    amount("Pruning strength", "ccp_alpha", "Cuts back branches that gain less per leaf.")
    whole("Random seed", "seed", "The same seed always grows the same forest.", 0)
    st.button("Reset all settings", on_click=space.reset_settings, width="stretch")
