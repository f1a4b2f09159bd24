"""Slow work on a thread of its own, so that it can be watched and stopped."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator
from typing import Generic, TypeVar

from forest_core.progress import OnProgress
from forest_ui.session import machine

T = TypeVar("T")

_MUCH_MEMORY = 64 * 2**20

# Given a way to report its progress, it returns its result, or yields the result so far.
Work = Callable[[OnProgress], T | Generator[T, None, None]]


class _Stopped(BaseException):
    """Not an Exception, so that no handler inside the work swallows it."""


class Job(Generic[T]):
    """Its work must not call Streamlit."""

    def __init__(self, work: Work[T]) -> None:
        self.value: T | None = None
        self.progress = 0.0
        self.error: Exception | None = None
        self.stopped = False
        self._ended = threading.Event()
        threading.Thread(target=self._run, args=(work,), name="forest-job", daemon=True).start()

    @property
    def running(self) -> bool:
        return not self.stopped and not self._ended.is_set()

    @property
    def done(self) -> bool:
        """Whether `value` is the whole result."""
        return self._ended.is_set() and not self.stopped and self.error is None

    def wait(self, seconds: float) -> None:
        self._ended.wait(seconds)

    def stop(self) -> None:
        """End at the next report or result, and keep the last result before this call."""
        if not self._ended.is_set():
            self.stopped = True

    def _report(self, share: float) -> None:
        if self.stopped:
            raise _Stopped
        self.progress = min(max(float(share), 0.0), 1.0)

    def _run(self, work: Work[T]) -> None:
        used = machine.used_memory()
        try:
            made = work(self._report)
            for value in made if isinstance(made, Generator) else [made]:
                self._report(self.progress)
                self.value = value
        except _Stopped:
            pass
        except Exception as error:  # raised again by the page that asked for the work
            self.error = error
        finally:
            self._ended.set()
        if machine.used_memory() > used + _MUCH_MEMORY:
            machine.return_memory()  # or what each large job freed would add up
