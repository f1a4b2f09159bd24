import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, explain_node, grow_forest, node_stats, workspace
from forest_core.features.dataset import build_dataset

TASKS = [(0, "gini"), (2, "gini"), (2, "entropy"), (5, "gini")]
LIMITS = [
    {},
    {"min_samples_leaf": 4},
    {"features_per_tree": True, "max_depth": 5},
    {"bootstrap": False, "max_samples": 0.6, "min_samples_split": 7},
]


@pytest.mark.parametrize(("n_classes", "criterion"), TASKS)
@pytest.mark.parametrize("random_thresholds", [False, True])
@pytest.mark.parametrize("case", range(len(LIMITS)))
def test_whole_trees_equal_the_slow_growers(
    random_table, slow_grower, n_classes, criterion, random_thresholds, case
):
    dataset = random_table(case + n_classes, 130, n_classes, n_levels=4)
    settings = Settings(
        2, criterion=criterion, random_thresholds=random_thresholds, seed=case, **LIMITS[case]
    )
    slow_grower(dataset, settings).check(grow_forest(dataset, settings, 2).trees[1])


def test_a_write_past_a_buffer_is_caught_and_named(random_table, monkeypatch):
    sizes = workspace.sizes
    monkeypatch.setattr(workspace, "sizes", lambda *shape: sizes(*shape)._replace(pool=7))
    with pytest.raises(RuntimeError, match="pool"):
        grow_forest(random_table(0, 50, 2), Settings("all"), 1)


@pytest.mark.parametrize("n_classes", [0, 2, 3, 17])
@pytest.mark.parametrize("n_rows", [1, 2, 3, 16, 17, 64, 65, 128, 129, 700, 2001, 2600])
def test_no_shape_of_table_overruns_a_buffer(random_table, n_rows, n_classes):
    """Every row is drawn, so the buffers fill. Growing checks their guard words itself."""
    for seed, n_levels in enumerate((2, 10, 11, 40, n_rows)):
        dataset = random_table(seed, n_rows, n_classes, n_levels)
        settings = Settings(
            "all", bootstrap=False, random_thresholds=seed == 2, charge_many_levels=seed % 2 == 1
        )
        assert node_stats(grow_forest(dataset, settings, 1).trees[0]).draws.min() > 0


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_the_inspector_meets_the_same_random_thresholds(random_table, n_classes):
    dataset = random_table(1, 3000, n_classes)
    tree = grow_forest(dataset, Settings(2, random_thresholds=True), 2).trees[1]
    gains = node_stats(tree).gain
    for node in np.flatnonzero(tree.left >= 0)[::40]:
        search = explain_node(tree, node)
        assert search.winner.split == tree.split(node)
        assert search.winner.gain == pytest.approx(gains[node], abs=1e-8)
        assert not search.coarse


def test_random_thresholds_fall_evenly_in_the_gaps_and_are_printed_as_used():
    x = pd.Series([0.0, 1, 2, 10, 1000], name="x")
    dataset = build_dataset(x.to_frame(), x, "regression")
    trees = grow_forest(dataset, Settings(bootstrap=False, random_thresholds=True), 800).trees
    asked = pd.Series([tree.split(0).question() for tree in trees]).value_counts()
    assert set(asked.index) == {"x ≤ 0.5", "x ≤ 1.5", "x ≤ 6", "x ≤ 505"}
    assert asked.between(160, 240).all()


@pytest.mark.parametrize("random_thresholds", [False, True])
def test_minus_infinity_is_not_a_blank(random_thresholds):
    frame = pd.DataFrame({"x": [np.nan, -np.inf, 1.0, np.inf] * 10})
    for y in ([0, 1, 1, 1], [0, 1, 0, 0], [0, 1, 2, 3]):
        dataset = build_dataset(frame, pd.Series(y * 10), "classification")
        forest = grow_forest(dataset, Settings(random_thresholds=random_thresholds), 5)
        assert forest.predict(dataset.X).tolist() == y * 10
