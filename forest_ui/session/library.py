"""One browser's studies, saved as they change by a thread that no click waits for."""

from __future__ import annotations

import atexit
import hashlib
import logging
import threading
import time
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import ClassVar
from weakref import WeakValueDictionary

from forest_core.progress import OnProgress, unreported
from forest_ui.session.examples import EXAMPLES, load_example
from forest_ui.session.history import History
from forest_ui.session.snapshots import Entry, Listed, read_entry, read_listed, write_entry
from forest_ui.session.stores import DRAWING, Place, Store
from forest_ui.session.view import View

_PAUSE = 0.25  # seconds, so that a drag is written a few times and not at every step


@dataclass(eq=False)
class Newest:
    """What any tab last made of one study. It lasts for as long as a tab on that study holds it."""

    entry: Entry | None = None


class Library:
    """Its tabs share it. Only the hash of the browser's secret names it in the store."""

    _open: ClassVar[WeakValueDictionary[tuple[Store, str], Library]] = WeakValueDictionary()
    _opening: ClassVar[threading.Lock] = threading.Lock()

    @classmethod
    def of(cls, store: Store, secret: str) -> Library:
        browser = hashlib.sha256(secret.encode()).hexdigest()[:32]
        with cls._opening:
            return cls._open.setdefault((store, browser), cls(store, browser))

    def __init__(self, store: Store, browser: str) -> None:
        self.store, self._browser = store, browser
        self.drawing_place = Place(browser, DRAWING)
        self.failure: str | None = None  # why the last save failed
        self._unsaved: dict[str, Entry] = {}
        self._newest: WeakValueDictionary[str, Newest] = WeakValueDictionary()
        self._forgotten: set[str] = set()
        self._lock, self._writing, self._due = threading.Lock(), threading.Lock(), False
        found = (read_listed(store, usage.place) for usage in store.newest_first(browser)[::-1])
        self._listed = {listed.key: listed for listed in found if listed}  # the latest last
        self._tried = set(self._listed)

    @property
    def recent(self) -> list[Listed]:
        """The latest first."""
        return list(self._listed.values())[::-1]

    def is_saving_first(self, key: str) -> bool:
        """Whether it has yet to be seen that this study can be kept."""
        return key in self._unsaved and key not in self._tried

    def newest(self, key: str) -> Newest:
        return self._newest.setdefault(key, Newest())

    def open(self, key: str, progress: OnProgress = unreported) -> Entry:
        """Raises TableError."""
        if (entry := self._unsaved.get(key) or self.newest(key).entry) is not None:
            return replace(entry, view=deepcopy(entry.view))
        if key in EXAMPLES and key not in self._listed:
            return untouched_example(key)
        return read_entry(self.store, Place(self._browser, key), progress)

    def keep(self, entry: Entry) -> None:
        with self._lock:
            if entry.key in self._forgotten:
                return
            others = {key: listed for key, listed in self._listed.items() if key != entry.key}
            self._listed = others | {entry.key: Listed.of(entry)}
            self.newest(entry.key).entry = entry
            self._unsaved.pop(entry.key, None)
            self._unsaved[entry.key] = replace(entry, view=deepcopy(entry.view))
            if not self._due:
                self._due = True
                threading.Thread(target=self._save_soon, name="autosave", daemon=True).start()

    def forget(self, key: str) -> None:
        with self._writing, self._lock:
            self._forgotten |= {key}
            self._listed = {other: listed for other, listed in self._listed.items() if other != key}
            self._unsaved.pop(key, None)
            self.newest(key).entry = None
            self.store.remove(Place(self._browser, key))

    def save(self) -> None:
        """What cannot be written stays in memory, and is tried again after the next change."""
        with self._writing:
            with self._lock:
                unsaved, self._due = list(self._unsaved.values()), False
            failure, is_new = None, False
            for entry in unsaved:
                is_new |= not self.store.names(Place(self._browser, entry.key))
                try:
                    write_entry(self.store, self._browser, entry)
                except (OSError, MemoryError) as error:
                    failure = getattr(error, "strerror", None) or "There is not enough memory"
                    continue
                with self._lock:
                    if self._unsaved.get(entry.key) is entry:
                        del self._unsaved[entry.key]
            self.failure = failure
            self._tried |= {entry.key for entry in unsaved}
            if is_new:
                self._trim()

    def _trim(self) -> None:
        self.store.trim()
        kept = {usage.place.study for usage in self.store.usage(self._browser)}
        with self._lock:
            kept |= self._unsaved.keys()
            self._listed = {key: listed for key, listed in self._listed.items() if key in kept}

    def _save_soon(self) -> None:
        time.sleep(_PAUSE)
        try:
            self.save()
        except Exception:
            logging.getLogger(__name__).exception("Autosave failed")
            self.failure, self._tried = "The app ran into a fault", set(self._listed)


def untouched_example(key: str) -> Entry:
    example = load_example(key)
    return Entry(key, History(example.bare().reusing(example)), View())


@atexit.register
def _save_all() -> None:
    for library in list(Library._open.values()):
        library.save()
