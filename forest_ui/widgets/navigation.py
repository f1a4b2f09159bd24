"""The ten pages, and the ways from one to another."""

from __future__ import annotations

from typing import NoReturn

import streamlit as st

from forest_ui.paths import PAGES

HOME = "forest"
QUESTIONS = {
    "forest": "What is the forest doing right now?",
    "data": "Was my file read right, and could anything in it mislead me?",
    "learn": "Why does this work?",
    "samples": "Which rows did each tree see?",
    "trees": "What does this tree ask, and why that question?",
    "votes": "How did the trees decide this row, and what if it were different?",
    "quality": "Can I trust it?",
    "drivers": "What matters, and how?",
    "tune": "Which settings are best?",
    "predict": "What does it say about new rows, and how do I take the results with me?",
}


def _page(name: str) -> st.Page:
    path, title = PAGES / f"{name}.py", name.capitalize()
    return st.Page(path, title=title, default=name == HOME, help=QUESTIONS[name])


def choose_page() -> st.Page:
    """Draw the bar of pages along the top, which leaves the sidebar to the sliders."""
    return st.navigation([_page(name) for name in QUESTIONS], position="top")


def go_to(name: str) -> NoReturn:
    """Open another page, e.g. `go_to("trees")`. Works in callbacks too."""
    st.switch_page(_page(name))


def link_to(name: str, label: str) -> None:
    """A link to another page. A Markdown link would start a new session and lose the table."""
    st.page_link(_page(name), label=label, help="")
