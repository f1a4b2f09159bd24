"""Changes to a study, applied in order. One that takes time is prepared on a thread."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from forest_core.progress import OnProgress
from forest_core.study.decisions import File
from forest_core.study.stages import is_known
from forest_core.tables import TableError
from forest_ui.session.jobs import Job
from forest_ui.session.snapshots import Entry


@dataclass(frozen=True)
class Request:
    make: Callable[[Entry, OnProgress], Entry]
    opens: str | None = None  # the name of the table, if it is another
    file: File | None = None  # that is being read
    slow: bool = False


@dataclass(frozen=True)
class Refusal:
    message: str
    file: File | None = None  # other reading choices may yet mend it


@dataclass
class Changes:
    """A change takes effect only if a forest can be grown after it."""

    latest: Entry
    on_prepared: Callable[[Entry], None]  # called on the thread
    refusal: Refusal | None = None
    job: Job[None] | None = None
    _waiting: deque[Request] = field(default_factory=deque)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def underway(self) -> Request | None:
        with self._lock:
            return self._waiting[0] if self._waiting else None

    def ask(self, request: Request) -> None:
        if request.opens:
            self.stop()
        with self._lock:
            if not self._waiting and not request.slow:
                made = self._attempt(request, lambda _: None, prepare=False)
                if made is None or is_known(made.study, "dataset"):
                    self.latest = made or self.latest
                    return
                request = Request(lambda *_: made)
            self._waiting.append(request)
            if len(self._waiting) == 1:
                self.refusal, self.job = None, Job(self._work_through)

    def stop(self) -> None:
        with self._lock:
            self._waiting.clear()
            if self.job is not None:
                self.job.stop()

    def _work_through(self, report: OnProgress) -> None:
        request = self.underway
        while request is not None:
            report(0)
            made = self._attempt(request, report, prepare=True)
            with self._lock:
                report(1)  # a stopped job ends here, and changes nothing
                self.latest = made or self.latest
                self.on_prepared(self.latest)
                self._waiting.popleft()
                request = self._waiting[0] if self._waiting else None

    def _attempt(self, request: Request, report: OnProgress, *, prepare: bool) -> Entry | None:
        try:
            made = request.make(self.latest, report)
            if prepare:
                report(0.7)
                _ = made.study.dataset
            return made
        except TableError as error:
            cause = str(error)
        except MemoryError:
            cause = "It does not fit in memory."
        except Exception:
            logging.getLogger(__name__).exception("A change failed")
            cause = "Forest Explorer ran into a fault. The window that started it has the details."
        report(1)
        what = (
            f"{request.opens} could not be used." if request.opens else "That change was not made."
        )
        self.refusal = Refusal(f"{what} {cause}", request.file)
        return None
