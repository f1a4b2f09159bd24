"""What one node's box says, and how much room that takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forest_core.engine import NodeStats, Split, Tree
from forest_core.features.dataset import Dataset
from forest_core.sections.text import abridge, count, shorten
from forest_ui.present.diagrams.forms import Form
from forest_ui.present.diagrams.text import printable, width_of, wrap

PADDING = 5.0
BAR = 6.0
_NARROWEST = 56.0
_CLASSES_NAMED = 6
_LEVELS_IN_DESCRIPTION = 40
_BOLD = 1.08
_SHORTEST_NAME = 6


@dataclass(frozen=True)
class Box:
    node: int
    is_leaf: bool
    lines: tuple[str, ...]
    footer: str
    skipped: int
    description: str  # nothing shortened: for the tooltip and screen readers
    width: float
    height: float


def class_mix(tree: Tree, stats: NodeStats, node: int) -> str:
    """For example "Adelie 40, Gentoo 3", commonest first; for regression, the mean."""
    target = tree.dataset.target
    if not tree.dataset.is_classification:
        return f"mean {target.show(stats.prediction[node])}"
    counts = stats.class_counts[node]
    present = [c for c in np.argsort(-counts, kind="stable").tolist() if counts[c]]
    named = [f"{target.labels[c]}: {counts[c]:,}" for c in present[:_CLASSES_NAMED]]
    if others := len(present) - len(named):
        named.append(count(others, "other class", "other classes"))
    return ", ".join(named)


def make_box(
    tree: Tree, stats: NodeStats, node: int, split: Split | None, form: Form, skipped: int
) -> Box:
    """Without a split, the node is shown as a leaf, with `skipped` questions folded above it."""
    draws = count(int(stats.draws[node]), "draw")
    if split is None:
        target, tie = tree.dataset.target, " (tie)" if stats.tied[node] else ""
        answer = target.show(stats.prediction[node])
        lines = _name_lines(answer, target.labels, form.text_width / _BOLD, form.font, 2, tie)
        heading = f"Answer: {answer}{tie}"
    else:
        lines, heading = (
            _question_lines(tree.dataset, split, form),
            f"{split.question(_LEVELS_IN_DESCRIPTION)}?",
        )
    footer = draws if form.shows_draws else ""
    if footer and split is not None and not tree.dataset.is_classification:
        with_mean = f"{draws}, {class_mix(tree, stats, node)}"
        footer = with_mean if width_of(with_mean, form.font - 2) <= form.text_width else draws
    if skipped:
        footer = f"after {count(skipped, 'more question')}"
    font = form.font * (_BOLD if split is None else 1)
    widest = max(width_of(footer, form.font - 2), *(width_of(line, font) for line in lines))
    rows = tree.dataset.noun.counted(int(stats.rows[node]))
    return Box(
        node=node,
        is_leaf=split is None,
        lines=tuple(lines),
        footer=footer,
        skipped=skipped,
        description=printable(f"{heading} {draws} of {rows} ({class_mix(tree, stats, node)})"),
        # Rounded, so that similar trees share a cached layout.
        width=max(_NARROWEST, 8 * math.ceil((widest + 2 * PADDING) / 8)),
        height=(len(lines) + bool(footer)) * form.line_height + BAR + 2 * PADDING + 3,
    )


def _name_lines(
    name: str, among: Sequence[str], width: float, font: float, most_lines: int, end: str = ""
) -> list[str]:
    """As much of a name as fits, keeping the part that tells it from the others."""
    length = min(len(name), int(2.5 * most_lines * width / font))
    while True:
        lines = wrap(printable(shorten(name, length, among)) + end, width, font, most_lines + 1)
        if len(lines) <= most_lines or length <= _SHORTEST_NAME:
            return lines[:most_lines]
        length -= 2


def _question_lines(dataset: Dataset, split: Split, form: Form) -> list[str]:
    """The test keeps its room however long the name is, and lists shrink to "3 more"."""
    full_name = split.feature.name_in_question
    name, short = printable(full_name), abridge(dataset, full_name, 24)

    def test(levels: int) -> str:
        return printable(abridge(dataset, split.question(levels), 24)[len(short) :]).strip() + "?"

    if width_of(whole := f"{name} {test(form.most_levels)}", form.font) <= form.text_width:
        return [whole]
    names = [name for feature in dataset.features for name in (feature.name, feature.column)]
    name_lines = _name_lines(full_name, names, form.text_width, form.font, form.most_lines - 1)
    room = max(2, form.most_lines - len(name_lines))
    for levels in range(form.most_levels, 0, -1):
        test_lines = wrap(test(levels), form.text_width, form.font, room)
        if test_lines[-1].endswith("?"):
            break
    return name_lines + test_lines
