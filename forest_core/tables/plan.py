"""What to learn from a table: the target, the task and what is left out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from forest_core.tables.encoding import Dataset, build_dataset
from forest_core.tables.errors import TableError
from forest_core.tables.table import Table

Task = Literal["classification", "regression"]


@dataclass(frozen=True)
class Plan:
    """Everything between a table and its dataset. Plain values only, so it can be saved."""

    target: str
    task: Task
    excluded: tuple[str, ...] = ()
    drop_repeats: bool = False  # keep only the first of identical rows
    min_class_rows: int = 0  # leave out the rows of classes smaller than this

    def __post_init__(self) -> None:
        object.__setattr__(self, "excluded", tuple(self.excluded))


def suggest_plan(table: Table, target: str | None = None, task: Task | None = None) -> Plan:
    """The best guess, keeping whichever of `target` and `task` is given."""
    target = target or str(table.frame.columns[-1])
    column = table.frame[target]
    measured = column.dtype.kind in "if" and column.nunique() > 10
    return Plan(target, task or ("regression" if measured else "classification"))


def prepare(table: Table, plan: Plan) -> Dataset:
    """Encode the table for the engine."""
    features = table.frame.drop(columns=[plan.target, *plan.excluded])
    if features.shape[1] == 0:
        raise TableError("The table has only one column, so there is nothing to predict it from.")
    return build_dataset(features, table.frame[plan.target], plan.task)
