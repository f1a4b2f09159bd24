"""Widgets for a page's own view, which outlives a reload and a visit to another page."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from forest_ui.session.tab import workspace
from forest_ui.widgets.controls import controlled


def choice(
    widget: Callable[..., Any],
    label: str,
    view: object,
    name: str,
    usual: Any = None,
    **options: Any,
) -> Any:
    """A widget for the field `name` of a page's view. `usual` stands in while that is None."""
    value = getattr(view, name)
    value = usual if value is None else value
    controlled(
        widget,
        label,
        current=value,
        on_change=lambda new: setattr(view, name, new),
        key=f"{type(view).__name__.removesuffix('View').lower()}_{name}",
        **options,
    )
    return value


def one_of(label: str, view: object, name: str, options: dict[Any, str], **more: Any) -> Any:
    """The same as a row of buttons."""
    more |= {"options": list(options), "format_func": options.get, "required": True}
    return choice(st.segmented_control, label, view, name, **more)


def open_tab(
    name: str, labels: Sequence[str], worded: Mapping[str, str] | None = None
) -> tuple[str, Any]:
    """Tabs of which only the open one is filled: its label and its container.

    `worded` gives Markdown to show in place of some labels.
    """
    shown = [(worded or {}).get(label, label) for label in labels]
    kept = workspace().view.tabs.get(name, "")
    place = labels.index(kept) if kept in labels else 0
    st.session_state[name] = shown[place]

    def keep() -> None:
        if st.session_state[name] in shown:
            show_tab(name, labels[shown.index(st.session_state[name])])

    return labels[place], st.tabs(shown, key=name, on_change=keep)[place]


def show_tab(name: str, label: str) -> None:
    workspace().view.tabs[name] = label
