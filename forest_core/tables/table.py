"""A file after reading: the typed cells, and how they were arrived at."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from forest_core.tables.errors import TableError
from forest_core.tables.words import quote, quoted

# "text" joins re-cased spellings and knows blank markers; "exact text" only trims spaces.
Kind = Literal["number", "date", "yes/no", "text", "exact text"]
KINDS: tuple[Kind, ...] = ("number", "date", "yes/no", "text", "exact text")
Task = Literal["classification", "regression"]


@dataclass(frozen=True)
class ReadChoices:
    """What the user settled about a file. `None` leaves a choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None  # line or sheet row, from 1; 0 means the file has no header
    separator: str | None = None
    decimal: str | None = None  # settles columns such as 1,286 that read either way
    encoding: str | None = None
    day_first: bool | None = None  # settles columns such as 01/02/2024 that read either way
    keep_all_rows: bool = False  # keep units, totals, footnotes and over-long rows as data
    kinds: tuple[tuple[str, Kind], ...] = ()
    language: str | None = None  # such as "pl-PL", for the likely code page; None: the system's
    keep_codes: bool = False  # keep -999 and a file's declared missing codes as values
    member: str | None = None  # which file of a zip archive
    long_names: bool = False  # name SPSS and Stata columns by their labels

    def __post_init__(self) -> None:
        # JSON gives lists back, and choices must stay hashable.
        object.__setattr__(self, "kinds", tuple(sorted(dict(self.kinds).items())))


@dataclass(frozen=True)
class Remark:
    """Something the reader guessed, skipped or converted. `text` holds the user's own words."""

    text: str
    choice: str | None = None  # the field of ReadChoices that changes it
    doubtful: bool = False  # the file could mean something else, or data was left out


@dataclass(frozen=True)
class Reading:
    """How a table was read."""

    used: ReadChoices = field(default_factory=ReadChoices)  # None where a choice had no effect
    sheets: tuple[str, ...] = ()
    kinds: dict[str, Kind] = field(default_factory=dict)
    blank_markers: frozenset[str] = frozenset()  # what its number and date columns call a blank
    remarks: tuple[Remark, ...] = ()
    units: dict[str, str] = field(default_factory=dict)  # "kg", "$"; under "%", 0.45 means 45%
    missing_codes: dict[str, tuple[float, ...]] = field(default_factory=dict)  # read as blank
    skipped_rows: tuple[int, ...] = ()  # places, between names and footer, of rows left out


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table. Treat `frame` as read-only: results are keyed on `digest`."""

    name: str
    frame: pd.DataFrame = field(repr=False)
    choices: ReadChoices
    digest: str
    source: bytes = field(repr=False)
    reading: Reading = field(repr=False)

    @property
    def notes(self) -> list[str]:
        """What was guessed, skipped or converted, in plain words."""
        return [remark.text for remark in self.reading.remarks]

    def column(self, name: str) -> pd.Series:
        if name not in self.frame.columns:
            known = quoted(self.frame.columns, 8)
            raise TableError(f"There is no column {quote(name)}. The columns are {known}.")
        return self.frame[name]
