"""A tree as a table."""

import numpy as np
import pandas as pd

from forest_core.engine.stats import node_stats
from forest_core.engine.tree import Tree


def node_table(tree: Tree) -> pd.DataFrame:
    """A row a node, root first. Rows that meet a node's rule go to `left`, the rest to `right`."""
    stats, target, left = node_stats(tree), tree.dataset.target, tree.left
    splits = [tree.split(node) for node in range(tree.n_nodes)]
    answers = stats.prediction
    columns = {
        "feature": [split and split.feature.name for split in splits],
        "rule": [split and split.question() for split in splits],
        "draws": stats.draws,
        "impurity": stats.impurity,
        "gain": stats.gain,
        "prediction": [target.classes[int(a)] for a in answers] if target.classes else answers,
        "rows": stats.rows,
        "depth": tree.depth,
        "parent": tree.parent,
        "left": left,
        "right": np.where(left < 0, -1, left + 1),
    }
    return pd.DataFrame(columns).rename_axis("node")
