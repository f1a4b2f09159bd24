"""Sentences that may hold users' text. They are plain text: nothing in them is markup."""

from __future__ import annotations

from html import escape
from typing import Literal

import streamlit as st


def answer(sentence: str, detail: str = "") -> None:
    """The sentence a page opens with, and a quieter line under it."""
    below = f"<p>{escape(detail)}</p>" if detail else ""
    st.html(f'<div class="fx-answer"><h1>{escape(sentence)}</h1>{below}</div>')


def note(
    sentence: str, kind: Literal["text", "caption", "label", "info", "warning"] = "caption"
) -> None:
    role = ' role="alert"' if kind == "warning" else ""
    st.html(f'<p class="fx-note fx-{kind}"{role}>{escape(sentence)}</p>')
