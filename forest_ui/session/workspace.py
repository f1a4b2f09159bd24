"""One tab's study and view, and the only ways to change them. Needs no Streamlit."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from forest_core.engine import Settings
from forest_core.export.opening import open_file
from forest_core.features.dataset import Dataset
from forest_core.progress import OnProgress
from forest_core.study.decisions import Content, File
from forest_core.study.study import Study
from forest_core.tables import Plan, ReadChoices, Table
from forest_core.tables.words import quote
from forest_ui.present.settings import change_name
from forest_ui.session import machine
from forest_ui.session.cache import Cache
from forest_ui.session.changes import Changes, Request
from forest_ui.session.examples import DEFAULT_EXAMPLE, EXAMPLES
from forest_ui.session.forest_job import ForestJob
from forest_ui.session.forests import Forests
from forest_ui.session.history import History
from forest_ui.session.jobs import Job
from forest_ui.session.library import Library
from forest_ui.session.offers import Offers
from forest_ui.session.snapshots import Entry
from forest_ui.session.view import View

Edit = Callable[[Study], Study]

_SET_ASIDE = (
    "This is the plain forest again: the improved one was chosen for other samples, and would "
    "flatter its score on these. Undo brings it back, or improve this one on Tune."
)


class Workspace:
    """`study` is always ready to learn from. A slow change shows only after `catch_up`."""

    def __init__(self, library: Library, entry: Entry) -> None:
        self.library, self.entry = library, entry
        self.changes = Changes(entry, library.keep)
        self.left_behind = 0  # bytes of datasets that are no longer in use
        self.notice: str | None = None  # said once, above the page
        self.cache = Cache(lambda: machine.cache_limit() * 3 // 4)
        self.jobs: dict[Hashable, Job[Any]] = {}
        self.lasting_jobs: set[Hashable] = set()
        self.forests = Forests()
        self.offers = Offers()
        self._gesture: Hashable = None
        self._kept: tuple[History | None, str] = None, ""
        self._newest = library.newest(entry.key)

    @property
    def study(self) -> Study:
        return self.entry.study

    @property
    def view(self) -> View:
        return self.entry.view

    @property
    def example(self) -> str | None:
        """The key of the built-in table in use, or None for the user's own."""
        return self.entry.example

    @property
    def table(self) -> Table:
        return self.study.table

    @property
    def plan(self) -> Plan:
        return self.study.plan

    @property
    def dataset(self) -> Dataset:
        return self.study.dataset

    @property
    def settings(self) -> Settings:
        return self.study.settings

    @property
    def n_trees(self) -> int:
        return self.study.n_trees

    @property
    def loading(self) -> Request | None:
        return self.changes.underway

    # Decisions

    def change(
        self, name: str, edit: Edit, *, slow: bool = False, gesture: Hashable = None
    ) -> None:
        """Apply `edit` to the study, after any change still underway. `name` completes "Undo …".

        It is `slow` if `edit` itself reads or examines the table. Changes in a row with the same
        `gesture` are undone as one.
        """

        def make(entry: Entry, _: OnProgress) -> Entry:
            merged = gesture is not None and gesture == self._gesture
            history = entry.history.then(name, edit(entry.study), merged=merged)
            if history is not entry.history:
                whole = len(history.past) >= len(entry.history.past)
                self._gesture = gesture if whole else None
            return replace(entry, history=history)

        self._ask(Request(make, slow=slow))

    def change_settings(self, *, gesture: Hashable = None, **changes: Any) -> None:
        """Change fields of `Settings`, e.g. `change_settings(class_weight="balanced")`."""
        name = change_name({k: v for k, v in changes.items() if v != getattr(self.settings, k)})
        self.change(name, lambda study: study.with_settings(**changes), gesture=gesture)

    def set_trees(self, n_trees: int, gesture: Hashable = None) -> None:
        self.change("the number of trees", lambda study: study.with_trees(n_trees), gesture=gesture)

    def change_target(self, target: str) -> None:
        self.change(f"predicting {quote(target)}", lambda s: s.with_target(target), slow=True)

    def change_reading(self, choices: ReadChoices) -> None:
        self.change("how the file is read", lambda s: s.with_reading(choices), slow=True)

    def undo(self) -> None:
        self._travel(History.undone)

    def redo(self) -> None:
        self._travel(History.redone)

    # Tables

    def open_file(
        self,
        name: str,
        data: bytes,
        choices: ReadChoices | None = None,
        target: str | None = None,
        then: Edit = lambda study: study,
    ) -> None:
        """Start a study of an uploaded or pasted table, or reopen a saved one."""
        file = File(name, Content.of(data), choices or ReadChoices())

        def make(before: Entry, report: OnProgress) -> Entry:
            study = open_file(file, target, report)
            study = then(study if study.saved_trees else study.with_trees(before.study.n_trees))
            # The same file again takes the place of a study in which nothing was decided.
            again = (name, study.file.content.digest, True)
            twins = (x.key for x in self.library.recent if (x.name, x.digest, x.untouched) == again)
            key = next(twins, f"{time.time_ns() // 10**6:x}{secrets.token_hex(2)}")
            return Entry(key, History(study), View())

        self._ask(Request(make, opens=name, file=file, slow=True))

    def open_kept(self, key: str) -> None:
        """Go to an example, or back to one of this browser's own tables."""
        names = {listed.key: listed.name for listed in self.library.recent}
        name = EXAMPLES[key].title if key in EXAMPLES else names.get(key, "That table")

        def make(before: Entry, report: OnProgress) -> Entry:
            entry = self.library.open(key, report)
            if key in names:
                return entry
            return replace(entry, history=History(entry.study.with_trees(before.study.n_trees)))

        self._ask(Request(make, opens=name, slow=True))

    def forget(self, key: str) -> None:
        self.library.forget(key)
        if key == self.entry.key:
            self.open_kept(DEFAULT_EXAMPLE)

    # What is looked at

    def select(self, *, tree: int | None = None, row: int | None = None) -> None:
        """Select a tree or a row of the dataset, both from 0. A row replaces a typed one."""
        if tree is not None:
            self.view.tree = min(max(int(tree), 0), self.n_trees - 1)
        if row is not None:
            self.view.row = min(max(int(row), 0), self.dataset.n_rows - 1)
            self.view.typed_row = None

    def select_row_number(self, number: int) -> None:
        """Select by the table's own count from 1, stepping over rows that are left out."""
        numbers, wanted = self.dataset.row_numbers, number - 1
        going_back = wanted < numbers[self.view.row]
        found = int(np.searchsorted(numbers, wanted, side="right" if going_back else "left"))
        self.select(row=found - int(going_back))
        if (shown := int(numbers[self.view.row]) + 1) != number:
            target = self.table.frame[self.plan.target]
            blank = wanted in target.index and target.isna()[wanted]
            why = f"has no {quote(self.plan.target)}" if blank else "is left out"
            self.notice = f"Row {number:,} {why}, so no tree saw it. Showing row {shown:,}."

    # Each run

    def catch_up(self) -> None:
        """Show what the last change made, here or in another tab on the same uploaded table."""
        self._follow_other_tabs()
        latest = self.changes.latest
        if latest.study.dataset is not self.dataset:
            self._leave_dataset(latest)
        if self.settings.recipe and latest.view is self.view and _mix_is_set_aside(latest.study):
            self.notice = _SET_ASIDE
        self.entry, self._newest = latest, self.library.newest(latest.key)
        self.select(tree=self.view.tree)

    def keep(self) -> None:
        """Hand the study and view to autosave, if they have changed."""
        self._follow_other_tabs()
        history, view = self.entry.history, repr(self.view)
        is_new = self._kept[0] is not history or self._kept[1] != view
        if is_new and self.changes.latest is self.entry and not self.loading:
            self._kept = history, view
            self.library.keep(self.entry)

    def forest_job(self) -> ForestJob:
        return self.forests.job_for(self.study)

    def release(self) -> None:
        """Stop all work but reading, and forget whatever can be computed again."""
        self._stop_work()
        self.cache.clear()

    def _follow_other_tabs(self) -> None:
        """Before any change or save, which would otherwise write over what they did."""
        if self.loading:
            return
        latest, newest = self.changes.latest, self._newest.entry
        is_saved = self._kept[0] is latest.history and not latest.example
        if is_saved and newest and newest.history is not latest.history:
            self.changes.latest = replace(latest, history=newest.history)
            self._kept, self._gesture = (newest.history, self._kept[1]), None

    def _ask(self, request: Request) -> None:
        self.notice = None
        self._follow_other_tabs()
        self.changes.ask(request)
        self.catch_up()
        self.keep()

    def _travel(self, step: Callable[[History], History]) -> None:
        self._gesture = None
        self._ask(Request(lambda entry, _: replace(entry, history=step(entry.history))))

    def _leave_dataset(self, latest: Entry) -> None:
        # Results keep their dataset alive without being charged for it, so they go when it does.
        self.cache.clear(keeping=self.table if latest.study.table is self.table else None)
        self._stop_work()
        self.left_behind += self.dataset.nbytes
        if latest.view is self.view:
            numbers = latest.study.dataset.row_numbers
            row = int(np.searchsorted(numbers, self.dataset.row_numbers[self.view.row]))
            self.view.leave_dataset(min(row, len(numbers) - 1))

    def _stop_work(self) -> None:
        for job in self.jobs.values():
            job.stop()
        self.jobs, self.lasting_jobs = {}, set()
        self.forests.clear()
        self.offers.answers = {}


def _mix_is_set_aside(study: Study) -> bool:
    return study.chosen.values.recipe is not None and study.settings.recipe is None
