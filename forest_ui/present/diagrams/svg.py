"""A scene as SVG.

Colours are plain attributes, which every editor reads. In the app, the widget's style sheet
overrides them by class to follow the theme.
"""

from html import escape

from forest_core.sections.theme import ACCENT, INK, PAPER
from forest_ui.present.diagrams.boxes import BAR, PADDING
from forest_ui.present.diagrams.scene import Mark, Scene
from forest_ui.present.diagrams.text import FONT, width_of

FAINT_INK, LINE = "#525c57", "#b4bbb7"
_MARGIN = 4.0
_PILL = 14.0
_SMALL = 11.0
_KEY_LINE = 20.0


def svg_of(scene: Scene, with_key: bool) -> str:
    marks = scene.marks
    labels = [_label_place(marks[m.item.parent], m) for m in marks[1:]]
    left = min([0, *(x for x, _, _ in labels)]) - _MARGIN
    width = max([scene.width, *(x + w for x, _, w in labels)]) + _MARGIN - left
    height = scene.height + 2 * _MARGIN + _PILL
    key = paper = ""
    if with_key:
        wanted = max(width, 340)
        left, width = left - (wanted - width) / 2, wanted
        key, key_height = _key(scene, left + _MARGIN, height, width - 2 * _MARGIN)
        height += key_height
        paper = _rect(left, -_MARGIN, width, height, f'fill="{PAPER}"', radius=0)
    edges = [_edge(marks[m.item.parent], m) for m in sorted(marks[1:], key=lambda m: m.item.lit)]
    words = [
        _text(x + w / 2, y, m.edge_label, _SMALL, lit=m.item.lit, faint=not m.item.lit)
        for m, (x, y, w) in zip(marks[1:], labels, strict=True)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="{left:.0f} {-_MARGIN:.0f} {width:.0f} {height:.0f}" font-family="{FONT}" '
        f'text-anchor="middle" role="img" aria-label="{escape(scene.title)}. {escape(scene.note)}">'
        f'{paper}<g aria-hidden="true">{"".join(edges + words)}</g>'
        f"{''.join(_node(scene, mark) for mark in marks)}{key}</svg>"
    )


def _rect(x: float, y: float, width: float, height: float, look: str, radius: float = 6) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'rx="{radius:g}" {look}/>'
    )


def _text(
    x: float, y: float, text: str, font: float, lit: bool = False, faint: bool = False
) -> str:
    look = f'class="faint" fill="{FAINT_INK}"' if faint else f'class="ink" fill="{INK}"'
    weight = ' font-weight="bold"' if lit else ""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{font:g}" {look}{weight}>{escape(text)}</text>'
    )


def _edge(above: Mark, mark: Mark) -> str:
    item = mark.item
    top, bottom = above.y + above.item.box.height / 2, mark.y - item.box.height / 2
    middle = (top + bottom) / 2
    # The two edges leave side by side, so that together they are as thick as the one above.
    side = 0 if item.box.skipped or mark.x == above.x else -1 if item.place[-1] == "y" else 1
    start = above.x + side * (above.edge_width - mark.edge_width) / 2
    look = f'class="edge lit" stroke="{INK}"' if item.lit else f'class="edge" stroke="{LINE}"'
    thickness = 2.5 if item.box.skipped else max(mark.edge_width, 2.5 * item.lit)
    dashes = ' stroke-dasharray="3 3"' if item.box.skipped else ""
    return (
        f'<path d="M{start:.1f} {top:.1f}C{start:.1f} {middle:.1f} {mark.x:.1f} {middle:.1f} '
        f'{mark.x:.1f} {bottom:.1f}" fill="none" stroke-width="{thickness:.1f}" {look}{dashes}/>'
    )


def _label_place(above: Mark, mark: Mark) -> tuple[float, float, float]:
    """Left end, baseline and width of an edge's label: just over its box, on the outer side."""
    width = width_of(mark.edge_label, _SMALL) * (1.08 if mark.item.lit else 1)
    clear = mark.edge_width / 2 + 4
    leftward = mark.x < above.x - 1 or (mark.edge_label == "yes" and mark.x < above.x + 1)
    x = mark.x - clear - width if leftward else mark.x + clear
    return x, mark.y - mark.item.box.height / 2 - 5, width


def _node(scene: Scene, mark: Mark) -> str:
    item, box, form = mark.item, mark.item.box, scene.form
    x, y = mark.x - box.width / 2, mark.y - box.height / 2
    size = (box.width, box.height)
    card = f'class="card" fill="{PAPER}" stroke="{LINE}"'
    parts = [f"<title>{escape(box.description)}</title>"]
    ring = f'class="ring" fill="none" stroke="{ACCENT}" stroke-width="3"'
    if mark.selected:
        parts.append(_rect(x - 3, y - 3, box.width + 6, box.height + 6, ring, radius=8))
    if item.folded:
        parts.append(_rect(x + 3, y + 3, *size, card))
    parts.append(_rect(x, y, *size, card))
    if box.is_leaf:
        tint = f'fill="{mark.colour}" fill-opacity="0.22" stroke="{mark.colour}"'
        parts.append(_rect(x, y, *size, tint))
    if item.lit:
        parts.append(_rect(x, y, *size, f'class="lit" fill="none" stroke="{INK}" stroke-width="2"'))

    baseline = y + PADDING - 3
    for line in box.lines:
        baseline += form.line_height
        parts.append(_text(mark.x, baseline, line, form.font, lit=box.is_leaf))
    if box.footer:
        baseline += form.line_height
        parts.append(_text(mark.x, baseline - 1, box.footer, form.font - 2, faint=True))
    start, full = x + PADDING, box.width - 2 * PADDING
    parts.append(_rect(start, baseline + 4, full, BAR, f'fill="{LINE}" fill-opacity="0.3"', 0))
    for colour, share in mark.bar:
        parts.append(_rect(start, baseline + 4, share * full, BAR, f'fill="{colour}"', 0))
        start += share * full
    if not box.is_leaf and not form.path_alone:
        parts.append(_fold_button(mark, card))

    flags = {"leaf": box.is_leaf, "folded": item.folded, "lit": item.lit, "selected": mark.selected}
    above = scene.marks[item.parent].item.box.node if item.parent >= 0 else ""
    return (
        f'<g class="node" data-node="{box.node}" data-place="{item.place}" data-above="{above}" '
        f'data-x="{mark.x:.0f}" data-y="{mark.y:.0f}"'
        + "".join(f' data-{name}=""' for name, holds in flags.items() if holds)
        + f">{' '.join(parts)}</g>"
    )


def _fold_button(mark: Mark, card: str) -> str:
    label = "−" if not mark.item.folded else f"+{mark.hidden:,}"
    width, top = width_of(label, _SMALL) + 12, mark.y + mark.item.box.height / 2 - 3
    pill = _rect(mark.x - width / 2, top, width, _PILL, card, radius=_PILL / 2)
    kind = "fold" if mark.item.folded else "fold open"
    hidden = "" if mark.item.folded else ' visibility="hidden"'  # of use only in the widget
    return f'<g class="{kind}"{hidden}>{pill}{_text(mark.x, top + 11, label, _SMALL)}</g>'


def _key(scene: Scene, left: float, top: float, width: float) -> tuple[str, float]:
    """The legend and the note, flowed into lines, and their height."""
    parts, x, y = [], left, top + 8
    for label, colour in [*scene.legend, (f"{scene.title}. {scene.note}", "")]:
        swatch, words = 14 * bool(colour), width_of(label, 12)
        if x > left and x + swatch + words > left + width:
            x, y = left, y + _KEY_LINE
        if colour:
            parts.append(_rect(x, y - 9, 10, 10, f'fill="{colour}"', radius=2))
        parts.append(_text(x + swatch + words / 2, y, label, 12, faint=True))
        x += swatch + words + 14
    return "".join(parts), y - top + 12
