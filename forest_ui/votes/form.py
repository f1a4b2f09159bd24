"""The row's values as a form, built from the columns. Changing one asks "what if?"."""

import datetime as dt
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from forest_core.analysis.votes.subject import Subject, typical_row
from forest_core.tables.encoding import Dataset, Feature
from forest_ui import text
from forest_ui.page import controlled, memo, note
from forest_ui.state.cache import identity
from forest_ui.votes import wording
from forest_ui.widgets.paging import one_page
from forest_ui.widgets.subject import current_subject, select_row, set_subject

NEW_ROW = "your new row"

_FIELDS_A_PAGE = 12
_FIELDS_IN_VIEW = 7
_FORM_HEIGHT = 470  # cuts through a field, which shows that the list scrolls
_MOST_OPTIONS = 1000  # a longer list of categories is typed, not picked
_DAYS = {"min_value": dt.date.min, "max_value": dt.date.max}
_MOMENTS = {"min_value": dt.datetime.min, "max_value": dt.datetime.max}

_Field = tuple[Callable[..., Any], Any, dict[str, Any]]  # a widget, its value and its options


def what_if(subject: Subject) -> None:
    dataset = subject.dataset
    typed = subject.origin == NEW_ROW
    st.markdown("**Your new row**" if typed else "**What if…** change a value below")
    with st.container(horizontal=True, gap="xsmall"):
        if typed:
            st.button("Back to the table", on_click=select_row)
        else:
            st.button("New row", on_click=_start_new_row, args=(dataset,))
        st.button(
            "Start again" if typed else "Undo changes",
            on_click=set_subject,
            args=(subject.unchanged(),),
            disabled=not subject.changed,
        )
    features, changed = _features_shown(dataset), set(subject.changed)
    cautions = wording.cautions(subject)
    long = len(features) > _FIELDS_IN_VIEW
    with st.container(height=_FORM_HEIGHT if long else "content", border=False, gap="xsmall"):
        for j in features:
            _field(subject, j, j in changed and not typed)
            # Always drawn, so that the fields below keep their places and their focus.
            with st.empty():
                if j in cautions:
                    note(cautions[j])


def _start_new_row(dataset: Dataset) -> None:
    typical = memo(dataset, "typical row", lambda: typical_row(dataset))
    set_subject(Subject.of_values(dataset, NEW_ROW, typical))


def _features_shown(dataset: Dataset) -> list[int]:
    if dataset.n_features <= _FIELDS_A_PAGE:
        return list(range(dataset.n_features))
    wanted = st.text_input(
        "Find a column",
        key=f"votes_column_{identity(dataset)}",
        placeholder=f"Find among {dataset.n_features:,} columns",
        label_visibility="collapsed",
    ).casefold()
    found = [j for j, f in enumerate(dataset.features) if wanted.strip() in f.name.casefold()]
    if not found:
        note("No column has that in its name.")
    return found[one_page(len(found), _FIELDS_A_PAGE, f"votes_columns_{identity(dataset)}")]


def _field(subject: Subject, j: int, mark_change: bool) -> None:
    dataset, feature = subject.dataset, subject.dataset.features[j]
    build = {"category": _category, "date": _date, "number": _number}[feature.kind]
    widget, value, options = build(subject, j)
    label = text.md(text.shorten(feature.name, 60))
    if mark_change:
        label = f"**{label}** (was {text.md(text.shorten(feature.show(subject.original[j])))})"
    controlled(
        widget,
        label,
        current=value,
        on_change=lambda new: set_subject(current_subject(dataset).with_value(j, new)),
        key=f"votes_field_{j}_{identity(dataset)}",
        **options,
    )


def _category(subject: Subject, j: int) -> _Field:
    labels = subject.dataset.features[j].labels
    value = None if np.isnan(subject.x[j]) else subject.show(j)
    if len(labels) > _MOST_OPTIONS:
        return st.text_input, value or "", {"placeholder": "blank"}
    options = [*labels, *([value] if j in subject.new_levels else [])]
    more = {"index": None, "accept_new_options": True, "placeholder": "blank"}
    return st.selectbox, value, {"options": options} | more


def _number(subject: Subject, j: int) -> _Field:
    value = float(subject.x[j])
    step = memo(subject.dataset, ("step", j), lambda: _step(subject.dataset.features[j]))
    options = {"value": None, "step": step, "format": "%.15g", "placeholder": subject.show(j)}
    return st.number_input, value if math.isfinite(value) else None, options


def _step(feature: Feature) -> float:
    """A round number that crosses the column's range in 10 to 100 clicks."""
    values = feature.values[np.abs(feature.values) < 1e300]
    if len(values) < 2:
        return 1.0
    step = 10.0 ** (math.floor(math.log10(values[-1] - values[0])) - 1)
    return max(step, 1.0) if (values % 1 == 0).all() else step


def _date(subject: Subject, j: int) -> _Field:
    unit, ticks = subject.dataset.features[j].date_unit, subject.x[j]
    # The widget knows no seconds, and would report their loss as the user's change.
    shown = "datetime64[D]" if unit == "D" else "datetime64[m]"
    value = None if np.isnan(ticks) else np.datetime64(int(ticks), unit).astype(shown).item()
    widget, limits = (st.date_input, _DAYS) if unit == "D" else (st.datetime_input, _MOMENTS)
    return widget, value, {"value": None, "format": "YYYY-MM-DD"} | limits
