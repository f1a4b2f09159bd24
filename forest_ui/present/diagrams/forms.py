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

# What the widget shows instead of a form in a frame that is too small for it.
CRAMPED = {PANEL: replace(PANEL, width=500, height=240, text_width=150, level_gap=24)}
