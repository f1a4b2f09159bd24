"""Background work that reports through a progress callback."""

import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from forest_ui.page import background

T = TypeVar("T")
Report = Callable[[float], None]

_TICK = 0.1


def watched(
    owner: object, key: Hashable, compute: Callable[[Report], T], *, label: str, **options: float
) -> T | None:
    """`compute(progress)` under a progress bar and a Stop button. None until it is done."""
    result = background(owner, key, lambda: _steps(compute), label=label, **options)
    return result.value if result.done else None


def _steps(compute: Callable[[Report], T]) -> Iterator[tuple[float, T | None]]:
    stopped, shares = threading.Event(), [0.0]

    def report(share: float) -> None:
        if stopped.is_set():
            raise CancelledError
        shares[0] = share

    pool = ThreadPoolExecutor(1, thread_name_prefix="forest-job")
    future = pool.submit(compute, report)
    try:
        while not wait([future], _TICK).done:
            yield shares[0], None
        yield 1.0, future.result()
    finally:
        stopped.set()
        pool.shutdown(wait=False)
