"""How a page gets results that take time: the forest, and slow analyses of it."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from forest_core.engine import Forest
from forest_core.progress import Report
from forest_ui.session.cache import identity
from forest_ui.session.forest_job import ForestJob, TooBigError
from forest_ui.session.jobs import Job, Steps
from forest_ui.session.tab import stop_page, this_run, workspace
from forest_ui.widgets.prose import note

T = TypeVar("T")

# Seconds to hold a run back, so that quick work is shown whole and never as progress.
_PATIENCE = 0.2
_PATIENCE_FOR_FIRST_TREE = 0.9


@dataclass(frozen=True)
class Result(Generic[T]):
    """A job as it stood when the page asked. `value` is None before its first step."""

    value: T | None
    done: bool
    stopped: bool = False


def current_forest(*, partial: bool = True) -> Forest:
    """The forest for the sidebar's settings.

    While it grows this is the trees so far, under a progress bar, and the page is rerun as more
    arrive. With `partial=False`, or before the first tree, the page ends here until it is ready.
    """
    space, run = workspace(), this_run()
    growth = space.current_growth()
    if run.n_shown is None:
        try:
            growth.aim_for(space.n_trees)
        except TooBigError as error:
            st.error(str(error))
            stop_page()
        _wait_for_trees(growth, space.n_trees)
        run.n_shown = min(growth.n_grown, space.n_trees)
        run.busy |= run.n_shown < space.n_trees
    if run.n_shown < (1 if partial else space.n_trees):
        note("This fills in as soon as the trees are grown.", "info")
        stop_page()
    return growth.forest(run.n_shown)


def _wait_for_trees(growth: ForestJob, n_trees: int) -> None:
    """Wait for the first tree, and for the rest only while they look like arriving in time."""
    began, had = time.monotonic(), growth.n_grown

    def enough() -> bool:
        waited = (time.monotonic() - began) / _PATIENCE
        share = (growth.n_grown - had) / max(1, n_trees - had)
        return growth.n_grown > 0 and waited > 0.4 + share

    if growth.job is not None:
        wait_for(growth.job, _PATIENCE_FOR_FIRST_TREE, enough)


def wait_for(job: Job[Any], seconds: float, enough: Callable[[], bool] = lambda: False) -> None:
    """Wait for a job, but give way at once to the user's next move."""
    deadline = time.monotonic() + seconds
    while job.running and not enough() and time.monotonic() < deadline:
        job.wait(0.02)
        this_run()  # Streamlit checks for a rerun whenever session state is read


def background(
    owner: object, key: Hashable, steps: Steps[T], *, label: str | None, patience: float = _PATIENCE
) -> Result[T]:
    """Run `steps()` on a thread, with a progress bar and a Stop button here (none if no `label`).

    `owner` and `key` are as for `memo`, and `label` is Markdown. `steps()` yields (share done,
    result so far) at least once a second, and must not call Streamlit or `memo`. The page is
    rerun until it ends. It is cancelled when a run no longer asks for it, or the tab closes.
    """

    def work(report: Report) -> Iterator[T]:
        for share, value in steps():
            report(share)
            yield value

    return _follow(owner, key, work, label, patience)


def watched(
    owner: object,
    key: Hashable,
    compute: Callable[[Report], T],
    *,
    label: str | None,
    patience: float = _PATIENCE,
) -> T | None:
    """`background` for one call that takes a `progress(share)` callback. None until it is done."""
    result = _follow(owner, key, lambda report: [compute(report)], label, patience)
    return result.value if result.done else None


def slow(
    owner: object, key: Hashable, compute: Callable[[], T], *, label: str | None, **options: float
) -> T | None:
    """`watched` for a call that cannot report. Stopping it only drops its result."""
    return watched(owner, key, lambda _: compute(), label=label, **options)


def _follow(
    owner: object,
    key: Hashable,
    work: Callable[[Report], Iterable[T]],
    label: str | None,
    patience: float,
) -> Result[T]:
    space, run = workspace(), this_run()
    name = Job, identity(owner), key
    place = st.container() if label else None  # always there, so that nothing below it moves
    finished: Result[T] | None = space.cache.get(name)
    if finished is not None and name not in space.jobs:
        return finished
    first_ask = name not in run.jobs
    run.jobs.add(name)
    if name not in space.jobs:
        space.jobs[name] = Job(work)
        wait_for(space.jobs[name], patience)
    job: Job[T] = space.jobs[name]
    running = job.running  # read before the value, which may move on meanwhile
    if not running and job.error is not None:
        raise job.error
    result = Result(job.value, done=not running and job.done, stopped=job.stopped)
    if result.done:
        space.cache.put(name, result)
    run.busy |= running

    def forget() -> None:
        space.jobs.pop(name, None)

    if place is not None and first_ask and not result.done:
        line = place.container(horizontal=True, vertical_alignment="center")
        button_key = f"job-{hash(name)}"
        if running:
            line.progress(job.progress, f"{label}…")
            line.button("Stop", key=button_key, on_click=job.stop)
        else:
            line.warning(f"{label}: stopped at {job.progress:.0%}, so this is incomplete.")
            line.button("Start again", key=button_key, on_click=forget)
    return result


def drop_stale_work() -> None:
    """Stop whatever the run that is ending did not ask for."""
    space, run = workspace(), this_run()
    for name in space.jobs.keys() - run.jobs:
        space.jobs.pop(name).stop()
    if run.n_shown is None and space.growth is not None:
        space.growth.stop()
