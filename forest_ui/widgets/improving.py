"""The search for a better forest, which runs and takes effect whichever page is open."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Literal

import streamlit as st

from forest_core.engine import Settings
from forest_core.engine.recipe import Recipe
from forest_core.study import improvement
from forest_core.tables import TableError
from forest_ui.session.jobs import Job
from forest_ui.session.tab import this_run, workspace


@dataclass(frozen=True)
class _Search:
    """The name of its job."""

    start: Settings


def start_improving() -> None:
    space = workspace()
    _drop()
    name = _Search(improvement.starting_point(space.study))
    space.jobs[name] = Job(partial(improvement.search, space.study))
    space.lasting_jobs.add(name)


def is_improving() -> bool:
    return _current() is not None


def follow_improving() -> None:
    """Before anything is drawn: use the search's result if it has come."""
    space, found = workspace(), _current()
    if found is None or space.loading:
        return
    name, job = found
    if name.start != improvement.starting_point(space.study):
        start_improving()  # the seed or the balance has changed
    elif not job.running:
        _drop()
        if isinstance(job.error, TableError):
            space.notice = str(job.error)
        elif job.error:
            raise job.error
        elif recipe := job.value:
            space.change("improving the forest", lambda s: improvement.with_recipe(s, recipe))
    this_run().busy |= is_improving()


def improving_progress() -> None:
    if found := _current():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.progress(found[1].progress, "Improving the forest…")
            st.button("Stop", key="stop_improving", on_click=_drop)


def back_to_plain(key: str, width: Literal["content", "stretch"] = "content") -> None:
    def go_back() -> None:
        workspace().change("going back to the plain forest", lambda study: study.plain())

    st.button("Back to the plain forest", key=key, on_click=go_back, width=width)


def _current() -> tuple[_Search, Job[Recipe]] | None:
    jobs = workspace().jobs.items()
    return next(((name, job) for name, job in jobs if isinstance(name, _Search)), None)


def _drop() -> None:
    if found := _current():
        space = workspace()
        space.lasting_jobs.discard(found[0])
        space.jobs.pop(found[0]).stop()
