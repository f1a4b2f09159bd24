"""From a file or a changed plan to something a forest can be grown on."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from forest_core.engine import Grower
from forest_core.export import is_work_file, load_work
from forest_core.features.dataset import Dataset
from forest_core.features.prepare import prepare
from forest_core.progress import Report
from forest_core.tables import Plan, ReadChoices, Table, read_table, suggest_plan


@dataclass(frozen=True, eq=False)
class Loaded:
    """A table, ready to learn from. A reopened work brings its forest and values too."""

    table: Table
    plan: Plan
    dataset: Dataset
    example: str | None = None
    saved: Grower | None = None
    n_saved: int = 0
    values: dict[str, Any] = field(default_factory=dict)


def load_file(
    name: str, data: bytes, choices: ReadChoices, target: str | None, report: Report
) -> Loaded:
    """Read a table, or reopen a saved work."""
    if is_work_file(data, name):
        work = load_work(data, lambda share: report(0.7 * share))
        saved = Grower(work.dataset, work.settings, work.trees)
        values = {"threshold": asdict(work.threshold)} if work.threshold else {}
        return Loaded(work.table, work.plan, work.dataset, None, saved, saved.n_grown, values)
    table = read_table(data, choices, name=name)
    report(0.6)
    plan = suggest_plan(table, target)
    report(0.7)
    return Loaded(table, plan, prepare(table, plan))


def reload(
    old: Loaded, choices: ReadChoices, plan: Plan | None, target: str, report: Report
) -> Loaded:
    """The same file under other reading choices, another plan or another target."""
    table = old.table
    if choices != table.choices:
        table = read_table(table.source, choices, name=table.name)
        report(0.6)
    plan = plan or _carry_plan(old, table, target)
    report(0.7)
    return Loaded(table, plan, prepare(table, plan), old.example)


def _carry_plan(old: Loaded, table: Table, target: str) -> Plan:
    """A fresh guess that keeps what the user decided, where it still applies."""
    if target not in table.frame.columns:
        return suggest_plan(table)
    before = old.table.frame
    same_target = target == old.plan.target and before[target].dtype == table.frame[target].dtype
    guess = suggest_plan(table, target, old.plan.task if same_target else None)
    guessed = set(suggest_plan(old.table, old.plan.target, old.plan.task).excluded)
    chosen = set(old.plan.excluded)
    left_out = (set(guess.excluded) | (chosen - guessed)) - (guessed - chosen) - {target}
    excluded = tuple(name for name in table.frame.columns if name in left_out)
    if same_target:
        return replace(old.plan, excluded=excluded)
    return replace(guess, excluded=excluded, drop_repeats=old.plan.drop_repeats)
