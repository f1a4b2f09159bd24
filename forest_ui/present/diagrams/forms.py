"""The shapes that a tree diagram comes in. Lengths are CSS pixels."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Form:
    """A tree is unfolded as far as fits in `width` x `height` at full size."""

    width: float
    height: float
    font: float = 13
    text_width: float = 138
    most_lines: int = 3
    most_levels: int = 4  # category names shown in a question
    level_gap: float = 33
    thickest_edge: float = 16
    shows_draws: bool = True
    path_alone: bool = False

    @property
    def line_height(self) -> float:
        return self.font + 2


PANEL = Form(
    width=530,
    height=288,
    font=12,
    text_width=116,
    most_levels=3,
    level_gap=28,
    thickest_edge=10,
    shows_draws=False,
)
PAGE = Form(width=660, height=510)
HALF = Form(width=490, height=440, font=12, text_width=112, most_levels=3)
WIDE = Form(width=1040, height=620, text_width=170)
PATH = replace(
    PAGE, text_width=420, most_levels=8, level_gap=26, shows_draws=False, path_alone=True
)

_LEAST_ZOOM, _MOST_ZOOM = 1.05, 1.8
_MARGINS = 22


def fitted_form(width: float, height: float) -> Form:
    """For a frame of this size. A larger frame gets larger labels as well as more of them."""
    width, height = (min(max(float(length), 120), 4000) for length in (width, height))
    zoom = min(max(min(height / 280, width / 560), _LEAST_ZOOM), _MOST_ZOOM)
    width, height = width / zoom, height / zoom - _MARGINS
    return replace(
        PANEL, width=width, height=height, text_width=min(170, width / 2.7), level_gap=22
    )
