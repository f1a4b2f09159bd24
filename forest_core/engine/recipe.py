"""A forest of several kinds of tree: which kinds there are, and which one tree i is."""

import string
from dataclasses import dataclass
from typing import Literal

from forest_core.features.dataset import Dataset

LETTERS = string.ascii_uppercase


@dataclass(frozen=True)
class Kind:
    """The settings that a tree has of its own. They are named as in `Settings`."""

    max_features: int
    min_samples_leaf: int = 1
    random_thresholds: bool = False
    criterion: Literal["gini", "entropy"] = "gini"
    correction: float = 0.0


@dataclass(frozen=True)
class Order:
    """A letter for each tree, naming its kind. After the last, they repeat."""

    letters: str
    rows_known: int = 0  # a forest that learns from this many rows has seen all those that chose


@dataclass(frozen=True)
class Recipe:
    """With time there is an order for each period of the forward test, the earliest first."""

    kinds: tuple[Kind, ...]
    orders: tuple[Order, ...]
    samples_mark: int = 0  # a checksum of the samples that the orders were chosen for

    def __post_init__(self) -> None:
        known = set(LETTERS[: len(self.kinds)])
        if not self.orders or not all(o.letters and set(o.letters) <= known for o in self.orders):
            raise ValueError("A recipe must name one of its own kinds for each tree.")

    def kind_of(self, dataset: Dataset, tree: int) -> Kind:
        letters = self._order_for(dataset).letters
        return self.kinds[LETTERS.index(letters[tree % len(letters)])]

    def _order_for(self, dataset: Dataset) -> Order:
        if dataset.fold is None:
            return self.orders[-1]
        known = [order for order in self.orders if order.rows_known <= len(dataset.fold.train)]
        return known[-1] if known else self.orders[0]
