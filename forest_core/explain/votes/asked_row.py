"""The row that the trees are asked about: one of the table's, a changed one, or a new one."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from forest_core.features.dataset import Dataset
from forest_core.features.feature import Feature, Floats


@dataclass(frozen=True, eq=False)
class AskedRow:
    """`original` is the row as it was picked, and `x` is the same row after any changes."""

    dataset: Dataset
    origin: str
    original: Floats
    x: Floats
    source_row: int | None = None  # the training row it started from
    new_levels: dict[int, str] = field(default_factory=dict)  # by feature: names the table lacks

    @classmethod
    def of_row(cls, dataset: Dataset, row: int) -> "AskedRow":
        x = dataset.X[row]
        return cls(dataset, row_name(dataset, row), x, x, row)

    @classmethod
    def of_values(cls, dataset: Dataset, name: str, x: Floats) -> "AskedRow":
        return cls(dataset, name, x, x)

    @property
    def changed(self) -> list[int]:
        """The features whose values differ from the original's."""
        same = (self.x == self.original) | (np.isnan(self.x) & np.isnan(self.original))
        return list(np.flatnonzero(~same).tolist())

    @property
    def row(self) -> int | None:
        """The training row that this is. A changed row has no truth and no out-of-bag vote."""
        return None if self.changed else self.source_row

    @property
    def name(self) -> str:
        return f"{self.origin} with your changes" if self.changed else self.origin

    def show(self, feature: int) -> str:
        return self.new_levels.get(feature) or self.dataset.features[feature].show(self.x[feature])

    def with_value(self, feature: int, value: object) -> "AskedRow":
        """Set a number, a date or a category's name. None and empty text are blanks."""
        column = self.dataset.features[feature]
        if isinstance(value, str):
            value = _known_spelling(column, value) or None
        x = self.x.copy()
        x[feature] = np.nan if value is None else _encode(column, value)
        new_levels = {j: text for j, text in self.new_levels.items() if j != feature}
        if column.kind == "category" and x[feature] == len(column.labels):
            new_levels[feature] = str(value)
        return replace(self, x=x, new_levels=new_levels)

    def moved_to(self, place: dict[int, float]) -> "AskedRow":
        """Set values that are encoded already, by feature."""
        x = self.x.copy()
        x[list(place)] = list(place.values())
        new_levels = {j: text for j, text in self.new_levels.items() if x[j] == self.x[j]}
        return replace(self, x=x, new_levels=new_levels)

    def unchanged(self) -> "AskedRow":
        return replace(self, x=self.original, new_levels={})

    def beyond_range(self) -> list[int]:
        """The numbers and dates that lie outside everything in the table."""
        return [
            j
            for j, (feature, value) in enumerate(zip(self.dataset.features, self.x, strict=True))
            if feature.kind != "category"
            and len(feature.values)
            and np.isfinite(value)
            and (value < feature.values[0] or value > feature.values[-1])
        ]


def row_name(dataset: Dataset, row: int) -> str:
    """A training row by its place in the table, counted from 1."""
    return f"row {dataset.row_numbers[row] + 1:,}"


def typical_row(dataset: Dataset) -> Floats:
    """Each column's middle value or commonest category, from at most 20,000 evenly spread rows."""
    X, typical = dataset.X[:: -(-dataset.n_rows // 20_000)], np.full(dataset.n_features, np.nan)
    for j, feature in enumerate(dataset.features):
        known = X[np.isfinite(X[:, j]), j]
        if len(known) and feature.kind == "category":
            typical[j] = np.bincount(known.astype(np.int64)).argmax()
        elif len(known):
            typical[j] = np.quantile(known, 0.5, method="lower")
    return typical


def _known_spelling(feature: Feature, text: str) -> str:
    """Someone who types "bucs " means the table's Bucs, unless the table tells the two apart."""
    if text in feature.labels:
        return text
    wanted = text.strip().casefold()
    alike = [label for label in feature.labels if label.casefold() == wanted]
    return alike[0] if len(alike) == 1 else text.strip()


def _encode(feature: Feature, value: object) -> float:
    if feature.kind == "date":
        # A typed time is a clock time in the column's own zone, as the rules print it.
        feature = replace(feature, time_zone=None)
    return float(feature.encode(pd.Series([value]))[0])
