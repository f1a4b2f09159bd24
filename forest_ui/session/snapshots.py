"""An open study as the files of a store, and back.

The table is written once, as a work file. What changes from click to click is a little JSON.
"""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cache

from forest_core.export import SUFFIX, WorkFileError, load_work, save_work
from forest_core.export.migrations import VERSION
from forest_core.export.records import from_plain, to_plain
from forest_core.progress import OnProgress
from forest_core.study.decisions import Content
from forest_core.study.study import Study
from forest_ui.session.examples import EXAMPLES, load_example
from forest_ui.session.history import History
from forest_ui.session.stores import Place, Store
from forest_ui.session.view import View

_STATE = "state.json"


@dataclass(frozen=True)
class Entry:
    """One table that a browser has opened, with all that was done to it."""

    key: str  # an example's, or a random one
    history: History
    view: View

    @property
    def study(self) -> Study:
        return self.history.study

    @property
    def example(self) -> str | None:
        return self.key if self.key in EXAMPLES else None


@dataclass(frozen=True)
class Listed:
    """What the table picker needs to know of a study."""

    key: str
    name: str
    digest: str
    untouched: bool

    @classmethod
    def of(cls, entry: Entry) -> Listed:
        study, history = entry.study, entry.history
        file = study.file
        bare = Study(file, study.plan, n_trees=study.n_trees, target_is_guess=study.target_is_guess)
        untouched = not (history.past or history.future or study.saved_trees) and study == bare
        return cls(entry.key, file.name, file.content.digest, untouched)


def write_entry(store: Store, browser: str, entry: Entry) -> None:
    """The state goes last, so it never names a file that is not there. Raises OSError."""
    place, study = Place(browser, entry.key), entry.study
    present, needed = set(store.names(place)), {_STATE}

    def keep(content: Content) -> str:
        if content != study.file.content:
            needed.add(content.digest)
            if content.digest not in present:
                store.write(place, content.digest, content.data)
                present.add(content.digest)
        return content.digest

    table = None
    if not entry.example:
        table = hashlib.sha256(repr(study.file).encode()).hexdigest()[:16] + SUFFIX
        needed.add(table)
        if table not in present:
            trees = study.saved_trees.get(study.settings, ())[: study.n_trees]
            store.write(place, table, save_work(study.changed(new_rows=None), trees=trees))
    state = {"version": VERSION, "listed": Listed.of(entry), "table": table, "entry": entry}
    store.write(place, _STATE, json.dumps(to_plain(state, keep)).encode())
    for name in present - needed:
        store.remove(place, name)


def read_listed(store: Store, place: Place) -> Listed | None:
    try:
        return Listed(**json.loads(store.read(place, _STATE))["listed"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def read_entry(store: Store, place: Place, progress: OnProgress) -> Entry:
    """Raises WorkFileError."""
    try:
        state = json.loads(store.read(place, _STATE))
        if state["table"] is None:
            base = load_example(place.study)
        else:
            base = load_work(store.read(place, state["table"]), lambda share: progress(0.7 * share))

        @cache
        def fetch(digest: str) -> Content:
            is_table = digest == state["listed"]["digest"]
            return base.file.content if is_table else Content(digest, store.read(place, digest))

        entry = from_plain(Entry, state["entry"], fetch)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WorkFileError("What was kept of it is damaged or gone.") from error
    return replace(entry, history=replace(entry.history, study=entry.study.reusing(base)))
