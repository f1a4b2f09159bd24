"""Pieces of Plotly figures that several pages use."""

from collections.abc import Sequence
from typing import Any

from forest_ui.present import text, theme

Figure = dict[str, Any]


def name_ticks(names: Sequence[str], length: int) -> dict[str, Any]:
    """Users' names at places 0, 1, ..., since a category axis would merge "1" with "01"."""
    labels = [text.plotly_label(name, length) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": labels, "zeroline": False}


def name_axis(names: Sequence[str], length: int = 34) -> dict[str, Any]:
    return name_ticks(names, length) | {"showgrid": False, "fixedrange": True}


def upright_line(x: object, width: float = 1, **more: Any) -> dict[str, Any]:
    """A dotted shape from the bottom of the plot to its top."""
    line = {"color": theme.INK, "width": width, "dash": "dot"}
    ends = {"x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "line", "line": line} | ends | more
