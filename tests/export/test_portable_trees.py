import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest, node_stats
from forest_core.engine.portable import BrokenTreeError, PortableTree, from_portable, to_portable
from forest_core.features.dataset import build_dataset


def walk(saved, x, features):
    """The rule of docs/work-file.md, with nothing from the engine."""
    nodes, node = saved.nodes, 0
    listed = (nodes["n_left_levels"] + nodes["n_right_levels"]) * np.isnan(nodes["threshold"])
    starts = np.cumsum([0, *listed])
    while nodes["left"][node] >= 0:
        here = nodes[node]
        value = x[here["feature"]]
        if np.isnan(value):
            left = here["blank_left"]
        elif np.isnan(here["threshold"]):
            left = value in saved.levels[starts[node] :][: here["n_left_levels"]]
        elif features[here["feature"]].kind == "category":
            left = 0 <= value - here["threshold"] < here["n_left_levels"]
        else:
            left = value <= here["threshold"]
        node = here["left"] + (not left)
    return nodes["answer"][node]


def shuffled_rows(dataset):
    rng = np.random.default_rng(1)
    X = rng.permuted(dataset.X, axis=0)
    for column, feature in enumerate(dataset.features):
        if feature.kind == "category":
            X[rng.random(len(X)) < 0.1, column] = len(feature.labels)
    return np.where(rng.random(X.shape) < 0.1, np.nan, X)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("settings", [{}, {"max_leaf_nodes": 7}, {"max_depth": 0}])
def test_the_plain_arrays_and_the_rebuilt_tree_answer_as_the_original(make_study, task, settings):
    work = make_study(task, **settings)
    X = shuffled_rows(work.dataset)
    for tree in work.forest.trees:
        saved = to_portable(tree)
        back = from_portable(saved, work.dataset, work.settings, tree.index)
        assert (
            [walk(saved, x, tree.dataset.features) for x in X]
            == tree.answers(X).tolist()
            == back.answers(X).tolist()
        )
        assert all(back.split(node) == tree.split(node) for node in range(tree.n_nodes))


@pytest.mark.parametrize("n_levels", [31, 32, 33, 70])
def test_a_rebuilt_tree_has_the_flags_and_masks_that_the_kernel_wrote(n_levels):
    level = np.arange(400) % n_levels
    y = pd.Series(np.random.default_rng(0).normal(size=400))
    dataset = build_dataset(pd.DataFrame({"c": [f"L{i}" for i in level]}), y, "regression")
    (tree,) = grow_forest(dataset, Settings(), 1).trees
    back = from_portable(to_portable(tree), dataset, Settings(), 0)
    assert np.array_equal(back.nodes[:, 1], tree.nodes[:, 1])
    assert np.array_equal(back.nodes[:, 0] % 2**32, tree.nodes[:, 0] % 2**32)
    every_level = np.arange(n_levels + 1.0)[:, None]
    assert np.array_equal(back.leaves(every_level), tree.leaves(every_level))


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_any_altered_value_is_refused_or_leaves_a_sound_tree(make_study, task):
    work, rng = make_study(task, n_trees=1), np.random.default_rng(0)
    good, X, refused = to_portable(work.forest.trees[0]), shuffled_rows(work.dataset), 0
    for _ in range(600):
        nodes, levels = good.nodes.copy(), good.levels.copy()
        field = rng.choice([*nodes.dtype.names[:6], "levels"])
        array = levels if field == "levels" else nodes[field]
        wild = [np.nan, np.inf, -1e300, 0.5] if array.dtype.kind == "f" else [2**31 - 1, -(2**31)]
        array[rng.integers(len(array))] = rng.choice([*wild, -2, -1, 0, 1, 3, 40, len(nodes)])
        try:
            tree = from_portable(PortableTree(nodes, levels), work.dataset, work.settings, 0)
        except BrokenTreeError:
            refused += 1
            continue
        assert (tree.left[tree.leaves(X)] == -1).all()
        assert np.isfinite(tree.answers(X)).all()
        assert node_stats(tree).draws.min() > 0
        assert all(tree.split(node).question() for node in np.flatnonzero(tree.left >= 0))
    assert refused > 200


@pytest.mark.parametrize("keep", [0, 1, 2, -1, -2])
def test_a_tree_cut_short_is_refused(make_study, keep):
    work = make_study(n_trees=1)
    nodes, levels = to_portable(work.forest.trees[0])
    with pytest.raises(BrokenTreeError):
        from_portable(PortableTree(nodes[:keep], levels), work.dataset, work.settings, 0)


def test_a_tree_from_another_sample_is_refused(make_study):
    work = make_study("regression", n_trees=1)
    with pytest.raises(BrokenTreeError, match="not grown on this table"):
        from_portable(to_portable(work.forest.trees[0]), work.dataset, Settings(seed=1), 0)
