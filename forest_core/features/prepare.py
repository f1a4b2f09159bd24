"""From a table and its plan to the dataset that forests grow on."""

import pandas as pd

from forest_core.features.dataset import Dataset, build_dataset
from forest_core.tables import limits
from forest_core.tables.errors import TableError
from forest_core.tables.plan import Plan, kept_rows, target_column
from forest_core.tables.table import Table
from forest_core.tables.words import count, label_of, quote, quoted


def prepare(table: Table, plan: Plan) -> Dataset:
    """Encode the table for the engine. Raises TableError if nothing can be learned from it."""
    _check_columns(table, plan)
    features, target = table.frame[plan.features(table)], target_column(table, plan)
    if not (kept := kept_rows(table, plan)).all():
        features, target = features[kept], target[kept]
    _check_answers(target, plan)
    return build_dataset(features, target, plan.task)


def _check_columns(table: Table, plan: Plan) -> None:
    name, kind = quote(plan.target), table.column(plan.target).dtype.kind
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
