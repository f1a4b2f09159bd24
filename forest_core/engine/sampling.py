"""Which rows and features a tree draws, rebuilt from the seed whenever they are needed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from forest_core.engine.kernels import streams
from forest_core.engine.settings import Settings
from forest_core.features.dataset import Dataset
from forest_core.threads import in_order, spans

Counts = NDArray[np.int32]


def keys_of(settings: Settings, stream: int, trees: Sequence[int]) -> NDArray[np.int64]:
    keys = np.empty(len(trees), dtype=np.int64)
    streams.tree_keys(int(settings.seed) % 2**63, stream, np.array(trees, dtype=np.int64), keys)
    return keys


def draw_counts(dataset: Dataset, settings: Settings, trees: Sequence[int]) -> Counts:
    """How often each of these trees drew each row: trees x rows."""
    counts = np.zeros((len(trees), dataset.n_rows), dtype=np.int32)
    if settings.samples is not None:
        for drawn, tree in zip(counts, trees, strict=True):
            drawn[:] = _given_counts(settings.samples, tree, dataset.n_rows)
        return counts
    if settings.by_class(dataset):
        rows, sizes = dataset.rows_by_class, dataset.class_sizes
    else:
        rows, sizes = np.arange(dataset.n_rows), np.array([dataset.n_rows])
    groups = np.column_stack([sizes.cumsum() - sizes, sizes, settings.group_draws(dataset)])
    keys = keys_of(settings, streams.ROWS, trees)
    streams.draw_samples(keys, rows, groups, bool(settings.bootstrap), np.empty_like(rows), counts)
    return counts


def draws_of_rows(
    dataset: Dataset, settings: Settings, trees: Sequence[int], rows: Sequence[int]
) -> Counts:
    """A few columns of `draw_counts`, without holding all of it."""

    def part(span: range) -> Counts:
        return draw_counts(dataset, settings, trees[span.start : span.stop])[:, rows]

    parts = in_order(part, spans(0, len(trees), max(1, 2**20 // dataset.n_rows)))
    return np.concatenate([np.empty((0, len(rows)), dtype=np.int32), *parts])


def pool_size(dataset: Dataset, settings: Settings) -> int:
    """How many features one tree may use."""
    return settings.m(dataset) if settings.features_per_tree else dataset.n_features


def feature_order(dataset: Dataset, settings: Settings, tree: int, sides: list[int]) -> list[int]:
    """The order in which a node draws features. `sides` leads to it: 0 is left, 1 is right."""
    order, size = np.empty(dataset.n_features, dtype=np.int64), pool_size(dataset, settings)
    root_key = keys_of(settings, streams.FEATURES, [tree])[0]
    streams.order_features(root_key, np.array(sides, dtype=np.int64), size, order)
    return list(order[:size].tolist())


def _given_counts(samples: Sequence[Sequence[int]], tree: int, n_rows: int) -> NDArray[np.int64]:
    if tree >= len(samples):
        raise ValueError(f"Only {len(samples)} samples were given: grow no more trees than that.")
    if not samples[tree] or not 0 <= min(samples[tree]) <= max(samples[tree]) < n_rows:
        raise ValueError(f"Sample {tree} must list one or more rows from 0 to {n_rows - 1}.")
    return np.bincount(samples[tree], minlength=n_rows)
