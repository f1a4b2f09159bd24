"""What a user is only looking at. It is kept with the study, but is not undone or saved in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeVar

from forest_core.export.records import from_plain

Page = TypeVar("Page")


@dataclass(frozen=True)
class TypedRow:
    """A row that was typed or changed, as the fields of an `AskedRow`."""

    origin: str
    original: tuple[float, ...]
    x: tuple[float, ...]
    source_row: int | None
    new_levels: tuple[tuple[int, str], ...]


@dataclass
class View:
    tree: int = 0
    row: int = 0  # of the dataset
    typed_row: TypedRow | None = None
    tabs: dict[str, str] = field(default_factory=dict)
    pages: dict[str, Any] = field(default_factory=dict)

    def of(self, kind: type[Page]) -> Page:
        """One page's own choices: a dataclass of plain values, which the page may change."""
        kept = self.pages.get(kind.__name__, {})
        if not isinstance(kept, kind):
            try:
                kept = from_plain(kind, kept)
            except TypeError:  # kept by another release
                kept = kind()
            self.pages[kind.__name__] = kept
        return kept

    def leave_dataset(self, row: int) -> None:
        """Drop what counts columns and classes by their places, which have moved."""
        self.row, self.typed_row, self.pages = row, None, {}
