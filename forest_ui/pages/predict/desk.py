"""What one user has put on the Predict page: a file of new rows, and requests for downloads."""

from __future__ import annotations

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakKeyDictionary

from forest_core.tables import ReadChoices
from forest_ui.page import workspace
from forest_ui.session.workspace import Workspace

Rows = Literal["training", "blank", "new"]


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False, compare=False)
    digest: str
    choices: ReadChoices = field(default_factory=ReadChoices)


@dataclass
class Desk:
    source: bytes  # of the table that the forest grows on
    rows: Rows = "training"
    upload: Upload | None = None
    requests: dict[str, tuple[Hashable, str]] = field(default_factory=dict)

    def take(self, name: str, data: bytes) -> None:
        self.upload, self.rows = Upload(name, data, hashlib.sha256(data).hexdigest()), "new"


# Not in the workspace's values, which are emptied when a column is switched off: that is the very
# thing to do about a column that the new rows lack. A desk is freed with its workspace.
_desks: WeakKeyDictionary[Workspace, Desk] = WeakKeyDictionary()


def desk() -> Desk:
    """Cleared when another file becomes the table."""
    space = workspace()
    if space not in _desks or _desks[space].source != space.table.source:
        _desks[space] = Desk(space.table.source)
    return _desks[space]
