"""Figures of tuning results, as Plotly dicts."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from forest_core.features.dataset import Dataset
from forest_core.sections import theme
from forest_core.sections.figures.parts import (
    Figure,
    axis,
    error_axis,
    heading,
    line,
    name_axis,
    outline,
    upright_line,
)
from forest_core.sections.measures import error_text, in_units
from forest_core.tuning.search import Cell, Search, SettingsGrid
from forest_core.tuning.strength import TradeOff
from forest_ui.pages.tune.wording import LIMITS, cell_words, show_limit

_GAP = 0.025  # between the panels of the map
_TEXT_ROOM = 440  # font size × characters that fit across a panel
# Shades: not tried, the best, within noise of it, and from barely worse to the worst.
_EMPTY, _BEST, _CLOSE, _WORSE = 0.0, 0.2, 0.3, 0.5
_SHADES = (
    (_EMPTY, theme.MUTED, 0.12),
    (_BEST, theme.ACCENT, 0.7),
    (_CLOSE, theme.ACCENT, 0.3),
    (_WORSE, theme.HIGHLIGHT, 0.12),
    (1.0, theme.HIGHLIGHT, 0.6),
)


def search_figure(grid: SettingsGrid, present: Cell | None, search: Search | None = None) -> Figure:
    """A panel for each fraction. Cells within noise of the best share one colour, so that
    the map does not paint luck as a pattern."""
    styles = _cell_styles(search) if search else {}
    width = (1 + _GAP) / len(grid.fractions)
    limits = [show_limit(limit) for limit in grid.limits]
    layout: dict[str, Any] = {
        "height": 95 + 44 * len(limits),
        "yaxis": name_axis(limits, LIMITS[grid.kind], downward=True),
        "annotations": [],
        "shapes": [],
    }
    longest = len(error_text(search.dataset, search.dataset.baseline_error)) + 1 if search else 1
    font_size = int(np.clip(_TEXT_ROOM / (longest * len(grid.ms)), 9, 14))
    data = []
    for panel, fraction in enumerate(grid.fractions):
        number, start = str(panel + 1) if panel else "", panel * width
        cells = [[Cell(m, fraction, limit) for m in grid.ms] for limit in grid.limits]
        shown = [[styles.get(cell, (_EMPTY, "")) for cell in row] for row in cells]
        data.append(
            {
                "type": "heatmap",
                "xaxis": f"x{number}",
                "z": [[shade for shade, _ in row] for row in shown],
                "text": [[words for _, words in row] for row in shown],
                "texttemplate": "%{text}",
                "textfont": {"color": theme.INK, "size": font_size},
                "hovertext": [[cell_words(grid, cell) for cell in row] for row in cells],
                "hovertemplate": "%{hovertext}<br>%{text}<br>Click to use it<extra></extra>",
                "zmin": 0,
                "zmax": 1,
                "colorscale": [[at, theme.translucent(c, alpha)] for at, c, alpha in _SHADES],
                "showscale": False,
                "xgap": 2,
                "ygap": 2,
            }
        )
        domain = [start, min(1, start + width - _GAP)]
        ms = [str(m) for m in grid.ms]
        layout[f"xaxis{number}"] = name_axis(ms, "Features per split (m)", domain=domain)
        layout["annotations"].append(heading(f"Sample fraction {fraction:g}", f"x{number}"))
        if present and any(present in row for row in cells):
            frame = outline(grid.ms.index(present.m), grid.limits.index(present.limit))
            layout["shapes"].append(frame | {"xref": f"x{number}"})
    return {"data": data, "layout": layout}


def _cell_styles(search: Search) -> dict[Cell, tuple[float, str]]:
    """The shade and text of each cell that has a result."""
    best, close = search.best, search.within_noise()
    errors = {cell: t.error for cell, t in search.trials.items() if not math.isnan(t.error)}
    styles = {}
    for cell, error in errors.items():
        words = error_text(search.dataset, error)
        if cell == best:
            styles[cell] = _BEST, f"<b>★{words}</b>"
        elif cell in close:
            styles[cell] = _CLOSE, f"≈{words}"
        else:
            span = min(errors.values()), max(errors.values())
            styles[cell] = float(np.interp(error, span, (_WORSE, 1))), words
    return styles


def strength_figure(points: Sequence[TradeOff], ms: Sequence[int], present: int) -> Figure:
    lines = [
        _line(points, "Strength", [p.strength for p in points], theme.DIVERGING[0], "circle"),
        _line(points, "Correlation", [p.correlation for p in points], theme.DIVERGING[2], "square"),
    ]
    y_axis = axis("", rangemode="tozero", hoverformat=".3f")
    return {"data": lines, "layout": _against_m(ms, present, y_axis)}


def error_by_m_figure(
    dataset: Dataset, points: Sequence[TradeOff], ms: Sequence[int], present: int
) -> Figure:
    one = in_units(dataset, [point.tree_error for point in points]).tolist()
    whole = in_units(dataset, [point.forest_error for point in points]).tolist()
    lines = [
        _line(points, "One tree", one, theme.MUTED, "diamond"),
        _line(points, "The forest", whole, theme.ACCENT, "circle"),
    ]
    return {"data": lines, "layout": _against_m(ms, present, error_axis(dataset))}


def _line(
    points: Sequence[TradeOff], name: str, values: list[float], colour: str, symbol: str
) -> dict[str, Any]:
    return line([point.m for point in points], values, name, colour) | {
        "mode": "lines+markers",
        "marker": {"symbol": symbol, "size": 10},
        "hovertemplate": f"m = %{{x}}<br>{name}: %{{y}}<br>Click to use this m<extra></extra>",
    }


def _against_m(ms: Sequence[int], present: int, y_axis: dict[str, Any]) -> dict[str, Any]:
    ends = [-0.05, math.log10(ms[-1]) + 0.05]
    return {
        "height": 340,
        "showlegend": True,
        "xaxis": axis("Features per split (m)", type="log", tickvals=list(ms), range=ends),
        "yaxis": y_axis,
        "shapes": [upright_line(present, 1.5, name="Your m", showlegend=True)],
    }
