"""The user's threshold, the class they look for, and how they want the rows split."""

from dataclasses import asdict

import streamlit as st

from forest_core.engine import Settings
from forest_core.evaluation.decisions import Threshold, default_positive
from forest_core.evaluation.folds import Scheme, time_columns
from forest_ui.page import workspace
from forest_ui.widgets.choices import choice, one_of, recall, remember

_SPLITS = {"random": "At random", "group": "By group", "time": "By time"}
_FILE_ORDER = ""  # no column has an empty name


def current_threshold() -> Threshold | None:
    """The user's decision threshold, or None for the majority vote."""
    saved = recall("threshold")
    return Threshold(**saved) if saved else None


def set_threshold(threshold: Threshold | None) -> None:
    if threshold and threshold.share == 0.5 and workspace().dataset.n_classes == 2:
        threshold = None  # this is the majority vote, which has its own rule for ties
    remember(positive=current_positive(), threshold=threshold and asdict(threshold))


def current_positive() -> int:
    """The class that the curves and the threshold are about."""
    threshold = current_threshold()
    if threshold is not None:
        return threshold.positive
    return int(recall("positive", default_positive(workspace().dataset)))


def set_tuned(settings: Settings | None, fair_score: str = "") -> None:
    """Note that a search chose these settings, and what they scored on held-back rows."""
    remember(tuned=settings and (settings, fair_score))


def tuning_caution(settings: Settings) -> str | None:
    """None unless a search chose these settings."""
    tuned, fair_score = recall("tuned") or (None, "")
    if tuned != settings:
        return None
    picked = "A search picked these settings on these same rows, which flatters."
    return f"{picked} {fair_score}".strip()


def current_scheme() -> Scheme | None:
    """How to split the rows. None while a group column has yet to be chosen."""
    by = recall("split_by", "random")
    if by == "group":
        return None if (column := recall("group_column")) is None else Scheme(by, column)
    return Scheme(by, _time_column() or None) if by == "time" else Scheme()


def scheme_controls() -> None:
    space = workspace()
    by = one_of(
        "Split the rows",
        "split_by",
        _SPLITS,
        help="By group, if several rows belong to one customer, patient or site. By time, if you "
        "will predict the future. Copies of a row always stay together.",
    )
    if by == "group":
        others = [name for name in space.table.frame.columns if name != space.plan.target]
        choice(
            st.selectbox,
            "Group column",
            "group_column",
            None,
            options=others,
            index=None,
            placeholder="Choose a column",
            width=220,
        )
    elif by == "time":
        choice(
            st.selectbox,
            "Time column",
            "time_column",
            _time_column(),
            options=[_FILE_ORDER, *time_columns(space.table.frame, space.plan.target)],
            format_func=lambda name: name or "(the order of the file)",
            width=220,
        )


def first_date_column() -> str | None:
    space = workspace()
    frame = space.table.frame
    columns = time_columns(frame, space.plan.target)
    return next((name for name in columns[:1] if frame[name].dtype.kind == "M"), None)


def _time_column() -> str:
    return str(recall("time_column", first_date_column() or _FILE_ORDER))
