"""The tally and the running share for one row, as Plotly figures in dicts."""

from typing import Any

import numpy as np

from forest_core.explain.votes.ballot import Ballot
from forest_core.sections import text, theme
from forest_core.sections.figures.parts import PLAIN_AXIS, Figure, reference, tree_axis

_CLASSES_FOLLOWED = 2
_MARKED_TREES = 30


def tally_figure(ballot: Ballot, before: Ballot | None = None) -> Figure:
    """A bar of class shares for all trees, and one for the out-of-bag trees or the row `before`."""
    oob_votes = ballot.out_of_bag
    counts = {text.all_trees(ballot.everyone.voters): ballot.everyone}
    if oob_votes is not None and oob_votes.voters:
        counts = {f"The {oob_votes.voters:,} out of bag": oob_votes} | counts
    if before is not None:
        counts = {"With your changes": ballot.everyone, "Without them": before.everyone}
    votes = np.array([count.totals for count in counts.values()]).astype(int)
    shares = votes / votes.sum(axis=1, keepdims=True)
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": (name := text.plotly_text(text.answer(ballot.dataset, c, 16))),
            "y": list(range(len(counts))),
            "x": shares[:, c].tolist(),
            "customdata": votes[:, c].tolist(),
            "text": [
                f"{theme.class_mark(c)} {name + ':' if share >= 0.4 else ''} {n}" if n else ""
                for n, share in zip(votes[:, c], shares[:, c], strict=True)
            ],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": "#000", "size": 15},
            "width": 0.5,
            "marker": {"color": theme.class_colour(c), "line": {"color": theme.PAPER, "width": 1}},
            "hovertemplate": f"{name}: %{{customdata}} (%{{x:.0%}})<extra></extra>",
        }
        for c in np.flatnonzero(votes.any(axis=0)).tolist()
    ]
    above = {"x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    layout = {
        "barmode": "stack",
        "showlegend": False,
        "xaxis": PLAIN_AXIS
        | {"range": [0, 1], "tickformat": ".0%", "dtick": 0.25, "fixedrange": True}
        | {"showgrid": False, "ticks": "outside"},
        "yaxis": PLAIN_AXIS | {"range": [1.3, -0.6], "visible": False, "fixedrange": True},
        "annotations": [above | {"y": i - 0.25, "text": who} for i, who in enumerate(counts)],
        "margin": {"l": 14, "r": 22, "t": 4, "b": 30},
    }
    return {"data": bars, "layout": layout}


def running_figure(ballot: Ballot, before: Ballot | None = None) -> Figure:
    """The leading classes' shares of the votes, or the mean answer, as trees are added."""
    dataset, n_trees = ballot.dataset, len(ballot.answers)
    series = [("all trees", "solid", ballot.running())]
    if ballot.out_of_bag is not None and ballot.out_of_bag.voters:
        series.append(("out of bag", "dot", ballot.running(only_judges=True)))
    if before is not None:
        series.append(("unchanged", "dot", before.running()))
    followed = _followed(ballot, before)
    lines: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines+markers" if n_trees <= _MARKED_TREES else "lines",
            "x0": 1,
            "y": shares[:, c].round(4) if dataset.is_classification else shares[:, c],
            "name": _name(ballot, c) if dash == "solid" else name,
            "showlegend": dash == "solid" or c == followed[0],
            "legendrank": 1 if dash == "solid" else 2,
            "cliponaxis": False,
            "line": {"color": _colour(ballot, c), "dash": dash, "width": 2.5},
            "marker": {"symbol": theme.class_symbol(c), "size": 7},
            "hovertemplate": f"{_name(ballot, c)}, {name}: "
            f"%{{y{':.0%' * dataset.is_classification}}}<extra></extra>",
        }
        for c in followed
        for name, dash, shares in series
    ]
    layout: dict[str, Any] = {
        "xaxis": tree_axis("Trees counted", n_trees),
        "yaxis": dict(PLAIN_AXIS),
        "hovermode": "x",
        "showlegend": True,
        "legend": {"x": -0.12, "font": {"size": 13}},
        "margin": {"l": 52, "r": 18, "t": 42, "b": 46},
    }
    if dataset.is_classification:
        layout["yaxis"] |= {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.5}
    elif ballot.truth is not None:
        lines.append(reference([0, n_trees + 1], [ballot.truth] * 2, "truth", theme.HIGHLIGHT))
    return {"data": lines, "layout": layout}


def _followed(ballot: Ballot, before: Ballot | None) -> list[int]:
    """Of two classes only the winner, since the other line would mirror it."""
    if not ballot.dataset.is_classification:
        return [0]
    votes = ballot.everyone.totals + (0 if before is None else before.everyone.totals / 2)
    if np.count_nonzero(votes) <= 2:
        return [int(ballot.everyone.answer)]
    leading = np.argsort(-votes, kind="stable")[:_CLASSES_FOLLOWED]
    return [int(c) for c in leading]


def _colour(ballot: Ballot, column: int) -> str:
    return theme.class_colour(column) if ballot.dataset.is_classification else theme.ACCENT


def _name(ballot: Ballot, column: int) -> str:
    if not ballot.dataset.is_classification:
        return "average"
    label = text.plotly_text(text.answer(ballot.dataset, column, 16))
    return f"{theme.class_mark(column)} {label}"
