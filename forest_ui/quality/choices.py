"""What the user chose on the Quality and Tune pages. It lasts until the table or plan changes."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from forest_core.analysis.decisions import Threshold, default_positive
from forest_core.analysis.folds import Scheme, time_columns
from forest_ui.page import controlled, workspace

_SPLITS = {"random": "At random", "group": "By group", "time": "By time"}
_FILE_ORDER = ""  # no column has an empty name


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
