"""Running kernels side by side."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from forest_core.container import core_limit

Job = TypeVar("Job")
Result = TypeVar("Result")

_QUOTA = core_limit()
_share: Callable[[int], int] = int


def share_cores(share: Callable[[int], int]) -> None:
    """From now on "every core" means `share(cores)`, for all work in this process."""
    global _share
    _share = share


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one thread, -1 is every core, -2 all but one."""
    if n_jobs is None or n_jobs > 0:
        return n_jobs or 1
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0: use 1 for one thread, or -1 for every core.")
    allowed = getattr(os, "sched_getaffinity", None)
    cores = math.ceil(min(len(allowed(0)) if allowed else os.cpu_count() or 1, _QUOTA))
    return max(1, _share(cores) + 1 + n_jobs)


def in_order(
    work: Callable[[Job], Result], jobs: Sequence[Job], n_jobs: int | None = -1
) -> Iterator[Result]:
    """Yield each job's result in turn, working only a little ahead. Closing it drops the rest.

    Each call has its own threads, so a long task never makes a short one queue behind it.
    """
    threads = min(thread_count(n_jobs), len(jobs))
    if threads <= 1:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix="forest")
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def spans(start: int, stop: int, size: int) -> list[range]:
    return [range(first, min(first + size, stop)) for first in range(start, stop, size)]
