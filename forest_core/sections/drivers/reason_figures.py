"""Pictures of reasons: one row's, step by step, and every row's at once."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from forest_core.engine.tree import Ints
from forest_core.explain.reasons import Reasons
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats
from forest_core.sections import text, theme
from forest_core.sections.drivers import wording
from forest_core.sections.drivers.figures import bar_layout
from forest_core.sections.drivers.row_wording import fact
from forest_core.sections.figures.parts import Figure, axis, bars

_MOST_PUSHES = 8
_SWARM_HEIGHT, _SWARM_BINS = 36, 80
_END_SHARE = 0.05  # of the rows, whose usual value names each end of a swarm
_SHADES = [[0, theme.SEQUENTIAL[0]], [0.4, theme.SEQUENTIAL[1]], [1, theme.SEQUENTIAL[2]]]


def waterfall(dataset: Dataset, found: Reasons) -> Figure:
    """From the average row's answer to that of the one row in `found`, a column at a time."""
    order, of_class = found.order()[0], found.of_class(0)
    # A bar for the rest would save no room if it stood for one column.
    n_shown = len(order) if len(order) == _MOST_PUSHES + 1 else _MOST_PUSHES
    shown, rest = np.split(order, [n_shown])
    names = [fact(dataset, column, found.X[0], 24) for column in shown]
    pushes = found.pushes[0, shown].tolist()
    if len(rest):
        names.append(f"{len(rest):,} other columns")
        pushes.append(float(found.pushes[0, rest].sum()))
    start = float(found.start[0])
    stops = start + np.cumsum([0, *pushes])
    span = float(np.ptp(stops))
    ends = [start, float(found.answer[0])]
    up, down = _push_colours(dataset, of_class)
    steps = bars(pushes, [up if push > 0 else down for push in pushes]) | {
        "base": stops[:-1].tolist(),
        "y": list(range(1, len(pushes) + 1)),
        "text": [wording.change(push, of_class) for push in pushes],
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
        "text": [f"<b>{wording.amount(end, of_class, span)}</b>" for end in ends],
        "textposition": "middle right",
        "marker": {"color": theme.INK, "size": 11, "symbol": "diamond"},
        "hoverinfo": "skip",
    }
    margin = 0.16 * (span or abs(start) or 1)
    title = text.capital(wording.quantity(dataset, of_class))
    x_axis = axis(title, share=of_class is not None) | {
        "range": [stops.min() - margin, stops.max() + margin],
        "zeroline": False,
    }
    one = dataset.noun.one
    layout = bar_layout([f"An average {one}", *names, f"This {one}"], x_axis)
    return {"data": [steps, thread, totals], "layout": layout | {"margin": {"t": 8}}}


def _push_colours(dataset: Dataset, of_class: int | None) -> tuple[str, str]:
    """Upwards and downwards: each takes the colour of the class that it pushes towards."""
    if of_class is None:
        return theme.DIVERGING[2], theme.DIVERGING[0]
    other = theme.class_colour(1 - of_class) if dataset.n_classes == 2 else theme.MUTED
    return theme.class_colour(of_class), other


def swarms(dataset: Dataset, found: Reasons, rows: Ints, columns: Sequence[int]) -> Figure:
    """A line of dots for each column, a dot for each row. Its customdata is its entry of `rows`."""
    of_class = found.of_class(0)
    scale = 1 if of_class is None else 100
    pushes = scale * found.pushes[:, list(columns)]
    low, high = pushes.min(), pushes.max()
    traces, ends = [], []
    for line, column in enumerate(columns):
        own, asked = pushes[:, line], dataset.columns[column]
        values = [text.column_value(asked, x, 22) for x in found.X]
        marker: Figure = {"size": 6, "color": theme.translucent(theme.MUTED, 0.6)}
        if asked.form in ("number", "scale", "date"):
            ranks = pd.Series(found.X[:, asked.places[0]]).rank(pct=True).round(2)
            marker |= {"color": ranks.astype(object).fillna(theme.MUTED).tolist()}
            marker |= {"coloraxis": "coloraxis", "line": {"width": 0.5, "color": theme.ACCENT}}
        dots = {"x": own.tolist(), "y": (line + _scatter(own, low, high)).round(3).tolist()}
        tips = {"hovertext": list(map(text.plotly_text, values)), "hoverinfo": "text"}
        traces.append(
            dots | tips | {"mode": "markers", "marker": marker, "customdata": rows.tolist()}
        )
        ends += _ends(own, values, line)
    title = f"Push on the {wording.quantity(dataset, of_class)}"
    if scale > 1:
        title += " (points)"
    room = 0.22 * (high - low or 1)
    names = [text.column_name(dataset, column, 45) for column in columns]
    layout = bar_layout(names, axis(title, range=[low - room, high + room]), _SWARM_HEIGHT)
    bar = {"tickvals": [0, 1], "ticktext": ["Low value", "High value"], "thickness": 10, "len": 0.6}
    shades = {"colorscale": _SHADES, "cmin": 0, "cmax": 1, "colorbar": bar}
    return {"data": traces, "layout": layout | {"annotations": ends, "coloraxis": shades}}


def _scatter(pushes: Floats, low: float, high: float) -> Floats:
    """Heights within a line that make it thick where the dots crowd."""
    bins = ((pushes - low) / (high - low or 1) * _SWARM_BINS).astype(np.int64)
    crowd = np.bincount(bins)[bins]
    spread = np.random.default_rng(0).uniform(-0.38, 0.38, len(pushes))
    return np.asarray(spread * np.sqrt(crowd / crowd.max()))


def _ends(pushes: Floats, values: list[str], line: int) -> list[Figure]:
    """The commonest value among the rows that are pushed furthest each way."""
    order, count = np.argsort(pushes), max(1, round(_END_SHARE * len(pushes)))
    sides = {"right": order[:count], "left": order[::-1][:count]}
    usual = [Counter(values[i] for i in rows).most_common(1)[0][0] for rows in sides.values()]
    look = {"y": line, "showarrow": False, "font": {"size": 11}, "borderpad": 5}
    return [
        look | {"x": float(pushes[rows[0]]), "xanchor": anchor, "text": text.plotly_text(words)}
        for (anchor, rows), words in zip(sides.items(), usual, strict=True)
        if usual[0] != usual[1]
    ]
