"""A browser's one Playground sheet. It is kept beside its tables, and belongs to none of them."""

from __future__ import annotations

import json
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import fields
from typing import Any, NamedTuple

from forest_core.export.records import from_plain
from forest_core.lessons.playground.drawing import Drawing
from forest_ui.session.entries import Listed
from forest_ui.session.sheet import Sheet
from forest_ui.session.stores import DRAWING, Place, Store

_FILE = "sheet.json"


class Removal(NamedTuple):
    before: Sheet
    after: Sheet


class KeptSheet:
    def __init__(self, store: Store, browser: str) -> None:
        self._store, self._place = store, Place(browser, DRAWING)
        self._sheet: Sheet | None = None
        self._stamp: Hashable = None
        self.failure: str | None = None  # why it is only in memory

    @property
    def sheet(self) -> Sheet:
        """Read again if another server has written it."""
        stamp = self._store.stamp(self._place, _FILE)
        if stamp not in (None, self._stamp):
            self._sheet, self._stamp = self._read(), stamp
        self._sheet = self._sheet or Sheet()
        return self._sheet

    def keep(self, sheet: Sheet) -> None:
        self._sheet, self.failure = sheet, None
        try:
            # `to_plain` would visit every number of thirty drawings at each stroke.
            self._store.write(self._place, _FILE, json.dumps(sheet, default=_by_field).encode())
        except OSError as error:
            self.failure = error.strerror
        self._stamp = self._store.stamp(self._place, _FILE)

    def remove_points_of(self, table: Listed) -> Removal | None:
        """From the drawing, and from all that Undo and Redo could bring back."""

        def is_from_table(drawing: Drawing) -> bool:
            if drawing.table_key:
                return drawing.table_key == table.key
            return drawing.origin.endswith(f" of {table.name}")  # kept before it had a key

        before = self.sheet
        after = before.without(is_from_table)
        if after == before:
            return None
        self.keep(after)
        return Removal(before, after)

    def put_back(self, removal: Removal | None) -> None:
        if removal is None:
            return
        if self.sheet == removal.after:
            self.keep(removal.before)
        elif removal.before.drawing != removal.after.drawing:
            self.keep(self.sheet.then("bringing the table back", removal.before.drawing))

    def _read(self) -> Sheet | None:
        try:
            return from_plain(Sheet, json.loads(self._store.read(self._place, _FILE)))
        except (OSError, ValueError, TypeError):
            with suppress(OSError):
                self._store.set_aside(self._place, _FILE)
            return self._sheet


def _by_field(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
