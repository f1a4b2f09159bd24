"""The list of one browser's studies, in the order of their use."""

from __future__ import annotations

from collections.abc import Collection, Hashable

from forest_ui.session.entries import Fault, Listed
from forest_ui.session.snapshots import STATE, read_listed
from forest_ui.session.stores import DRAWING, Store


class Listing:
    """Each change makes a new dict, so that another thread can read the old one meanwhile."""

    def __init__(self, store: Store, browser: str) -> None:
        self._store, self._browser = store, browser
        self._by_key: dict[str, Listed] = {}  # the latest first
        self._stamps: dict[str, Hashable] = {}  # of the states that were read
        self.refresh()

    def latest_first(self) -> list[Listed]:
        return list(self._by_key.values())

    def get(self, key: str) -> Listed | None:
        return self._by_key.get(key)

    def refresh(self, except_for: Collection[str] = ()) -> None:
        """List what is in the store, `except_for` the studies that are newer here."""
        found = {key: listed for key, listed in self._by_key.items() if key in except_for}
        for place, *_ in self._store.newest_first(self._browser):
            key, stamp = place.study, self._store.stamp(place, STATE)
            if key == DRAWING or key in found:
                continue
            known = self._by_key.get(key) if self._stamps.get(key) == stamp else None
            found[key], self._stamps[key] = known or read_listed(self._store, place), stamp
        self._by_key = found

    def put_first(self, listed: Listed) -> None:
        self._by_key = {listed.key: listed} | self._without(listed.key)

    def drop(self, key: str) -> None:
        self._by_key = self._without(key)

    def mark(self, key: str, fault: Fault) -> None:
        if listed := self.get(key):
            self._by_key = self._by_key | {key: Listed(key, listed.name, fault=fault)}

    def _without(self, key: str) -> dict[str, Listed]:
        return {other: listed for other, listed in self._by_key.items() if other != key}
