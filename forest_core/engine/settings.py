"""Everything that decides how a tree grows, apart from the table and the tree's own number."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from forest_core.features.dataset import Dataset

_NAMED_M = ("sqrt", "log2", "all", "auto")
# With the customary third, regression falls well behind bagging when a few columns matter most.
_REGRESSION_SHARE, _REGRESSION_LEAST = 2 / 3, 4
_HUGE_TABLE = 200_000


@dataclass(frozen=True)
class Settings:
    """Sizes of leaves and splits count draws. `samples` gives each tree's rows, from 0."""

    max_features: int | str = "sqrt"
    max_samples: float = 1.0
    bootstrap: bool = True
    features_per_tree: bool = False
    criterion: str = "gini"
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_leaf: int = 1
    min_samples_split: int = 2
    min_impurity_decrease: float = 0.0
    ccp_alpha: float = 0.0
    class_weight: Literal["balanced"] | tuple[float, ...] | None = None
    seed: int = 0
    samples: tuple[tuple[int, ...], ...] | None = None

    def __post_init__(self) -> None:
        if self.max_features not in _NAMED_M:
            _require_whole("max_features", self.max_features, 1, f", or one of {_NAMED_M}")
        if self.criterion not in ("gini", "entropy"):
            raise ValueError(f"criterion must be 'gini' or 'entropy', not {self.criterion!r}.")
        if not (isinstance(self.max_samples, Real) and 0 < self.max_samples <= 1):
            raise ValueError(
                f"max_samples must be above 0 and at most 1, not {self.max_samples!r}."
            )
        for name, least in (("max_depth", 0), ("max_leaf_nodes", 1)):
            if getattr(self, name) is not None:
                _require_whole(name, getattr(self, name), least, ", or None")
        _require_whole("min_samples_leaf", self.min_samples_leaf, 1)
        _require_whole("min_samples_split", self.min_samples_split, 2)
        _require_whole("seed", self.seed, 0)
        for name in ("min_impurity_decrease", "ccp_alpha"):
            if not (isinstance(value := getattr(self, name), Real) and float(value) >= 0):
                raise ValueError(f"{name} must be a number from 0 up, not {value!r}.")
        weights = self.class_weight
        if weights not in (None, "balanced") and not (
            isinstance(weights, tuple) and min(weights) >= 0 and 0 < sum(weights) < math.inf
        ):
            raise ValueError(
                f"class_weight must be 'balanced' or a weight a class, not {weights!r}."
            )

    def m(self, dataset: Dataset) -> int:
        """How many features a node draws."""
        p = dataset.n_features
        if not isinstance(self.max_features, str):
            return min(int(self.max_features), p)
        share = max(math.ceil(p * _REGRESSION_SHARE), min(p, _REGRESSION_LEAST))
        auto = math.isqrt(p) if dataset.is_classification else share
        named = {"sqrt": math.isqrt(p), "log2": int(math.log2(p)), "all": p, "auto": auto}
        return max(1, named[self.max_features])

    def draws(self, dataset: Dataset) -> int:
        """How many draws a tree's sample has."""
        if self.samples is not None:
            return max(map(len, self.samples))
        return int(self.group_draws(dataset).sum())

    def by_class(self, dataset: Dataset) -> bool:
        return self.class_weight is not None and dataset.is_classification

    def group_draws(self, dataset: Dataset) -> NDArray[np.int64]:
        """The draws from each class if classes are weighted, else those from the whole table.

        Weighting thins the other classes and never draws one beyond its size, so rare rows are
        left out of bag as often as ever.
        """
        if not self.by_class(dataset):
            return np.array([max(1, round(self.max_samples * dataset.n_rows))])
        sizes = dataset.class_sizes
        if self.class_weight == "balanced":
            # Without the floor, a class of two rows would shrink every sample to nothing.
            weights = 1 / np.maximum(sizes, math.isqrt(dataset.n_rows))
        else:
            weights = np.array(self.class_weight, dtype=np.float64)
        present = (sizes > 0) & (weights > 0)
        draws = np.rint(self.max_samples * sizes * weights / weights[present].max())
        return np.where(present, np.maximum(draws, 1), 0).astype(np.int64)


def default_settings(dataset: Dataset) -> Settings:
    """The app's starting point, with m as a count."""
    settings = Settings(max_features="auto")
    # A leaf for every row of a huge table costs gigabytes.
    huge = not dataset.is_classification and dataset.n_rows > _HUGE_TABLE
    return replace(settings, max_features=settings.m(dataset), min_samples_leaf=5 if huge else 1)


def _require_whole(name: str, value: object, least: int, otherwise: str = "") -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            f"{name} must be a whole number from {least} up{otherwise}, not {value!r}."
        )
