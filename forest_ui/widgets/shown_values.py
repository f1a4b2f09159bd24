"""What the browser shows in each controlled widget, to tell the user's changes from old values.

Every message carries the values of all the widgets on show. One that crosses a run on its way
still has those from before that run, and Streamlit would take each for a change.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from forest_ui.internals import keys_sent
from forest_ui.session.tab import this_run

_RECEIPT = "receipt-"
_N_REPLACED = "_values_replaced"


@dataclass
class Shown:
    value: Any
    page: str | None = None  # and the run, in which the widget was last drawn
    run: int = 0
    was_written: bool = False
    # Values that a run took out of the widget, each with the receipt that was drawn after it.
    replaced: list[tuple[int, Any]] = field(default_factory=list)

    def is_news(self, value: Any) -> bool:
        return bool(value != self.value) and all(value != old for _, old in self.still_on_show())

    def still_on_show(self) -> list[tuple[int, Any]]:
        receipts = [int(k.removeprefix(_RECEIPT)) for k in keys_sent() if k.startswith(_RECEIPT)]
        return [(n, old) for n, old in self.replaced if receipts and n > max(receipts)]


def show_value(key: str, value: Any) -> Shown:
    """Have the widget with this key, which is drawn next, show `value`."""
    run = this_run()
    shown: Shown = st.session_state.setdefault("_controls", {}).setdefault(key, Shown(value))
    if shown.value != value:
        st.session_state[_N_REPLACED] = receipt = st.session_state.get(_N_REPLACED, 0) + 1
        shown.replaced = [*shown.still_on_show(), (receipt, shown.value)]
    # Writing wipes what the user is typing, so it is done only when the browser may lack the value:
    # it differs, the run that wrote it was interrupted, or the widget is not on show yet. One whose
    # code is still loading heeds only the latest run, and would otherwise start empty.
    was_delivered = shown.run == run.serial - 1 or (
        shown.run == run.serial and not shown.was_written
    )
    is_on_show = shown.page == run.page and was_delivered and key in keys_sent()
    must_write = not is_on_show or key not in st.session_state or st.session_state[key] != value
    if must_write:
        st.session_state[key] = value
    shown.value, shown.page, shown.run, shown.was_written = value, run.page, run.serial, must_write
    return shown


def draw_receipt() -> None:
    """A hidden widget, drawn after all others. By its key, a message says which values it saw."""
    st.checkbox("Receipt", key=f"{_RECEIPT}{st.session_state.get(_N_REPLACED, 0)}")
