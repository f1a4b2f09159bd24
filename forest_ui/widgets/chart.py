"""Plotly figures, redrawn in place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from forest_core.sections import theme
from forest_ui.widgets.component import component


@dataclass(frozen=True)
class Click:
    """The point that was clicked. `index` is [row, column] in a heat map."""

    trace: int
    index: Any
    x: Any
    y: Any
    customdata: Any


def chart(
    figure: Any,
    *,
    key: str,
    alt: str,
    height: int | None = None,
    on_click: Callable[[Click], None] | None = None,
    view: object = None,
) -> None:
    """Show a `go.Figure`, or the same as a plain dict, which is quicker to build.

    `alt` describes it to a screen reader. The zoom is kept until `view` changes, so pass what
    the axes stand for. The viewer's theme supplies fonts, grid and background.
    """
    spec = figure if isinstance(figure, dict) else figure.to_plotly_json()
    layout = {name: part for name, part in spec.get("layout", {}).items() if name != "template"}
    data = {
        "traces": spec["data"],
        "layout": layout | {"uirevision": str(view)},
        "height": height or layout.get("height") or 340,
        "alt": alt,
        "clickable": on_click is not None,
        "colours": {"ink": theme.INK, "paper": theme.PAPER, "accent": theme.ACCENT},
    }
    on_event = (lambda point: on_click(Click(**point))) if on_click else None
    component("shell/chart.js", data, key=key, on_event=on_event)
