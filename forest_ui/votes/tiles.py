"""Groups of small buttons, each standing for a tree or a row."""

from collections.abc import Callable, Sequence
from typing import Any

from forest_core.tables.encoding import Dataset
from forest_ui import text, theme
from forest_ui.page import component

Tile = dict[str, Any]

GREY = "#9aa39e"
_LOW, _HIGH = (213, 236, 223), (58, 160, 115)  # light enough for black text throughout
_CLASSES_LISTED = 12


def tile_groups(
    groups: dict[str, list[Tile]],
    *,
    key: str,
    size: str,
    legend: Sequence[Tile] = (),
    on_select: Callable[..., None] | None = None,
) -> None:
    """Titled groups, side by side. A click calls `on_select(**tile["choice"])`.

    A tile has a `tip`, and may have `name`, `mark`, `badges`, `colour`, `pale`, `ringed` and
    `selected`. A legend entry has the same, with `text`. The sizes are those in tiles.css.
    """
    data = {
        "groups": [{"title": title, "tiles": tiles} for title, tiles in groups.items()],
        "legend": list(legend),
        "size": size,
    }
    on_event = (lambda choice: on_select(**choice)) if on_select else None
    component("votes/tiles.js", data, key=key, on_event=on_event, css="votes/tiles.css")


def look_of(dataset: Dataset, answer: float, span: tuple[float, float] = (0, 0)) -> Tile:
    """A class's colour and shape, or a number shaded by its place in `span`."""
    if dataset.is_classification:
        return {"colour": theme.class_colour(int(answer)), "mark": theme.class_mark(int(answer))}
    low, high = span
    share = (answer - low) / (high - low) if high > low else 0.5
    channels = (round(a + share * (b - a)) for a, b in zip(_LOW, _HIGH, strict=True))
    return {"colour": f"#{bytes(channels).hex()}", "mark": dataset.target.show(answer)}


def class_legend(dataset: Dataset, classes: Sequence[int]) -> list[Tile]:
    entries = [
        look_of(dataset, c) | {"text": text.shorten(dataset.target.labels[c])}
        for c in classes[:_CLASSES_LISTED]
    ]
    if hidden := len(classes) - len(entries):
        entries.append({"mark": "…", "text": text.count(hidden, "more class", "more classes")})
    return entries
