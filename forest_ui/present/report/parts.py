"""The blocks that a report is made of. All text is plain, except in `Markup`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from forest_core.study.action_list import ActionList

LISTED_ROWS = 50


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows that the user asked to have in the report."""

    listed: ActionList
    adjective: str  # for its rows, such as "new"


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["lead", "plain", "small", "warning"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class TextTable:
    """The first cell of each row names it."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    style: Literal["figures", "words", "dense"] = "figures"


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    figure: dict[str, Any]
    half: bool = False  # two to a line


@dataclass(frozen=True)
class Markup:
    html: str  # with the user's text escaped
    style: Literal["drawing", "segment"]


Block = Text | Bullets | TextTable | Chart | Markup
