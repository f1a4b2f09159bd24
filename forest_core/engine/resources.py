"""What growing will cost: memory, and compiling the kernels once."""

import math
from pathlib import Path

import pandas as pd

from forest_core.engine.grower import grow_forest
from forest_core.engine.kernels.grow import grow_trees
from forest_core.engine.settings import Settings
from forest_core.engine.stats import node_stats
from forest_core.features.dataset import Dataset, build_dataset
from forest_core.stats.losses import gini
from forest_core.threads import thread_count

_NODE_BYTES = 16
_LEVEL_BYTES_A_NODE = 12
_BUFFER_BYTES_A_ROW = 200


def estimate_bytes(dataset: Dataset, settings: Settings, n_trees: int) -> int:
    """The memory that growing needs beside the dataset, if the target is pure noise."""
    n, draws = dataset.n_rows, settings.draws(dataset)
    distinct = n * -math.expm1(-draws / n) if settings.bootstrap else draws
    # A leaf averages about one and a half times the least size.
    leaves = min(distinct, draws / max(1, 1.5 * settings.min_samples_leaf - 0.5))
    if dataset.is_classification:
        mixed = gini(dataset.class_sizes)
        leaves = min(leaves, 1 + distinct * mixed * (0.6 if dataset.n_classes == 2 else 1))
    if settings.max_depth is not None:
        leaves = min(leaves, 2.0 ** min(settings.max_depth, 40))
    leaves = min(leaves, settings.max_leaf_nodes or math.inf)
    categories = sum(f.kind == "category" for f in dataset.features) / dataset.n_features
    trees = n_trees * 2 * leaves * (_NODE_BYTES + categories * _LEVEL_BYTES_A_NODE)
    tallies = 2 * 8 * n * (dataset.n_classes + 3)
    return int(trees + tallies + thread_count(-1) * _BUFFER_BYTES_A_ROW * n)


def kernels_ready() -> bool:
    """Whether growing can start at once, with no wait for the compiler."""
    pattern = f"*{grow_trees.py_func.__qualname__}*.nbc"
    folder = grow_trees.stats.cache_path
    return bool(grow_trees.signatures or (folder and any(Path(folder).glob(pattern))))


def warm_up() -> None:
    """Compile, or load from disk, the kernels that the first picture needs."""
    column = pd.Series([0, 1], name="y")
    dataset = build_dataset(column.to_frame("x"), column, "classification")
    forest = grow_forest(dataset, Settings(max_depth=1), 1)
    tree, _ = forest.trees[0], forest.oob
    tree.count_along(node_stats(tree).tied)
    tree.lineage(0)
