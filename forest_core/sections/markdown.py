"""Blocks as Markdown, in which the user's text stays text. Of a chart, only its words are given."""

import re
from collections.abc import Mapping, Sequence
from typing import assert_never

from forest_core.sections import text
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

# An underscore within a word means nothing, and nor does & unless it begins an entity.
_MARKUP = re.compile(r"[\\`*\[\]<>#|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
# Addresses and :shortcodes:, on which many viewers act in spite of backslashes.
_LIVE = re.compile(r"//|www\.|\S@\S|:[\w+-]+[:\[]", re.IGNORECASE)
_LIST_MARK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")


def escaped(words: str) -> str:
    """Plain text as one line of Markdown that reads the same, and is legible unrendered."""
    pieces = (
        text.code_span(word) if _LIVE.search(word) else _MARKUP.sub(r"\\\g<0>", word)
        for word in words.split()
    )
    return _LIST_MARK.sub(r"\1\\\2", " ".join(pieces))


def as_markdown(parts: Mapping[str, Sequence[Block]]) -> str:
    """Each part that has blocks, under its heading."""
    paragraphs = []
    for heading, blocks in parts.items():
        if blocks:
            paragraphs.append(f"## {escaped(heading)}")
            paragraphs += [paragraph for block in blocks for paragraph in _paragraphs(block)]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _paragraphs(block: Block) -> list[str]:
    match block:
        case Answer():
            return [f"**{escaped(block.sentence)}**", escaped(block.detail)]
        case Sentence(style="legend") | Drawing():
            return []
        case Sentence(style="lead"):
            return [f"**{escaped(block.text)}**"]
        case Sentence():
            return [escaped(block.text)]
        case Caution():
            return [f"> {escaped(block.text)}"]
        case Bullets():
            return ["\n".join(f"- {escaped(item)}" for item in block.items)]
        case Chart():
            return [f"### {escaped(block.title)}" if block.title else "", escaped(block.caption)]
        case SegmentLine():
            rule = escaped(" and ".join(block.conditions))
            return [
                f"- **{escaped(block.figure)}** {block.side}: {rule}. {escaped(block.sentence)}"
            ]
        case Measures():
            return _paragraphs(block.as_table())
        case TextTable():
            return [_table(block)] if block.rows else []
        case _:
            assert_never(block)


def _table(table: TextTable) -> str:
    def line(cells: Sequence[str]) -> str:
        # Even in a code span, a bare bar would end the cell.
        return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", escaped(c)) for c in cells) + " |"

    width = len(table.rows[0])
    head = line(table.head or [""] * width)
    return "\n".join([head, "|" + "---|" * width, *map(line, table.rows)])
