"""The lessons' line charts, as Plotly dicts, and errors in the units people read."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from forest_core.features.dataset import Dataset
from forest_ui.present import text, theme
from forest_ui.present.figures.parts import Figure
from forest_ui.present.measures import in_units


def line(
    x: ArrayLike, y: ArrayLike, name: str, colour: str, dash: str = "solid", **more: Any
) -> Figure:
    style = {"color": colour, "dash": dash, "width": 3}
    points = {"x": np.asarray(x).tolist(), "y": np.asarray(y).tolist()}
    return {"type": "scatter", "mode": "lines", "name": name, "line": style, **points, **more}


def dot(x: float, y: float, colour: str) -> Figure:
    """Marks where the slider stands."""
    marker = {"color": colour, "size": 15, "line": {"color": theme.PAPER, "width": 2}}
    return line([x], [y], "", colour, mode="markers", marker=marker, showlegend=False)


def axis(title: str, low: float | None = None, high: float | None = None, **more: Any) -> Figure:
    """With a fixed range, so that the picture holds still as its line grows."""
    span = {}
    if low is not None and high is not None:
        room = 0.04 * (high - low) or 0.5
        span = {"range": [low - room, high + room]}
    return {"title": {"text": text.plotly_text(title)}, "fixedrange": True, **span, **more}


def figure(traces: list[Figure], x: Figure, y: Figure) -> Figure:
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, "showlegend": True}}


def error_name(dataset: Dataset) -> str:
    return "Error" if dataset.is_classification else "Error (RMSE)"


def error_axis(dataset: Dataset, highest: float) -> Figure:
    ticks = {"tickformat": ".0%", "hoverformat": ".1%"} if dataset.is_classification else {}
    return axis(error_name(dataset), 0, float(in_units(dataset, highest)) or 1, **ticks)
