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
from forest_ui.present.figures.parts import Figure, name_axis

_MOST_PUSHES = 8
_LABEL = 34
_BAR_HEIGHT = 24
_LEGEND_CLASSES = 12


def label(words: str, length: int = _LABEL) -> str:
    return text.plotly_label(words, length)


def axis_title(words: str) -> dict[str, str]:
    return {"text": label(words[:1].upper() + words[1:], 60)}


def _bar_layout(names: Sequence[str], x_axis: dict[str, Any], bar_height: int) -> dict[str, Any]:
    return {
        "height": 110 + bar_height * max(len(names), 4),
        "xaxis": {"zerolinecolor": theme.MUTED, "fixedrange": True} | x_axis,
        "yaxis": name_axis(names) | {"range": [len(names) - 0.5, -0.5], "ticklabelstandoff": 6},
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
    names = [wording.group_name(dataset, group, _LABEL - 12 * (len(group) > 2)) for group in groups]
    in_points = dataset.is_classification and found.measure == "error"
    scale, clear = 100 if in_points else 1, np.isin(shown, found.clear)
    rises, margins = found.mean[shown] * scale, MARGIN * found.error[shown] * scale
    members = [
        "<br>".join(label(dataset.features[column].name, 60) for column in group[:12])
        for group in groups
    ]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(groups))),
        "customdata": [group[0] for group in groups],
        "hoverinfo": "text",
    }
    traces = [
        bars
        | {
            "x": rises.tolist(),
            "marker": {"color": [theme.ACCENT if sure else theme.MUTED for sure in clear]},
            "error_x": {"array": margins.tolist(), "color": theme.INK, "thickness": 1.2},
            "hovertext": [
                f"{name}<br>{text.number(rise)} ± {text.number(margin, 2)}"
                for name, rise, margin in zip(members, rises, margins, strict=True)
            ],
        }
    ]
    title = f"Rise in {wording.error_name(dataset, found)} when shuffled"
    title += " (percentage points)" if in_points else ""
    layout = _bar_layout(names, {"title": axis_title(title)}, _BAR_HEIGHT)
    headings = [("x domain", "Permutation importance, on unseen rows")]
    if impurity is not None:
        shares = [float(impurity[list(group)].sum()) for group in groups]
        hover = [f"{n}<br>{text.percent(s, 1)}" for n, s in zip(members, shares, strict=True)]
        colour = theme.translucent(theme.MUTED, 0.55)
        traces.append(
            bars | {"x": shares, "xaxis": "x2", "marker": {"color": colour}, "hovertext": hover}
        )
        layout["xaxis"]["domain"] = [0, 0.6]
        layout["xaxis2"] = {
            "domain": [0.66, 1],
            "title": axis_title("Share of all gain"),
            "tickformat": "~%",
            "rangemode": "tozero",
            "fixedrange": True,
        }
        headings.append(("x2 domain", "Impurity importance, on seen rows"))
        if not found.scored:
            del traces[0], headings[0]
            layout["xaxis"]["visible"], layout["xaxis2"]["domain"] = False, [0, 1]
            layout["yaxis"]["anchor"] = "x2"
    top = {"x": 0, "xanchor": "left", "y": 1, "yref": "paper", "yanchor": "bottom"}
    layout["annotations"] = [
        top | {"xref": axis, "text": f"<b>{words}</b>", "showarrow": False}
        for axis, words in headings
    ]
    return {"data": traces, "layout": layout}


def waterfall(dataset: Dataset, found: Contributions) -> Figure:
    """From the average row's answer to this row's, a column at a time."""
    shown, rest = np.split(found.order, [_MOST_PUSHES + (dataset.n_features == _MOST_PUSHES + 1)])
    features = [dataset.features[column] for column in shown]
    names = [
        f"{text.shorten(feature.name, 18)} = {wording.cell(feature, value)}"
        for feature, value in zip(features, found.x[shown], strict=True)
    ]
    pushes = found.values[shown].tolist()
    if len(rest):
        names.append(f"{len(rest):,} other columns")
        pushes.append(float(found.values[rest].sum()))
    stops = found.base + np.cumsum([0, *pushes])
    span = float(np.ptp(stops))
    ends = [found.base, found.prediction]
    up, down = _push_colours(dataset, found.of_class)
    steps = {
        "type": "bar",
        "orientation": "h",
        "x": pushes,
        "base": stops[:-1].tolist(),
        "y": list(range(1, len(pushes) + 1)),
        "text": [wording.change(push, found.of_class) for push in pushes],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": [up if push > 0 else down for push in pushes]},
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
    marks = {
        "x": ends,
        "y": [0, len(pushes) + 1],
        "mode": "markers+text",
        "text": [f"<b>{wording.amount(end, found.of_class, span)}</b>" for end in ends],
        "textposition": "middle right",
        "marker": {"color": theme.INK, "size": 11, "symbol": "diamond"},
        "hoverinfo": "skip",
    }
    margin = 0.16 * (span or abs(found.base) or 1)
    x_axis = {
        "title": axis_title(wording.quantity(dataset, found.of_class)),
        "range": [stops.min() - margin, stops.max() + margin],
        "tickformat": "" if found.of_class is None else "~%",
        "zeroline": False,
    }
    layout = _bar_layout(["An average row", *names, "This row"], x_axis, _BAR_HEIGHT)
    return {"data": [steps, thread, marks], "layout": layout | {"margin": {"t": 8}}}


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
            "name": label(name, 20),
            "marker": {"size": 6 if len(y) > 100 else 12, "opacity": 0.8} | marker,
            "hovertext": [
                label(f"{row_name(dataset, r)}: {target.show(dataset.y[r])}", 60) for r in rows
            ],
            "hoverinfo": "text",
        }

    if dataset.is_classification:
        traces = [
            points(
                y == k,
                target.labels[k],
                {"color": theme.class_colour(k), "symbol": theme.class_symbol(k)},
            )
            for k in np.unique(y).astype(int).tolist()
        ]
    else:
        bar = {"title": {"text": label(target.name, 30), "side": "right"}, "thickness": 12}
        scale = [[0, theme.DIVERGING[0]], [0.5, theme.MUTED], [1, theme.DIVERGING[2]]]
        shades = {"color": y.tolist(), "colorscale": scale, "colorbar": bar}
        traces = [points(np.arange(len(y)), target.name, shades)]
    legend = dataset.is_classification and len(traces) <= _LEGEND_CLASSES
    if place is not None:
        traces.append(
            {
                "x": [place[0]],
                "y": [place[1]],
                "mode": "markers+text",
                "text": [f"<b>{row_name(dataset, row)}</b>"],
                "textposition": "top center",
                "textfont": {"shadow": "auto"},
                "cliponaxis": False,
                "marker": {
                    "symbol": "circle-open",
                    "size": 18,
                    "color": theme.INK,
                    "line": {"width": 3},
                },
                "showlegend": False,
                "hoverinfo": "skip",
            }
        )
    hidden = {"visible": False}
    layout = {"xaxis": hidden, "yaxis": hidden, "showlegend": legend, "height": 380}
    return {"data": traces, "layout": layout | {"margin": {"l": 30, "r": 30}}}
