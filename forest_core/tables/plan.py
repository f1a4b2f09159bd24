"""What to learn from a table: the target, the task and what is left out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forest_core.tables import limits
from forest_core.tables.encoding import Dataset, Task, build_dataset, label_of
from forest_core.tables.errors import TableError
from forest_core.tables.repeats import repeated_rows
from forest_core.tables.roles import guess_target, guess_task, unusable_columns
from forest_core.tables.table import Table
from forest_core.tables.words import count, quote, quoted

BLANK_CLASS = "(blank)"


@dataclass(frozen=True)
class Plan:
    """Everything between a table and its dataset. Plain values only, so it can be saved."""

    target: str
    task: Task
    excluded: tuple[str, ...] = ()
    drop_repeats: bool = False  # keep only the first of identical rows
    min_class_rows: int = 0  # leave out the rows of classes smaller than this
    blank_is_class: bool = False  # a blank target is an answer of its own

    def __post_init__(self) -> None:
        # In one order, so that equal plans compare equal however they were arrived at.
        object.__setattr__(self, "excluded", tuple(sorted(set(self.excluded) - {self.target})))

    def features(self, table: Table) -> list[str]:
        """The columns the forest may ask about."""
        unused = {self.target, *self.excluded}
        return [name for name in table.frame.columns.tolist() if name not in unused]


def suggest_plan(table: Table, target: str | None = None, task: Task | None = None) -> Plan:
    """The best guess, keeping whichever of `target` and `task` is given."""
    unusable = unusable_columns(table)
    if target is None:
        target = guess_target(table.frame, unusable, table.name)
    return Plan(target, task or guess_task(_column(table, target)), tuple(unusable))


def possible_tasks(table: Table, target: str) -> tuple[Task, ...]:
    """The tasks that make sense for this column; both for a score such as 3 to 9."""
    column = _column(table, target)
    if column.dtype.kind not in "if":
        return ("classification",)
    few = column.nunique() <= limits.MAX_CLASSES
    return ("classification", "regression") if few else ("regression",)


def prepare(table: Table, plan: Plan) -> Dataset:
    """Encode the table for the engine. Raises TableError if nothing can be learned from it."""
    _check_columns(table, plan)
    features, target = table.frame[plan.features(table)], target_column(table, plan)
    if not (kept := kept_rows(table, plan)).all():
        features, target = features[kept], target[kept]
    _check_answers(target, plan)
    return build_dataset(features, target, plan.task)


def target_column(table: Table, plan: Plan) -> pd.Series:
    """The answers, with blanks as a class if the plan says so."""
    column = _column(table, plan.target)
    if plan.blank_is_class and plan.task == "classification" and column.hasnans:
        labelled = column.astype("category").cat.rename_categories(label_of)
        return labelled.astype("str").fillna(BLANK_CLASS).astype("category")
    return column


def kept_rows(table: Table, plan: Plan) -> NDArray[np.bool_]:
    """Which rows the plan's fixes keep. Rows with a blank target stay, to be counted later."""
    target = target_column(table, plan)
    kept = np.ones(len(target), bool)
    if plan.drop_repeats:
        kept = ~repeated_rows(table.frame[[*plan.features(table), plan.target]])
    if plan.min_class_rows and plan.task == "classification":
        sizes = target[kept].value_counts()
        kept &= ~target.isin(sizes.index[sizes < plan.min_class_rows]).to_numpy()
    return kept | target.isna().to_numpy()


def _column(table: Table, name: str) -> pd.Series:
    if name not in table.frame.columns:
        raise TableError(
            f"There is no column {quote(name)}. The columns are {quoted(table.frame.columns, 8)}."
        )
    return table.frame[name]


def _check_columns(table: Table, plan: Plan) -> None:
    name, kind = quote(plan.target), _column(table, plan.target).dtype.kind
    if table.frame.shape[1] == 1:
        raise TableError(
            f"The table has only one column, {name}. A forest needs a column to predict and at "
            "least one more to predict it from."
        )
    if len(table.frame) == 1:
        raise TableError("The table has only one row, which is too few to learn from.")
    if not plan.features(table):
        raise TableError(
            f"No column is left to predict {name} from: {quoted(plan.excluded)} "
            f"{'is' if len(plan.excluded) == 1 else 'are'} switched off, constant or empty."
        )
    if kind == "M" and (
        plan.task == "regression" or table.frame[plan.target].nunique() > limits.MAX_CLASSES
    ):
        raise TableError(f"{name} holds dates, which cannot be predicted. Choose another column.")
    if kind not in "ifb" and plan.task == "regression":
        raise TableError(f"{name} holds words, so it can only be predicted as classes.")


def _check_answers(target: pd.Series, plan: Plan) -> None:
    name, known = quote(plan.target), target.dropna()
    if known.empty:
        raise TableError(f"{name} is blank in every row, so there is nothing to learn from.")
    if (known == known.iloc[0]).all():
        what = "class" if plan.task == "classification" else "value"
        raise TableError(
            f"{name} has only one {what}, {quote(label_of(known.iloc[0]))}, so there is nothing "
            "to tell apart. Choose another column to predict."
        )
    if plan.task == "classification" and (n_classes := known.nunique()) > limits.MAX_CLASSES:
        advice = "Predict it as a number" if known.dtype.kind in "if" else "Choose another column"
        raise TableError(
            f"{name} has {count(n_classes, 'different value')}, and the limit is "
            f"{limits.MAX_CLASSES} classes. {advice} instead."
        )
