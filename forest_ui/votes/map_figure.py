"""Two features as a map: one tree's regions beside the forest's."""

from typing import Any

import numpy as np

from forest_core.analysis.regions import Axis, Regions
from forest_core.analysis.subject import Subject
from forest_core.engine.tree import Ints
from forest_core.tables.encoding import Dataset
from forest_core.tables.features import Floats
from forest_ui import text, theme
from forest_ui.votes.looks import NUMBER_SCALE

Part = dict[str, Any]

_MILLISECONDS = {"D": 86_400_000, "s": 1000, "us": 0.001}
_FAINTEST, _STRONGEST = 0.12, 0.6  # opacity of a split vote, and of a unanimous one
_NAMED_SHARE = 0.04  # of the map; a smaller region has no room for its name
_CLASSES_IN_LEGEND = 8


def map_figure(
    regions: Regions,
    tree_answers: Floats,
    titles: tuple[str, str],
    dots: Ints,
    subject: Subject | None = None,
) -> Part:
    """Traces 0 and 1 are the tree's map and the forest's. A dot's customdata is its row."""
    dataset = regions.dataset
    maps = [(tree_answers, np.ones(regions.shape)), (regions.answers, regions.agreement)]
    sides = [{"xaxis": "x", "yaxis": "y"}, {"xaxis": "x2", "yaxis": "y2"}]
    traces = [_cells(regions, *cells) | side for cells, side in zip(maps, sides, strict=True)]
    rows, annotations = _dots(regions, dots), []
    for place, (side, title, (answers, _)) in enumerate(zip(sides, titles, maps, strict=True)):
        hidden = {"showlegend": False} if place else {}
        marker = [] if subject is None else [_marker(regions, subject)]
        traces += [trace | side | hidden for trace in [*rows, *marker]]
        top = {"xref": f"{side['xaxis']} domain", "yref": "paper", "x": 0, "y": 1}
        top |= {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        annotations.append(top | {"text": f"<b>{title}</b>"})
        on_map = {"xref": side["xaxis"], "yref": side["yaxis"]}
        annotations += [name | on_map for name in _region_names(regions, answers)]
    across = _axis(regions.across, subject)
    up = {"visible": False} if regions.up is None else _axis(regions.up, subject)
    layout: Part = {
        "xaxis": across | {"domain": [0, 0.485]},
        "xaxis2": across | {"domain": [0.515, 1], "matches": "x", "anchor": "y2"},
        "yaxis": up,
        "yaxis2": up | {"matches": "y", "anchor": "x2", "showticklabels": False, "title": None},
        "annotations": annotations,
        "legend": {"y": 1.07},
        "margin": {"t": 56},
    }
    if not dataset.is_classification:
        bar = {"thickness": 12, "outlinewidth": 0, "title": {"side": "right"} | _title(dataset)}
        scale = list(zip((0, 0.5, 1), NUMBER_SCALE, strict=True))
        layout["coloraxis"] = {"colorscale": scale, "colorbar": bar}
    return {"data": traces, "layout": layout}


def _title(dataset: Dataset) -> Part:
    return {"text": text.plotly_text(text.shorten(dataset.target.name))}


def _scale(axis: Axis | None) -> float:
    """Plotly counts dates in milliseconds."""
    is_date = axis is not None and axis.feature.kind == "date"
    return _MILLISECONDS[axis.feature.date_unit] if axis and is_date else 1


def _axis(axis: Axis, subject: Subject | None) -> Part:
    feature = axis.feature
    spec: Part = {
        "title": {"text": text.plotly_text(text.shorten(feature.name, 40))},
        "type": "date" if feature.kind == "date" else "linear",
        "range": (axis.edges[[0, -1]] * _scale(axis)).tolist(),
        "showgrid": False,
        "zeroline": False,
    }
    if feature.kind == "category":
        names = [feature.show(value) for value in axis.values]
        if subject is not None and axis.index in subject.new_levels:
            names[-1] = subject.show(axis.index)
        spec["tickvals"] = list(range(len(names)))
        spec["ticktext"] = [text.plotly_text(text.shorten(name, 14)) for name in names]
    return spec


def _cells(regions: Regions, answers: Floats, agreement: Floats) -> Part:
    dataset, up = regions.dataset, regions.up
    cells = {
        "type": "heatmap",
        "x": regions.across.edges * _scale(regions.across),
        "y": [-0.5, 0.5] if up is None else up.edges * _scale(up),
    }
    if not dataset.is_classification:
        hover = "%{z:,.4~r}<extra></extra>"
        return cells | {"z": answers, "coloraxis": "coloraxis", "hovertemplate": hover}
    # Each class has a band of the colour scale, within which it deepens with the agreement.
    classes, bands = np.unique(answers.astype(int), return_inverse=True)
    sureness = (agreement * dataset.n_classes - 1) / (dataset.n_classes - 1)
    scale = [
        [(band + end) / len(classes), theme.translucent(theme.class_colour(c), opacity)]
        for band, c in enumerate(classes.tolist())
        for end, opacity in ((0, _FAINTEST), (1, _STRONGEST))
    ]
    names = [text.plotly_text(text.shorten(dataset.target.labels[c], 20)) for c in classes]
    split = (agreement < 1).any()
    return cells | {
        "z": (bands.reshape(answers.shape) + 0.02 + 0.96 * sureness).round(3).tolist(),
        "zmin": 0,
        "zmax": len(classes),
        "colorscale": scale,
        "showscale": False,
        "text": np.array(names)[bands.reshape(answers.shape)].tolist(),
        "customdata": agreement.round(3).tolist() if split else None,
        "hovertemplate": f"%{{text}}{', %{customdata:.0%} of the votes' if split else ''}"
        "<extra></extra>",
    }


def _dots(regions: Regions, rows: Ints) -> list[Part]:
    dataset = regions.dataset
    places = regions.places(dataset.X[rows])
    # Rows of one category would lie on top of each other.
    nudges = np.random.default_rng(0).uniform(-0.3, 0.3, (2, len(rows)))
    x, y = (
        place + nudge if axis is None or axis.feature.kind == "category" else place * _scale(axis)
        for place, nudge, axis in zip(places, nudges, (regions.across, regions.up), strict=True)
    )
    truth = dataset.y[rows]

    def trace(chosen: Any, name: str, marker: Part) -> Part:
        shown = [text.plotly_text(text.shorten(dataset.target.show(t))) for t in truth[chosen]]
        numbers = dataset.row_numbers[rows[chosen]] + 1
        size = 11 if len(rows) < 40 else 6
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "legendgroup": name,
            "x": x[chosen],
            "y": y[chosen],
            "customdata": rows[chosen].tolist(),
            "text": [f"Row {n:,}: {label}" for n, label in zip(numbers, shown, strict=True)],
            "hovertemplate": "%{text}<extra></extra>",
            "marker": marker | {"size": size, "line": {"color": theme.INK, "width": 0.6}},
        }

    if not dataset.is_classification:
        return [trace(slice(None), "Rows", {"color": truth, "coloraxis": "coloraxis"})]
    classes = np.unique(truth).astype(int).tolist()
    if len(classes) > _CLASSES_IN_LEGEND:
        return [trace(slice(None), "Rows", _class_marker(truth.astype(int).tolist()))]
    names = [text.plotly_text(text.shorten(dataset.target.labels[c], 20)) for c in classes]
    return [
        trace(truth == c, name, {"color": theme.class_colour(c), "symbol": theme.class_symbol(c)})
        for c, name in zip(classes, names, strict=True)
    ]


def _class_marker(classes: list[int]) -> Part:
    return {
        "color": [theme.class_colour(c) for c in classes],
        "symbol": [theme.class_symbol(c) for c in classes],
    }


def _marker(regions: Regions, subject: Subject) -> Part:
    x, y = regions.places(subject.x[None])
    return {
        "type": "scatter",
        "mode": "markers",
        "name": subject.name,
        "legendgroup": "subject",
        "x": x * _scale(regions.across),
        "y": y * _scale(regions.up),
        "hoverinfo": "skip",
        "cliponaxis": False,
        "marker": {"symbol": "circle-cross-open", "size": 22, "color": theme.INK}
        | {"line": {"width": 2.5}},
    }


def _region_names(regions: Regions, answers: Floats) -> list[Part]:
    """Each large region's class, written in its cell nearest the middle of that class's cells."""
    if not regions.dataset.is_classification:
        return []
    names = []
    for c in np.unique(answers).astype(int).tolist():
        cells = np.argwhere(answers == c)
        if len(cells) < _NAMED_SHARE * answers.size:
            continue
        line, column = cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
        x, y = (
            0 if axis is None else axis.edges[i : i + 2].mean() * _scale(axis)
            for axis, i in ((regions.across, column), (regions.up, line))
        )
        label = text.plotly_text(text.shorten(regions.dataset.target.labels[c], 14))
        style = {"showarrow": False, "bgcolor": theme.PAPER, "opacity": 0.8, "yshift": 22}
        names.append(style | {"x": x, "y": y, "text": f"{theme.class_mark(c)} {label}"})
    return names
