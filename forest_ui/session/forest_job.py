"""Growing one forest in the background."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Generator

from forest_core.engine import Forest, Grower, estimate_bytes
from forest_core.sections import text
from forest_core.tables import TableError
from forest_ui.session import machine
from forest_ui.session.jobs import Job

_ALWAYS_FITS = 16 * 2**20
_CLASS_TABLES = 8  # of rows x classes, that chances and the pages add to the forest's own
_USABLE_SHARE = 0.8  # of free memory; the pages need the rest

_underway: weakref.WeakKeyDictionary[ForestJob, int] = weakref.WeakKeyDictionary()
_underway_lock = threading.Lock()


class TooBigError(TableError):
    """The forest would not fit in memory. The text says what to change."""


class ForestJob:
    """The trees of one dataset and one set of settings, grown as far as was asked."""

    def __init__(self, grower: Grower) -> None:
        self.dataset, self.settings = grower.dataset, grower.settings
        self.job: Job[int] | None = None
        self.grower = grower
        self._goal = 0
        self._turn = threading.Lock()  # a stopped job may still be finishing its batch

    @property
    def n_grown(self) -> int:
        return self.grower.n_grown

    @property
    def nbytes(self) -> int:
        return int(self.grower.nbytes)

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.running

    def aim_for(self, n_trees: int) -> None:
        """Start growing whatever is missing of `n_trees` trees, and nothing more."""
        if self.job is not None and self.job.error is not None:
            error, self.job = self.job.error, None
            raise error
        if self.running and self._goal == n_trees:
            return
        self.stop()
        if self.n_grown < n_trees:
            self.reserve_memory(n_trees)
            self._goal = n_trees
            self.job = Job(lambda _: self._grow(n_trees))

    def stop(self) -> None:
        if self.job is not None:
            self.job.stop()

    def forest(self, n_trees: int) -> Forest:
        return self.grower.forest(n_trees)

    def _grow(self, n_trees: int) -> Generator[int, None, None]:
        with self._turn:
            yield self.n_grown  # a job that was stopped while it queued ends here
            yield from self.grower.grow(n_trees)

    def reserve_memory(self, n_trees: int) -> None:
        total = self._bytes_for(n_trees)
        if total - self.nbytes <= _ALWAYS_FITS:
            return
        with _underway_lock:
            promised = sum(max(0, n - g.nbytes) for g, n in _underway.items() if g.running)
            room = max(0, machine.free_memory() * _USABLE_SHARE - promised) + self.nbytes
            if total > room:
                raise TooBigError(self._refusal(n_trees, total, room))
            _underway[self] = total

    def _bytes_for(self, n_trees: int) -> int:
        by_class = 8 * self.dataset.n_rows * self.dataset.n_classes
        return estimate_bytes(self.dataset, self.settings, n_trees) + _CLASS_TABLES * by_class

    def _refusal(self, n_trees: int, total: int, room: float) -> str:
        fewer = range(n_trees - 1, 0, -1)
        fits = next((n for n in fewer if self._bytes_for(n) <= room), 0)
        advice = (
            f"Lower the number of trees to {fits:,} or fewer, lower the sample fraction, or raise "
            "the smallest leaf under More settings."
        )
        return (
            f"Growing {text.count(n_trees, 'tree')} with these settings needs about "
            f"{text.size(total)} of memory, and {text.size(room)} is free. "
            + (advice if fits else "Keep fewer rows, or fewer classes, on the Data page.")
        )
