"""A sample against the table and against theory, as Plotly figures in dicts."""

from typing import Any

import numpy as np

from forest_core.explain.trees.samples import MOST_REPEATS, Mix, Theory, TreeSample
from forest_core.features.feature import Floats
from forest_ui.present import text, theme
from forest_ui.present.class_styles import LETTER, PLAIN_AXIS
from forest_ui.present.figures.parts import Figure

_FIXED = PLAIN_AXIS | {"fixedrange": True}
_MARGIN = {"l": 58, "r": 18, "t": 42, "b": 46}


def mix_figure(mix: Mix) -> Figure:
    """Each class's share of the tree's draws, with its share of the whole table as a mark."""
    marks = ["" if c is None else f"{theme.class_mark(c)} " for c in mix.classes]
    names = [
        mark + text.plotly_label(label, 20) for mark, label in zip(marks, mix.labels, strict=True)
    ]
    colours = [theme.ACCENT if c is None else theme.class_colour(c) for c in mix.classes]
    places = list(range(len(names)))
    drawn = {
        "type": "bar",
        "orientation": "h",
        "showlegend": False,
        "y": places,
        "x": mix.drawn / mix.drawn.sum(),
        "customdata": mix.drawn.tolist(),
        "marker": {"color": colours},
        "hovertemplate": "%{customdata:,} of its draws (%{x:.1%})<extra></extra>",
    }
    whole = _reference("Whole table", "line-ns-open") | {
        "y": places,
        "x": mix.table / mix.table.sum(),
        "customdata": mix.table.tolist(),
        "hovertemplate": "%{customdata:,} of the table's rows (%{x:.1%})<extra></extra>",
    }
    layout = {
        "xaxis": _FIXED
        | {"tickformat": "~%", "rangemode": "tozero"}
        | {"title": {"text": "Share of its draws"}},
        "yaxis": _FIXED
        | {"tickvals": places, "ticktext": names, "autorange": "reversed", "showgrid": False},
        "bargap": 0.35,
        "showlegend": True,
        "margin": _MARGIN | {"l": 28 + LETTER * min(20, max(map(len, mix.labels)))},
    }
    return {"data": [drawn, whole], "layout": layout}


def repeats_figure(sample: TreeSample, theory: Theory) -> Figure:
    """How many rows were drawn 0, 1, 2, ... times."""
    times = [*map(str, range(MOST_REPEATS)), f"{MOST_REPEATS}+"]
    drawn = {
        "type": "bar",
        "name": "This tree",
        "x": times,
        "y": sample.repeats.tolist(),
        "marker": {"color": [theme.MUTED, *[theme.ACCENT] * MOST_REPEATS]},
        "showlegend": False,
        "hovertemplate": "Rows: %{y:,}<extra></extra>",
    }
    expected = _reference("In theory", "line-ew-open") | {
        "x": times,
        "y": theory.repeats.tolist(),
        "hovertemplate": "On average: %{y:,.1f}<extra></extra>",
    }
    layout = {
        "xaxis": _FIXED | {"type": "category", "title": {"text": "Times drawn"}},
        "yaxis": _FIXED | {"title": {"text": "Rows"}, "rangemode": "tozero"},
        "showlegend": True,
        "margin": _MARGIN,
    }
    return {"data": [drawn, expected], "layout": layout}


def distinct_figure(shares: Floats, theory: Theory, tree: int | None = None) -> Figure:
    """Every tree's share of distinct rows around the theory's, with one tree ringed."""
    n_trees, expected = len(shares), theory.distinct_share
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x0": 1,
        "y": shares,
        "marker": {"color": theme.ACCENT, "size": 8 if n_trees <= 150 else 4},
        "showlegend": False,
        "hovertemplate": "Tree %{x}: %{y:.1%}<extra></extra>",
    }
    line = {
        "type": "scatter",
        "mode": "lines",
        "name": f"In theory {text.percent(expected, 1)}",
        "x": [0, n_trees + 1],
        "y": [expected, expected],
        "line": {"color": theme.INK, "dash": "dash", "width": 2},
        "hoverinfo": "skip",
    }
    chosen = [] if tree is None else [tree]
    ring = _reference("", "circle-open") | {
        "x": [t + 1 for t in chosen],
        "y": shares[chosen],
        "showlegend": False,
        "hoverinfo": "skip",
    }
    reach = max(1.25 * float(np.abs(shares - expected).max()), 0.01)
    margin = max(0.5, 0.03 * n_trees)
    layout = {
        "xaxis": PLAIN_AXIS
        | {"title": {"text": "Tree"}, "range": [1 - margin, n_trees + margin]}
        | {"showgrid": False, "dtick": 1 if n_trees <= 12 else None},
        "yaxis": PLAIN_AXIS
        | {"tickformat": ".1~%"}
        | {"range": [max(expected - reach, -0.03), min(expected + reach, 1.03)]},
        "showlegend": True,
        "margin": _MARGIN,
    }
    return {"data": [dots, line, ring], "layout": layout}


def _reference(name: str, symbol: str) -> dict[str, Any]:
    marker = {"symbol": symbol, "size": 16, "color": theme.INK, "line": {"width": 3}}
    return {"type": "scatter", "mode": "markers", "name": name, "marker": marker}
