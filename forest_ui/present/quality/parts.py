"""Pieces that the figures of the Quality and Tune pages share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from forest_core.evaluation.scores import Estimate, Judged
from forest_ui.present import theme
from forest_ui.present.figures.parts import Figure
from forest_ui.present.measures import in_units
from forest_ui.present.quality.wording import error_name, show_error, show_interval


def axis(title: str, share: bool = False, **options: Any) -> dict[str, Any]:
    return (
        {"title": {"text": title, "font": {"size": 14}}}
        | ({"tickformat": ".3~%"} if share else {})
        | options
    )


def named_axis(
    names: Sequence[str], title: str = "", downward: bool = False, **options: Any
) -> dict[str, Any]:
    """Places 0, 1, 2 with names. A category axis would merge names that look alike."""
    ends = [-0.5, len(names) - 0.5]
    return axis(
        title,
        tickvals=list(range(len(names))),
        ticktext=list(names),
        range=ends[::-1] if downward else ends,
        tickfont={"size": 14 if len(names) < 12 else 11},
        ticks="",
        ticklabelstandoff=6,
        showgrid=False,
        zeroline=False,
        fixedrange=True,
        **options,
    )


def whiskers(estimates: Sequence[Estimate]) -> dict[str, Any]:
    return {
        "array": [estimate.high - estimate.value for estimate in estimates],
        "arrayminus": [estimate.value - estimate.low for estimate in estimates],
        "color": theme.INK,
        "thickness": 1.2,
    }


def reference(x: Sequence[float], y: Sequence[float], name: str) -> dict[str, Any]:
    """A dashed line to judge the data against."""
    line = {"color": theme.MUTED, "dash": "dash", "width": 2}
    look = {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip"}
    return look | {"x": list(x), "y": list(y), "name": name}


def outline(x: int, y: int) -> dict[str, Any]:
    """A frame round one cell of a heat map."""
    corners = {"x0": x - 0.48, "x1": x + 0.48, "y0": y - 0.48, "y1": y + 0.48}
    return {"type": "rect", "line": {"color": theme.INK, "width": 2.5}} | corners


class Contender(NamedTuple):
    name: str
    judged: Judged
    remark: str = ""
    main: bool = False


def contest_figure(contenders: Sequence[Contender], equal_classes: bool) -> Figure:
    """Errors with their 95% intervals, one under another."""
    dataset = contenders[0].judged.dataset
    errors = [contender.judged.error(equal_classes) for contender in contenders]
    shown = [Estimate(*in_units(dataset, error).tolist()) for error in errors]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [error.value for error in shown],
        "y": list(range(len(shown))),
        "error_x": whiskers(shown),
        "width": 0.55,
        "marker": {"color": [theme.ACCENT if c.main else theme.MUTED for c in contenders]},
        "hovertext": [f"95% interval {show_interval(dataset, error)}" for error in errors],
        "hoverinfo": "text",
    }
    names = [
        f"{c.name}{f' ({c.remark})' if c.remark else ''}  <b>{show_error(dataset, e.value)}</b>"
        for c, e in zip(contenders, errors, strict=True)
    ]
    title = f"{error_name(dataset, equal_classes)}, with its 95% interval. Shorter is better."
    layout = {
        "height": 70 + 34 * len(names),
        "margin": {"t": 5},
        "xaxis": axis(title, share=dataset.is_classification, rangemode="tozero"),
        "yaxis": named_axis(names, downward=True),
    }
    return {"data": [bars], "layout": layout}
