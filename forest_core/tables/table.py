"""A file after reading: the typed cells, and how they were arrived at."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

Kind = Literal["number", "date", "yes/no", "text"]
KINDS: tuple[Kind, ...] = ("number", "date", "yes/no", "text")


@dataclass(frozen=True)
class ReadChoices:
    """What the user settled about a file. `None` leaves a choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None  # line or sheet row, from 1; 0 means the file has no header
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    keep_footer: bool = False  # keep totals and notes under the table as rows
    kinds: tuple[tuple[str, Kind], ...] = ()

    def __post_init__(self) -> None:
        # JSON gives lists back, and a choice must stay hashable.
        object.__setattr__(self, "kinds", tuple(sorted(dict(self.kinds).items())))


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table. Treat `frame` as read-only: results are keyed on `digest`."""

    name: str
    frame: pd.DataFrame = field(repr=False)
    notes: list[str]
    choices: ReadChoices
    digest: str
    source: bytes = field(repr=False)
