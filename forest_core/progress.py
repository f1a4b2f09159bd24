"""How a long analysis says how far it has come, and lets itself be stopped."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from forest_core.threads import in_order

Job = TypeVar("Job")
Result = TypeVar("Result")

# Told the share of the work that is done. It may raise to stop the work.
OnProgress = Callable[[float], None]
Progress = OnProgress | None


def unreported(share: float) -> None:
    """The `OnProgress` for work that nobody watches."""


def with_progress(
    work: Callable[[Job], Result], jobs: Sequence[Job], n_jobs: int | None, progress: Progress
) -> Iterator[Result]:
    for done, result in enumerate(in_order(work, jobs, n_jobs), 1):
        if progress:
            progress(done / len(jobs))
        yield result


def part_of(progress: Progress, place: int, count: int) -> Progress:
    """The progress of one of `count` equal steps."""
    if progress is None:
        return None
    return lambda share: progress((place + share) / count)
