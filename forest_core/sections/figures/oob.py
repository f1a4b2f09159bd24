"""Out-of-bag error as trees are added."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from forest_core.engine import Forest
from forest_core.features.feature import Floats
from forest_core.sections import text, theme
from forest_core.sections.figures.parts import error_axis, line, reference, tree_axis

_MARKED_TREES = 40


def errors_in_units(forest: Forest) -> tuple[Floats, float, str]:
    """The curve and the baseline, as shares wrong or as RMSE, and the baseline's name."""
    dataset, error = forest.dataset, forest.oob_curve.error
    if not dataset.is_classification:
        return np.sqrt(error), math.sqrt(dataset.baseline_error), "Always answering the average"
    commonest = text.answer(dataset, dataset.baseline_answer)
    return error, dataset.baseline_error, f"Always answering {commonest}"


def oob_curve_figure(forest: Forest, last_tree: int | None = None) -> dict[str, Any]:
    """A Plotly figure as a dict. The axis runs to `last_tree`, to hold still while trees arrive."""
    dataset, scored = forest.dataset, forest.oob_curve.scored
    last_tree = max(last_tree or 0, forest.n_trees)
    error, baseline, guess = errors_in_units(forest)
    shown = "%{y:.1%} wrong" if dataset.is_classification else "off by %{y:,.4~r}"
    all_rows = text.plotly_text(dataset.noun.counted(dataset.n_rows))
    curve = line(range(1, forest.n_trees + 1), error, "OOB error", theme.ACCENT) | {
        "customdata": scored.tolist(),
        "mode": "lines+markers" if forest.n_trees <= _MARKED_TREES else "lines",
        "marker": {"size": 7},
        "cliponaxis": False,
        "hovertemplate": f"{shown}<br>%{{customdata:,}} of {all_rows} scored<extra></extra>",
    }
    always = reference([0, last_tree + 1], [baseline, baseline], guess)
    top = 1.1 * float(np.fmax.reduce(error, initial=baseline))
    layout: dict[str, Any] = {
        "xaxis": tree_axis("Number of trees", last_tree),
        "yaxis": error_axis(dataset) | {"range": [0, top]},
        "hovermode": "x",
        "margin": {"l": 58, "r": 12, "t": 28, "b": 44},
    }
    if not scored[-1]:
        middle = {"x": 0.5, "y": 0.45, "xref": "paper", "yref": "paper", "showarrow": False}
        words = text.plotly_text(f"No {dataset.noun.one} is out of bag")
        layout["annotations"] = [middle | {"text": words}]
    return {"data": [curve, always], "layout": layout}
