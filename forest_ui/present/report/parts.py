"""What a report is about, and the blocks it is made of. All text is plain, except a drawing's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from forest_core.engine import Forest
from forest_core.evaluation.decisions import Threshold
from forest_core.study.predictions import Scored
from forest_core.tables import Plan, Table

LISTED_ROWS = 50


@dataclass(frozen=True, eq=False)
class ReportSubject:
    table: Table
    plan: Plan
    forest: Forest
    tree: int = 0
    threshold: Threshold | None = None
    positive: int = 0  # the class that the curves are about
    tuned: str | None = None  # the caution, if a search chose the settings on these same rows


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows that the user asked to have in the report."""

    scored: Scored
    noun: str
    order: str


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
class Drawing:
    svg: str


Block = Text | Bullets | TextTable | Chart | Drawing
