"""Blocks as HTML, styled by assets/report/report.css. Needs no Streamlit."""

from collections.abc import Iterable
from html import escape
from typing import assert_never

from plotly.io.json import to_json_plotly

from forest_core.sections.blocks import (
    Answer,
    Block,
    Bullets,
    Caution,
    Chart,
    Drawing,
    Measures,
    SegmentLine,
    Sentence,
    TextTable,
)


def as_html(block: Block) -> str:
    match block:
        case Answer():
            return _paragraph(block.sentence, "lead") + _paragraph(block.detail, "plain")
        case Sentence():
            return _paragraph(block.text, "small" if block.style == "legend" else block.style)
        case Caution():
            return _paragraph(block.text, "warning")
        case Bullets():
            return f"<ul>{_each('<li>{}</li>', block.items)}</ul>" if block.items else ""
        case Chart():
            return _chart(block)
        case Measures():
            return _table(block.as_table())
        case TextTable():
            return _table(block)
        case SegmentLine():
            return _segment(block)
        case Drawing():
            return f'<figure class="drawing">{block.svg}</figure>'
        case _:
            assert_never(block)


def _each(pattern: str, texts: Iterable[str], joint: str = "") -> str:
    return joint.join(pattern.format(escape(words)) for words in texts)


def _paragraph(words: str, style: str) -> str:
    return f'<p class="{style}">{escape(words)}</p>\n' if words else ""


def _chart(chart: Chart) -> str:
    """assets/report/report.js draws it."""
    title = f"<h3>{escape(chart.title)}</h3>" if chart.title else ""
    words = title + _paragraph(chart.caption, "small")
    figure = escape(to_json_plotly(chart.figure, engine="json"))
    return (
        ('<figure class="half">' if chart.half else "<figure>")
        + (f"<figcaption>{words}</figcaption>" if words else "")
        + f'<div class="chart" role="img" aria-label="{escape(chart.alt)}" data-figure="{figure}">'
        '</div><noscript><p class="small">Open this file in a web browser to see the chart.</p>'
        "</noscript></figure>"
    )


def _table(table: TextTable) -> str:
    names = _each('<th scope="col">{}</th>', table.head)
    head = f"<thead><tr>{names}</tr></thead>" if names else ""
    rows = "\n".join(
        f'<tr><th scope="row">{escape(name)}</th>{_each("<td>{}</td>", cells)}</tr>'
        for name, *cells in table.rows
    )
    return f'<div class="wide"><table class="{table.style}">{head}{rows}</table></div>'


def _segment(line: SegmentLine) -> str:
    """Styled by assets/summary/summary.css, on the page too."""
    return (
        f'<div class="fx-segment"><b>{escape(line.figure)}<small>{line.side}</small></b><div>'
        f"<p>{_each('<strong>{}</strong>', line.conditions, ' and ')}</p>"
        f"<p>{escape(line.sentence)}</p></div></div>"
    )
