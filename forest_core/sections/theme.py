"""Colours and marks that read on both the light and the dark theme. Needs no Streamlit."""

import colorsys
from collections.abc import Sequence

# `chart` swaps these two for the viewer's text and background colours. Elsewhere they are
# the light theme's.
INK = "#1f2a24"
PAPER = "#fffffe"

ACCENT = "#2e8b62"  # the forest itself, where no class is meant
MUTED = "#858c89"  # baselines and context
HIGHLIGHT = "#d55e00"  # out-of-bag, mistakes, the thing to look at
SEQUENTIAL = ("#d5ecdf", "#6fbf98", "#1d6b49")  # low to high
DIVERGING = ("#2b83c6", "#d9dcda", "#e69f00")  # below, neutral, above
# A predicted number, low to high. Hue carries it, since paleness already means "drew this row".
NUMBER_SCALE = ("#5b8fd6", "#6fc39c", "#f0d73c")

# Okabe and Ito's colour-blind-safe set, with the blue lightened to hold on a dark page.
_CLASS_COLOURS = (
    "#e69f00", "#2b83c6", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d9c82b", "#8c8c8c",
)  # fmt: skip
_CLASS_SHAPES = (
    ("■", "square"), ("●", "circle"), ("▲", "triangle-up"), ("◆", "diamond"),
    ("▼", "triangle-down"), ("★", "star"), ("✚", "cross"),
)  # fmt: skip


def class_colour(index: int) -> str:
    """The colour of a class, by its place in the sorted classes, as #rrggbb."""
    if index < len(_CLASS_COLOURS):
        return _CLASS_COLOURS[index]
    golden_hue = index * 0.381966 % 1
    channels = colorsys.hls_to_rgb(golden_hue, (0.45, 0.58, 0.68)[index % 3], 0.55)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


def class_mark(index: int) -> str:
    """The class's shape as a character, so that colour is never the only cue."""
    return _CLASS_SHAPES[index % len(_CLASS_SHAPES)][0]


def class_symbol(index: int) -> str:
    """The same shape as a Plotly marker symbol."""
    return _CLASS_SHAPES[index % len(_CLASS_SHAPES)][1]


def shade(scale: Sequence[str], position: float) -> str:
    """The colour at a position from 0 to 1 along a scale of #rrggbb colours."""
    along = min(max(position, 0), 1) * (len(scale) - 1)
    low = min(int(along), len(scale) - 2)
    ends = zip(*(bytes.fromhex(colour[1:]) for colour in scale[low : low + 2]), strict=True)
    return "#" + bytes(round(a + (along - low) * (b - a)) for a, b in ends).hex()


def translucent(colour: str, opacity: float) -> str:
    """A #rrggbb colour that lets the page show through, whichever theme it has."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
