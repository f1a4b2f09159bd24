"""Calling the growth kernel: its rules, its buffers, and the trees that come out."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from forest_core.engine.kernels import streams
from forest_core.engine.kernels.arrange import EVERY_SUBSET_LEVELS
from forest_core.engine.kernels.entries import CELLS_PER_ROW
from forest_core.engine.kernels.grow import WAITING, grow_trees
from forest_core.engine.kernels.layout import FEATURE_SHIFT
from forest_core.engine.kernels.node import Rules
from forest_core.engine.kernels.sorting import BUCKETS
from forest_core.engine.sampling import Counts, keys_of, pool_size
from forest_core.engine.settings import Settings
from forest_core.engine.tree import Ints, Tree
from forest_core.features.dataset import Dataset
from forest_core.features.feature import Floats

_NO_LIMIT = 2**62


def grow_on(
    dataset: Dataset,
    settings: Settings,
    indices: Sequence[int],
    counts: Counts,
    only_feature: int | None = None,
) -> tuple[list[Tree], Floats]:
    """Grow unpruned trees on these samples. Also returns each root's gain, or NaN if it is a leaf.

    With `only_feature`, the trees may ask about nothing else.
    """
    ranked, n_trees = dataset.ranked, len(indices)
    columns = ranked.index if only_feature is None else ranked.index[[only_feature]]
    rules = _rules(dataset, settings, len(columns))
    draws = settings.draws(dataset)
    most_rows = min(draws, dataset.n_rows)
    addresses, _owners = _buffers(dataset, rules, most_rows, draws)
    keys = keys_of(settings, streams.FEATURES, indices)
    nodes = np.empty((n_trees * 2 * most_rows, 2), dtype=np.int64)
    ends, gains = np.empty((n_trees, 2), dtype=np.int64), np.full(n_trees, np.nan)
    data = (ranked.codes, columns, ranked.values, dataset.y, counts, keys)
    limits = (np.array(rules, dtype=np.int64), float(settings.min_impurity_decrease))
    levels = np.empty(n_trees * 16 * most_rows * dataset.has_categories, dtype=np.int32)
    while not grow_trees(*data, *limits, addresses, nodes, levels, ends, gains):
        levels = np.empty(4 * len(levels), dtype=np.int32)

    nodes, levels = nodes[: ends[-1, 0]].copy(), levels[: ends[-1, 1]].copy()
    if only_feature is not None:
        nodes[nodes[:, 1] != 0, 1] |= only_feature << FEATURE_SHIFT
    stops = ends.tolist()
    trees = [
        Tree(dataset, settings, index, nodes[start[0] : stop[0]], levels[start[1] : stop[1]])
        for index, start, stop in zip(indices, [[0, 0], *stops], stops, strict=False)
    ]
    return trees, gains


def _rules(dataset: Dataset, settings: Settings, n_columns: int) -> Rules:
    depths = [_NO_LIMIT if settings.max_depth is None else settings.max_depth]
    if settings.max_leaf_nodes is not None:
        depths.append(settings.max_leaf_nodes - 1)
    min_leaf = min(settings.min_samples_leaf, 2**31)
    return Rules(
        n_classes=dataset.n_classes,
        entropy=dataset.is_classification and settings.criterion == "entropy",
        pool_size=min(pool_size(dataset, settings), n_columns),
        m=min(settings.m(dataset), n_columns),
        max_depth=min(_NO_LIMIT, *depths),
        min_leaf=min_leaf,
        min_split=min(_NO_LIMIT, max(settings.min_samples_split, 2 * min_leaf)),
    )


def _buffers(dataset: Dataset, rules: Rules, rows: int, draws: int) -> tuple[Ints, object]:
    """The addresses that `grow_trees` asks for, and the arrays that must outlive the call."""
    classes = max(dataset.n_classes, 1)
    most_codes = int(dataset.ranked.index[:, 2].max())
    steps = max(rows, classes << EVERY_SUBSET_LEVELS if dataset.has_categories else 0)
    search = [2 * rows] + [rows] * 5 + [steps] * 2 + [rows] * 2 + [BUCKETS] + [classes] * 3
    own = [2 * rows, WAITING * rows, 2 * dataset.n_features]
    # Branch-free loops write one place past their last.
    sizes = np.array(search + own) + 8
    scratch = np.empty(sizes.sum(), dtype=np.int64)
    starts = (scratch.ctypes.data + 8 * (sizes.cumsum() - sizes)).tolist()
    cells = min(CELLS_PER_ROW * rows, (most_codes + 1) * 2 * classes)
    histogram = np.zeros(max(cells, most_codes // 8 + 1), dtype=np.int64)
    concave = _concave(draws if rules.entropy else 0)
    starts[len(search) : len(search)] = [histogram.ctypes.data, concave.ctypes.data]
    return np.array(starts, dtype=np.int64), (scratch, histogram, concave)


@lru_cache(maxsize=2)
def _concave(draws: int) -> Floats:
    x = np.arange(draws + 1, dtype=np.float64)
    return x * np.log2(np.maximum(x, 1))
