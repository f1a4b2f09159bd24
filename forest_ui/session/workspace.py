"""Everything one user has chosen, and the only ways to change it. Needs no Streamlit."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from forest_core.engine import Grower, Settings, default_settings
from forest_core.export.work import MOST_TREES
from forest_core.features.dataset import Dataset
from forest_core.tables import Plan, ReadChoices, Table, TableError
from forest_ui.session import machine
from forest_ui.session.cache import Cache
from forest_ui.session.forest_job import ForestJob
from forest_ui.session.jobs import Job
from forest_ui.session.loading import Loaded, load_file, reload

DEFAULT_TREES = 100
MAX_TREES = MOST_TREES  # whatever can be grown can be saved
_UNDO_STEPS = 50
_EARLIER_FORESTS = (
    8  # counted as well as weighed, since small trees weigh far more than their nodes
)


@dataclass(frozen=True)
class RefusedFile:
    """A file that could not be used. Other reading choices may yet mend it."""

    name: str
    data: bytes
    choices: ReadChoices


@dataclass(frozen=True)
class _Load:
    job: Job[Loaded]
    accept: Callable[[Loaded], None]
    failure: str
    file: RefusedFile | None = None


class Workspace:
    """A change of table or plan is loaded in the background, and takes effect only if it works."""

    def __init__(self, loaded: Loaded) -> None:
        self.cache = Cache(lambda: machine.cache_limit() * 3 // 4)
        self._earlier_growths = Cache(lambda: machine.cache_limit() // 4, _EARLIER_FORESTS)
        self.jobs: dict[Hashable, Job[Any]] = {}
        self.n_trees = DEFAULT_TREES
        self.tree = 0
        self.row = 0
        self.values: dict[str, Any] = {}  # emptied when the table or plan changes
        self.changed_settings: dict[str, Any] = {}  # the others follow the table's defaults
        self.problem: str | None = None  # why the last change of table or plan was refused
        self.refused_file: RefusedFile | None = None
        self.own: Loaded | None = None  # the user's own table, kept while an example shows
        self.growth: ForestJob | None = None
        self._history: deque[tuple[ReadChoices, Plan]] = deque(maxlen=_UNDO_STEPS)
        self._load: _Load | None = None
        self.loaded = loaded
        self.adopt(loaded)

    @property
    def table(self) -> Table:
        return self.loaded.table

    @property
    def plan(self) -> Plan:
        return self.loaded.plan

    @property
    def dataset(self) -> Dataset:
        return self.loaded.dataset

    @property
    def example(self) -> str | None:
        """The key of the built-in table in use, or None for the user's own."""
        return self.loaded.example

    @property
    def loading(self) -> Job[Loaded] | None:
        return self._load.job if self._load else None

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    # Settings and selection

    def change_settings(self, **changes: Any) -> None:
        """Change fields of `Settings`, e.g. `change_settings(class_weight="balanced")`."""
        defaults = default_settings(self.dataset)
        wanted = replace(defaults, **(self.changed_settings | changes))
        if isinstance(wanted.max_features, int) and wanted.max_features > self.dataset.n_features:
            wanted = replace(wanted, max_features=self.dataset.n_features)
        if not self.dataset.is_classification:
            wanted = replace(wanted, class_weight=None, criterion=defaults.criterion)
        self.settings: Settings = wanted
        self.changed_settings = {
            name: value
            for name, value in _as_dict(self.settings).items()
            if value != getattr(defaults, name)
        }

    def reset_settings(self) -> None:
        self.changed_settings = {}
        self.change_settings()

    def set_trees(self, n_trees: int) -> None:
        self.n_trees = min(max(int(n_trees), 1), MAX_TREES)
        self.select(tree=self.tree)

    def select(self, *, tree: int | None = None, row: int | None = None) -> None:
        """Select a tree or a row of the dataset, both counted from 0."""
        if tree is not None:
            self.tree = min(max(int(tree), 0), self.n_trees - 1)
        if row is not None:
            self.row = min(max(int(row), 0), self.dataset.n_rows - 1)

    def select_row_number(self, number: int) -> None:
        """Select by the table's own count from 1, stepping over rows that are left out."""
        numbers, wanted = self.dataset.row_numbers, number - 1
        going_back = wanted < numbers[self.row]
        found = int(np.searchsorted(numbers, wanted, side="right" if going_back else "left"))
        self.select(row=found - int(going_back))

    def current_growth(self) -> ForestJob:
        """The growth for today's settings. The one before it is stopped, and cached if small."""
        growth = self.growth
        if growth is None or growth.settings != self.settings:
            if growth is not None:
                growth.stop()
                if growth.nbytes < machine.cache_limit() // 4:
                    self._earlier_growths.put(growth.settings, growth)
            cached = self._earlier_growths.pop(self.settings)
            grower = self.loaded.saved
            if grower is None or grower.settings != self.settings:
                grower = Grower(self.dataset, self.settings)
            growth = self.growth = cached or ForestJob(grower)
        return growth

    # The table and the plan

    def open_file(
        self,
        name: str,
        data: bytes,
        choices: ReadChoices | None = None,
        target: str | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Use an uploaded or pasted table, or reopen a saved work; `then` runs if that works."""
        file = RefusedFile(name, data, choices or ReadChoices())
        job = Job(
            lambda tell: [load_file(name, data, file.choices, target, tell)], f"Reading {name}"
        )

        def accept(loaded: Loaded) -> None:
            self.adopt(loaded)
            then()

        self._begin(_Load(job, accept, f"{name} could not be used.", file))

    def open_table(self, name: str, load: Callable[[], Loaded]) -> None:
        job = Job(lambda _: [load()], f"Reading {name}")
        self._begin(_Load(job, self.adopt, f"{name} could not be used."))

    def change_plan(self, plan: Plan) -> None:
        self._revise(self.table.choices, plan, plan.target)

    def change_target(self, target: str) -> None:
        self._revise(self.table.choices, None, target)

    def change_choices(self, choices: ReadChoices, plan: Plan | None = None) -> None:
        """Read the file again. Without a `plan`, the present one is kept as far as it applies."""
        self._revise(choices, plan, self.plan.target)

    def undo(self) -> None:
        """Take back the last change of plan, target or reading choices."""
        if self._history:
            choices, plan = self._history[-1]
            self._revise(choices, plan, plan.target, undoing=True)

    def adopt(self, loaded: Loaded) -> None:
        """Start afresh on another table, or on a whole reopened work."""
        self._history.clear()
        self.tree = self.row = 0
        self.changed_settings = _as_dict(loaded.saved.settings) if loaded.saved else {}
        self.n_trees = loaded.n_saved or self.n_trees
        self._use(loaded)

    def finish_loading(self) -> None:
        """Put a finished load into effect, or say why it failed."""
        load = self._load
        if load is None or load.job.running:
            return
        self._load = None
        error = load.job.error
        if isinstance(error, TableError | MemoryError):
            cause = error if isinstance(error, TableError) else "It does not fit in memory."
            self.problem = f"{load.failure} {cause}"
            self.refused_file = load.file
        elif error is not None:
            raise error
        elif load.job.done and load.job.value is not None:
            load.accept(load.job.value)

    def dismiss_problem(self) -> None:
        self.problem = self.refused_file = None

    def release(self) -> None:
        """Stop all work and forget whatever can be computed again."""
        for job in [self.loading, self.growth, *self.jobs.values()]:
            if job is not None:
                job.stop()
        self.jobs = {}
        self.growth = None
        self._earlier_growths.clear()
        self.cache.clear()

    def _revise(
        self, choices: ReadChoices, plan: Plan | None, target: str, undoing: bool = False
    ) -> None:
        old = self.loaded

        def accept(loaded: Loaded) -> None:
            if undoing:
                self._history.pop()
            else:
                self._history.append((old.table.choices, old.plan))
            number = old.dataset.row_numbers[self.row]
            self._use(loaded)
            self.select(row=int(np.searchsorted(loaded.dataset.row_numbers, number)))

        job = Job(
            lambda tell: [reload(old, choices, plan, target, tell)], f"Preparing {old.table.name}"
        )
        self._begin(_Load(job, accept, "That change was not made."))

    def _begin(self, load: _Load) -> None:
        if self._load is not None:
            self._load.job.stop()
        self.dismiss_problem()
        self._load = load

    def _use(self, loaded: Loaded) -> None:
        # Results keep their dataset alive without being charged for it, so they go when it does.
        self.cache.clear(keeping=loaded.table if loaded.table is self.table else None)
        if self.growth is not None:
            self.growth.stop()
        self.growth = None
        self._earlier_growths.clear()
        self.loaded = loaded
        self.own = self.own if loaded.example else loaded
        self.values = dict(loaded.values)
        self.change_settings()


def _as_dict(settings: Settings) -> dict[str, Any]:
    return {field.name: getattr(settings, field.name) for field in fields(settings)}
