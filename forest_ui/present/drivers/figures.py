"""Bar charts of what matters, to the forest and to one row, and the map of rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forest_core.explain.importance import MARGIN, Importance
from forest_core.explain.shapley import Contributions
from forest_core.explain.similarity import RowMap
from forest_core.explain.votes.asked_row import row_name
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_ui.present import text, theme
from forest_ui.present.drivers import wording
from forest_ui.present.figures.parts import (
    Figure,
    axis,
    bars,
    class_marker,
    heading,
    marks,
    name_axis,
    whiskers,
)

_MOST_PUSHES = 8
_BAR_HEIGHT = 24
_LEGEND_CLASSES = 12


def _bar_layout(names: Sequence[str], x_axis: dict[str, Any], bar_height: int) -> dict[str, Any]:
    return {
        "height": 110 + bar_height * max(len(names), 4),
        "xaxis": {"zerolinecolor": theme.MUTED, "fixedrange": True} | x_axis,
        "yaxis": name_axis(names, length=45, downward=True),
        "showlegend": False,
    }


def importance_bars(
    dataset: Dataset,
    found: Importance,
    impurity: Floats | None = None,
    most: int = wording.MOST_BARS,
) -> Figure:
    """Permutation importance with 95% intervals, and impurity importance beside it if given.

    Each bar's customdata is the first column of its group.
    """
    ranked = found.scored or impurity is None
    shown = (found.order if ranked else np.argsort(-np.asarray(impurity), kind="stable"))[:most]
    groups = [found.groups[place] for place in shown]
    names = [wording.group_name(dataset, group) for group in groups]
    in_points = dataset.is_classification and found.measure == "error"
    scale, clear = 100 if in_points else 1, np.isin(shown, found.clear)
    rises, margins = found.mean[shown] * scale, MARGIN * found.error[shown] * scale
    members = [
        "<br>".join(text.plotly_text(text.column(dataset, column, 60)) for column in group[:12])
        for group in groups
    ]
    sizes = list(zip(members, rises, margins, strict=True))
    hover = [f"{name}<br>{text.number(rise)} ± {text.number(by, 2)}" for name, rise, by in sizes]
    colours = [theme.ACCENT if sure else theme.MUTED for sure in clear]
    firsts = [group[0] for group in groups]
    spans = whiskers([(rise, rise - by, rise + by) for _, rise, by in sizes])
    traces = [bars(rises, colours, hover, customdata=firsts, error_x=spans)]
    title = f"Rise in {wording.error_name(dataset, found)} when shuffled"
    title += " (percentage points)" if in_points else ""
    layout = _bar_layout(names, axis(title), _BAR_HEIGHT)
    headings = [heading("Permutation importance, on unseen rows")]
    if impurity is not None:
        shares = [float(impurity[list(group)].sum()) for group in groups]
        hover = [f"{n}<br>{text.percent(s, 1)}" for n, s in zip(members, shares, strict=True)]
        colour = theme.translucent(theme.MUTED, 0.55)
        traces.append(bars(shares, colour, hover, customdata=firsts, xaxis="x2"))
        layout["xaxis"]["domain"] = [0, 0.6]
        layout["xaxis2"] = axis(
            "Share of all gain", share=True, domain=[0.66, 1], rangemode="tozero", fixedrange=True
        )
        headings.append(heading("Impurity importance, on seen rows", "x2"))
        if not found.scored:
            del traces[0], headings[0]
            layout["xaxis"]["visible"], layout["xaxis2"]["domain"] = False, [0, 1]
            layout["yaxis"]["anchor"] = "x2"
    return {"data": traces, "layout": layout | {"annotations": headings}}


def waterfall(dataset: Dataset, found: Contributions) -> Figure:
    """From the average row's answer to this row's, a column at a time."""
    shown, rest = np.split(found.order, [_MOST_PUSHES + (dataset.n_features == _MOST_PUSHES + 1)])
    names = [
        f"{text.column(dataset, c, 20)} = {text.value(dataset.features[c], found.x[c], 20)}"
        for c in shown
    ]
    pushes = found.values[shown].tolist()
    if len(rest):
        names.append(f"{len(rest):,} other columns")
        pushes.append(float(found.values[rest].sum()))
    stops = found.base + np.cumsum([0, *pushes])
    span = float(np.ptp(stops))
    ends = [found.base, found.prediction]
    up, down = _push_colours(dataset, found.of_class)
    steps = bars(pushes, [up if push > 0 else down for push in pushes]) | {
        "base": stops[:-1].tolist(),
        "y": list(range(1, len(pushes) + 1)),
        "text": [wording.change(push, found.of_class) for push in pushes],
        "textposition": "outside",
        "cliponaxis": False,
        "width": 0.7,
        "hoverinfo": "skip",
    }
    thread = {
        "x": np.repeat(stops, 2).tolist(),
        "y": [y for step in range(len(stops)) for y in (step, step + 1)],
        "mode": "lines",
        "line": {"color": theme.translucent(theme.MUTED, 0.6), "width": 1},
        "zorder": -1,
        "hoverinfo": "skip",
    }
    totals = {
        "x": ends,
        "y": [0, len(pushes) + 1],
        "mode": "markers+text",
        "text": [f"<b>{wording.amount(end, found.of_class, span)}</b>" for end in ends],
        "textposition": "middle right",
        "marker": {"color": theme.INK, "size": 11, "symbol": "diamond"},
        "hoverinfo": "skip",
    }
    margin = 0.16 * (span or abs(found.base) or 1)
    title = text.capital(wording.quantity(dataset, found.of_class))
    x_axis = axis(title, share=found.of_class is not None) | {
        "range": [stops.min() - margin, stops.max() + margin],
        "zeroline": False,
    }
    layout = _bar_layout(["An average row", *names, "This row"], x_axis, _BAR_HEIGHT)
    return {"data": [steps, thread, totals], "layout": layout | {"margin": {"t": 8}}}


def _push_colours(dataset: Dataset, of_class: int | None) -> tuple[str, str]:
    """Upwards and downwards: each takes the colour of the class that it pushes towards."""
    if of_class is None:
        return theme.DIVERGING[2], theme.DIVERGING[0]
    other = theme.class_colour(1 - of_class) if dataset.n_classes == 2 else theme.MUTED
    return theme.class_colour(of_class), other


def row_map(dataset: Dataset, drawn: RowMap, row: int, place: Floats | None) -> Figure:
    """Each point's customdata is its row. `place` rings the selected row."""
    target, y = dataset.target, dataset.y[drawn.rows]

    def points(chosen: np.ndarray, name: str, marker: dict[str, Any]) -> dict[str, Any]:
        rows = drawn.rows[chosen]
        return {
            "x": drawn.places[chosen, 0].round(5).tolist(),
            "y": drawn.places[chosen, 1].round(5).tolist(),
            "customdata": rows.tolist(),
            "mode": "markers",
            "name": text.plotly_text(name),
            "marker": {"size": 6 if len(y) > 100 else 12, "opacity": 0.8} | marker,
            "hovertext": [
                text.plotly_text(f"{row_name(dataset, r)}: {text.answer(dataset, dataset.y[r])}")
                for r in rows
            ],
            "hoverinfo": "text",
        }

    if dataset.is_classification:
        traces = [
            points(y == k, text.answer(dataset, k, 20), class_marker(k))
            for k in np.unique(y).astype(int).tolist()
        ]
    else:
        bar = {"title": {"text": text.plotly_label(target.name), "side": "right"}, "thickness": 12}
        scale = [[0, theme.DIVERGING[0]], [0.5, theme.MUTED], [1, theme.DIVERGING[2]]]
        shades = {"color": y.tolist(), "colorscale": scale, "colorbar": bar}
        traces = [points(np.arange(len(y)), target.name, shades)]
    legend = dataset.is_classification and len(traces) <= _LEGEND_CLASSES
    if place is not None:
        label = text.plotly_text(row_name(dataset, row))
        name = {"text": [f"<b>{label}</b>"], "textposition": "top center"}
        ring = marks(place[:1], place[1:2], mode="markers+text", textfont={"shadow": "auto"})
        traces.append(ring | name)
    hidden = {"visible": False}
    layout = {"xaxis": hidden, "yaxis": hidden, "showlegend": legend, "height": 380}
    return {"data": traces, "layout": layout | {"margin": {"l": 30, "r": 30}}}
