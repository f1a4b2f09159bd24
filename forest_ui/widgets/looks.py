"""What the tiles and figures of Samples and Votes share: colours, marks and axes."""

from collections.abc import Sequence
from typing import Any

from forest_core.tables.encoding import Dataset
from forest_ui import text, theme

Tile = dict[str, Any]

# Plotly draws a figure again for each axis that finds its own margin, so these figures give theirs.
PLAIN_AXIS = {"automargin": False, "zeroline": False}
LETTER = 7  # about how many pixels a tick label needs for each character

GREY = "#9aa39e"
# Low to high. Hue carries the value, since paleness already means "drew this row".
NUMBER_SCALE = ("#5b8fd6", "#6fc39c", "#f0d73c")
_CLASSES_LISTED = 12


def look_of(dataset: Dataset, answer: float, span: tuple[float, float] = (0, 0)) -> Tile:
    """A class's colour and shape, or a number shaded by its place in `span`."""
    if dataset.is_classification:
        return {"colour": theme.class_colour(int(answer)), "mark": theme.class_mark(int(answer))}
    low, high = span
    share = (answer - low) / (high - low) if high > low else 0.5
    return {"colour": theme.shade(NUMBER_SCALE, share), "mark": dataset.target.show(answer)}


def number_legend(dataset: Dataset, span: tuple[float, float]) -> list[Tile]:
    looks = [look_of(dataset, end, span) for end in sorted(set(span))]
    return [{"colour": look["colour"], "text": look["mark"]} for look in looks]


def class_legend(dataset: Dataset, classes: Sequence[int]) -> list[Tile]:
    entries = [
        look_of(dataset, c) | {"text": text.shorten(dataset.target.labels[c])}
        for c in classes[:_CLASSES_LISTED]
    ]
    if hidden := len(classes) - len(entries):
        entries.append({"mark": "…", "text": text.count(hidden, "more class", "more classes")})
    return entries
