"""What the tiles of Samples and Votes share: colours, marks and legends."""

from collections.abc import Sequence
from typing import Any

from forest_core.features.dataset import Dataset
from forest_core.sections import text, theme

Tile = dict[str, Any]

GREY = "#9aa39e"
_CLASSES_LISTED = 12


def look_of(dataset: Dataset, answer: float, span: tuple[float, float] = (0, 0)) -> Tile:
    """A class's colour and shape, or a number shaded by its place in `span`."""
    if dataset.is_classification:
        return {"colour": theme.class_colour(int(answer)), "mark": theme.class_mark(int(answer))}
    low, high = span
    share = (answer - low) / (high - low) if high > low else 0.5
    colour = theme.shade(theme.NUMBER_SCALE, share)
    return {"colour": colour, "mark": dataset.target.show(answer)}


def number_legend(dataset: Dataset, span: tuple[float, float]) -> list[Tile]:
    tiles = [look_of(dataset, end, span) for end in sorted(set(span))]
    ends = ("low: ", "high: ") if len(tiles) > 1 else ("",)
    return [
        {"colour": tile["colour"], "text": end + tile["mark"]}
        for end, tile in zip(ends, tiles, strict=True)
    ]


def class_legend(dataset: Dataset, classes: Sequence[int]) -> list[Tile]:
    entries = [
        look_of(dataset, c) | {"text": text.answer(dataset, c)} for c in classes[:_CLASSES_LISTED]
    ]
    if hidden := len(classes) - len(entries):
        entries.append({"mark": "…", "text": text.count(hidden, "more class", "more classes")})
    return entries
