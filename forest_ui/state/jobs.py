"""Slow work on a thread of its own, in steps, so that it can be watched and stopped."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

Steps = Callable[[], Iterable[tuple[float, T]]]


class Job(Generic[T]):
    """Runs `steps()`, which yields (share done, result so far). It must not call Streamlit."""

    def __init__(self, steps: Steps[T], label: str = "") -> None:
        self.label = label
        self.value: T | None = None
        self.progress = 0.0
        self.error: Exception | None = None
        self.stopped = False
        self._ended = threading.Event()
        threading.Thread(target=self._run, args=(steps,), name="forest-job", daemon=True).start()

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
        """End after the step in hand, whose result is dropped."""
        if not self._ended.is_set():
            self.stopped = True

    def _run(self, steps: Steps[T]) -> None:
        try:
            for progress, value in steps():
                if self.stopped:
                    break
                self.progress, self.value = progress, value
        except Exception as error:  # raised again by the page that asked for the work
            self.error = error
        finally:
            self._ended.set()
