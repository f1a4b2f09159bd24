"""Out-of-bag error as trees are added."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from forest_core.engine import Forest
from forest_core.features.feature import Floats
from forest_ui.present import text, theme

_MARKED_TREES = 40


def errors_in_units(forest: Forest) -> tuple[Floats, float, str]:
    """The curve and the baseline, as shares wrong or as RMSE, and the baseline's name."""
    dataset, error = forest.dataset, forest.oob_curve.error
    if not dataset.is_classification:
        return np.sqrt(error), math.sqrt(dataset.baseline_error), "Always answering the average"
    commonest = text.shorten(dataset.target.show(dataset.baseline_answer))
    return error, dataset.baseline_error, f"Always answering {commonest}"


def oob_curve_figure(forest: Forest, last_tree: int | None = None) -> dict[str, Any]:
    """A Plotly figure as a dict. The axis runs to `last_tree`, to hold still while trees arrive."""
    dataset, scored = forest.dataset, forest.oob_curve.scored
    last_tree = max(last_tree or 0, forest.n_trees)
    error, baseline, guess = errors_in_units(forest)
    if dataset.is_classification:
        title, shown = "Rows wrong", "%{y:.1%} wrong"
    else:
        title, shown = "Typical miss (RMSE)", "off by %{y:,.4~r}"
    curve = {
        "type": "scatter",
        "name": "OOB error",
        "x": list(range(1, forest.n_trees + 1)),
        "y": error.tolist(),
        "customdata": scored.tolist(),
        "mode": "lines+markers" if forest.n_trees <= _MARKED_TREES else "lines",
        "line": {"color": theme.ACCENT, "width": 3},
        "marker": {"size": 7},
        "cliponaxis": False,
        "hovertemplate": f"{shown}<br>%{{customdata:,}} of {dataset.n_rows:,} rows scored"
        "<extra></extra>",
    }
    always = {
        "type": "scatter",
        "name": text.plotly_text(guess),
        "x": [0, last_tree + 1],
        "y": [baseline, baseline],
        "mode": "lines",
        "line": {"color": theme.MUTED, "dash": "dash", "width": 2},
        "hoverinfo": "skip",
    }
    margin = max(0.3, 0.01 * last_tree)
    layout: dict[str, Any] = {
        "xaxis": {
            "title": {"text": "Number of trees"},
            "range": [1 - margin, last_tree + margin],
            "showgrid": False,
            "zeroline": False,
            **({"dtick": 1} if last_tree <= 12 else {}),
        },
        "yaxis": {
            "title": {"text": title},
            "range": [0, 1.1 * float(np.fmax.reduce(error, initial=baseline))],
            "tickformat": "~%" if dataset.is_classification else "",
            "automargin": not dataset.is_classification,
        },
        "hovermode": "x",
        "margin": {"l": 58, "r": 12, "t": 28, "b": 44},
    }
    if not scored[-1]:
        middle = {"x": 0.5, "y": 0.45, "xref": "paper", "yref": "paper", "showarrow": False}
        layout["annotations"] = [middle | {"text": "No row is out of bag"}]
    return {"data": [curve, always], "layout": layout}
