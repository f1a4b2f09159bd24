"""A table encoded once, for every forest that is grown on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from forest_core.features.feature import BLANK, Feature, Floats, learn_feature, sorted_levels
from forest_core.features.ranks import RankedColumns, rank_columns
from forest_core.features.times import Times
from forest_core.features.units import Fold, Units
from forest_core.tables.errors import TableError
from forest_core.tables.table import Task
from forest_core.tables.words import label_of, number

_FEW_ROWS = 8
_LARGEST_TARGET = 1e100  # its square must leave room in a float


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    task: Task
    classes: tuple[Any, ...] = ()
    names: tuple[str, ...] = ()  # what the screen calls the classes
    spread: float = 0.0  # the standard deviation of a number

    @cached_property
    def written(self) -> tuple[str, ...]:
        """The classes as the file writes them."""
        return tuple(map(label_of, self.classes))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names or self.written

    def show(self, answer: float) -> str:
        """A class's label, or a number with the digits that tell its values apart."""
        if np.isnan(answer):
            return BLANK
        if self.task == "classification":
            return self.labels[int(answer)]
        return number(answer, 4, self.spread)


@dataclass(frozen=True, eq=False)
class Dataset:
    features: tuple[Feature, ...]
    target: Target
    X: Floats  # rows x features
    y: Floats  # class index or value
    ranked: RankedColumns
    row_numbers: NDArray[np.int64]  # where each row stands in the table
    n_blank_targets: int = 0
    units: Units | None = None  # None if every row is drawn on its own
    times: Times | None = None  # None unless the forest is for later times
    fold: Fold | None = None  # trees then draw only its training rows, and judge only its test rows

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def n_features(self) -> int:
        return len(self.features)

    @property
    def n_classes(self) -> int:
        return len(self.target.classes)

    @property
    def is_classification(self) -> bool:
        return self.target.task == "classification"

    @property
    def nbytes(self) -> int:
        arrays = (self.X, self.y, self.row_numbers, self.ranked.codes, self.ranked.values)
        return sum(array.nbytes for array in arrays)

    @cached_property
    def has_categories(self) -> bool:
        return any(feature.kind == "category" for feature in self.features)

    @cached_property
    def only_numbers(self) -> bool:
        return all(feature.kind == "number" for feature in self.features)

    @cached_property
    def class_sizes(self) -> NDArray[np.int64]:
        labels = self.y if self.is_classification else self.y[:0]
        return np.bincount(labels.astype(np.int64), minlength=self.n_classes)

    @cached_property
    def rows_by_class(self) -> NDArray[np.int64]:
        return np.argsort(self.y, kind="stable")

    @cached_property
    def baseline_answer(self) -> float:
        """The best guess that ignores the features."""
        return float(self.class_sizes.argmax() if self.is_classification else self.y.mean())

    @cached_property
    def baseline_error(self) -> float:
        if self.is_classification:
            return float(np.mean(self.y != self.baseline_answer))
        return float(self.y.var())

    def encode(self, frame: pd.DataFrame, contiguous: bool = True) -> Floats:
        """New rows as a matrix like X. Columns are matched by name.

        Unless `contiguous`, it may be a view of the frame, laid out in any order.
        """
        places = {str(name): place for place, name in enumerate(frame.columns.tolist())}
        if missing := [feature.name for feature in self.features if feature.name not in places]:
            raise TableError(f"The new rows have no column named {', '.join(missing)}.")
        order = [places[feature.name] for feature in self.features]
        if self.only_numbers and _all_numbers(frame):
            matrix = frame.to_numpy(dtype=np.float64)
            as_it_is = not contiguous and order == list(range(matrix.shape[1]))
            return matrix if as_it_is else matrix.take(order, axis=1)
        if len(frame) <= _FEW_ROWS:
            rows = frame.to_numpy(dtype=object)[:, order].tolist()
            cells = [list(map(Feature.encode_cell, self.features, row)) for row in rows]
            return np.array(cells, dtype=np.float64).reshape(-1, self.n_features)
        columns = [column for _, column in frame.items()]
        return _side_by_side(
            [f.encode(columns[j]) for f, j in zip(self.features, order, strict=True)]
        )

    def subset(self, rows: ArrayLike) -> "Dataset":
        """Some of the rows, with the same classes, levels and encoding of X."""
        chosen = np.asarray(rows)
        part = _assemble(
            list(self.features),
            self.target,
            self.X[chosen],
            self.y[chosen],
            self.row_numbers[chosen],
        )
        units = self.units and self.units.subset(chosen)
        times = self.times and self.times.subset(chosen)
        return replace(part, units=units, times=times)


def build_dataset(features: pd.DataFrame, target: pd.Series, task: Task) -> Dataset:
    """Rows with a blank target are counted and left out."""
    name = "target" if target.name is None else str(target.name)
    if features.shape[1] == 0:
        raise TableError(f"There is no column to predict {name} from.")
    if task == "classification":
        classes, y = sorted_levels(target)
    else:
        classes, y = [], Feature(name, "number").encode(target)
        if (np.abs(y) > _LARGEST_TARGET).any():
            raise TableError(f"Column {name} holds infinity or a value too large to average.")
    known = ~np.isnan(y)
    if not known.any():
        raise TableError(f"No row has a value for {name}, so there is nothing to learn from.")
    numbered = pd.api.types.is_integer_dtype(features.index.dtype)
    row_numbers = np.asarray(features.index if numbered else range(len(y)), dtype=np.int64)
    if not known.all():
        features, y, row_numbers = features[known], y[known], row_numbers[known]

    if _all_numbers(features):
        described = [Feature(str(column), "number") for column in features.columns.tolist()]
        X = np.array(features.to_numpy(dtype=np.float64), order="C")
    else:
        learned = [learn_feature(str(column), values) for column, values in features.items()]
        described, X = [f for f, _ in learned], _side_by_side([values for _, values in learned])
    dataset = _assemble(
        described,
        Target(name, task, tuple(classes), spread=float(y.std())),
        X,
        np.array(y),
        row_numbers,
    )
    return replace(dataset, n_blank_targets=int(len(known) - known.sum()))


def _all_numbers(frame: pd.DataFrame) -> bool:
    return all(isinstance(t, np.dtype) and t.kind in "iuf" for t in set(frame.dtypes.tolist()))


def _side_by_side(columns: list[Floats]) -> Floats:
    X = np.empty((len(columns[0]), len(columns)))
    block = 4096  # rows at a time, so that the rows being filled stay in the cache
    for start in range(0, len(X), block):
        for j, column in enumerate(columns):
            X[start : start + block, j] = column[start : start + block]
    return X


def _assemble(
    features: list[Feature], target: Target, X: Floats, y: Floats, row_numbers: NDArray[np.int64]
) -> Dataset:
    ranked = rank_columns(X, [len(f.labels) if f.kind == "category" else None for f in features])
    complete = tuple(
        Feature(f.name, f.kind, f.labels, f.date_unit, f.time_zone, ranked.values_of(j))
        for j, f in enumerate(features)
    )
    return Dataset(complete, target, X, y, ranked, row_numbers)
