"""Choices that outlive a visit to another page. They last until the table or plan changes."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from forest_ui.present.glossary import help_for
from forest_ui.session.tab import workspace
from forest_ui.widgets.controls import controlled


def remember(**choices: Any) -> None:
    workspace().values.update(choices)


def recall(name: str, default: Any = None) -> Any:
    return workspace().values.get(name, default)


def choice(widget: Callable[..., Any], label: str, name: str, default: Any, **options: Any) -> Any:
    """A widget whose value outlives a visit to another page."""
    value = recall(name, default)
    keep = lambda new: remember(**{name: new})  # noqa: E731
    controlled(widget, label, current=value, on_change=keep, key=name, **options)
    return value


def one_of(label: str, name: str, options: dict[Any, str], **more: Any) -> Any:
    """A row of buttons, of which the first is the default."""
    more |= {"options": list(options), "format_func": options.get, "required": True}
    return choice(st.segmented_control, label, name, next(iter(options)), **more)


def open_tab(name: str, labels: Sequence[str]) -> tuple[str, Any]:
    """Tabs of which only the open one is filled: its label and its container."""
    label = st.session_state[name] = recall(name, labels[0])
    tabs = st.tabs(labels, key=name, on_change=lambda: remember(**{name: st.session_state[name]}))
    return label, tabs[labels.index(label)]


def balance_switch(key: str) -> None:
    space = workspace()
    controlled(
        st.toggle,
        "Balance the classes",
        current=space.settings.class_weight == "balanced",
        on_change=lambda on: space.change_settings(class_weight="balanced" if on else None),
        key=key,
        help=help_for("Balanced classes"),
    )
