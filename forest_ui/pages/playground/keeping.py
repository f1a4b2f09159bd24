"""A browser's one sheet. It is kept beside the browser's tables, and belongs to none of them."""

import json
from dataclasses import dataclass, fields
from typing import Any
from weakref import WeakKeyDictionary

from forest_core.export.records import from_plain
from forest_ui.pages.playground.sheet import Sheet
from forest_ui.session.library import Library

_FILE = "sheet.json"


@dataclass
class Kept:
    sheet: Sheet
    failure: str | None = None  # why it is only in memory


_open: WeakKeyDictionary[Library, Kept] = WeakKeyDictionary()


def kept(library: Library) -> Kept:
    if library not in _open:
        try:
            plain = json.loads(library.store.read(library.drawing_place, _FILE))
            _open[library] = Kept(from_plain(Sheet, plain))
        except (OSError, ValueError, TypeError):
            _open[library] = Kept(Sheet())
    return _open[library]


def keep(library: Library, sheet: Sheet) -> None:
    held = _open[library] = Kept(sheet)
    try:
        # `to_plain` would visit every number of thirty drawings at each stroke.
        data = json.dumps(sheet, default=_by_field).encode()
        library.store.write(library.drawing_place, _FILE, data)
    except OSError as error:
        held.failure = error.strerror


def _by_field(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
