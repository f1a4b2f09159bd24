from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from forest_core.engine import Settings, explain_node, grow_forest, node_stats
from forest_core.features.dataset import build_dataset

TASKS = [(0, "gini"), (2, "gini"), (2, "entropy"), (5, "gini"), (5, "entropy")]


def mixedness(y, n_classes, criterion):
    if not n_classes:
        return y.var()
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return -(shares * np.log2(shares)).sum() if criterion == "entropy" else 1 - (shares**2).sum()


def every_left_side(x, is_category):
    blank, values = np.isnan(x), np.unique(x[~np.isnan(x)])
    if is_category:
        subsets = (c for size in range(len(values) + 1) for c in combinations(values, size))
        sides = [np.isin(x, subset) for subset in subsets]
    else:
        sides = [x <= value for value in [-np.inf, *values]]
    return [side | blank for side in sides] + sides


def brute_force_gain(dataset, draws, feature, criterion="gini", min_leaf=1):
    x, y = dataset.X[draws, feature], dataset.y[draws]
    left_overs = [
        sum(
            part.mean() * mixedness(y[part], dataset.n_classes, criterion) for part in (side, ~side)
        )
        for side in every_left_side(x, dataset.features[feature].kind == "category")
        if min_leaf <= side.sum() <= len(y) - min_leaf
    ]
    return mixedness(y, dataset.n_classes, criterion) - min(left_overs) if left_overs else np.nan


def one_tree(frame, y, task="classification", **settings):
    dataset = build_dataset(pd.DataFrame(frame), pd.Series(y), task)
    return grow_forest(dataset, Settings("all", bootstrap=False, **settings), 1).trees[0]


@pytest.mark.parametrize(("n_classes", "criterion"), TASKS)
@pytest.mark.parametrize(("seed", "n_rows"), [(0, 9), (1, 20), (2, 45), (3, 45), (4, 330)])
def test_every_column_finds_the_brute_force_gain(random_table, seed, n_rows, n_classes, criterion):
    dataset = random_table(seed, n_rows, n_classes, n_levels=5)
    tree = grow_forest(dataset, Settings("all", criterion=criterion, seed=seed), 1).trees[0]
    stats = node_stats(tree)
    for node in np.flatnonzero(tree.left >= 0)[:4]:
        search = explain_node(tree, node)
        draws = np.repeat(search.rows, search.counts)
        truth = [brute_force_gain(dataset, draws, c.feature, criterion) for c in search.candidates]
        assert [c.gain for c in search.candidates] == pytest.approx(truth, abs=1e-9, nan_ok=True)
        assert stats.gain[node] == pytest.approx(np.nanmax(truth), abs=1e-9)


@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize("min_leaf", [1, 30])
@pytest.mark.parametrize("seed", range(8))
def test_ruling_out_bins_never_loses_the_best_threshold(seed, min_leaf, n_classes):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(3000, 3)))
    y = frame[0] * (seed % 2) + rng.standard_t(2, 3000)
    frame = frame.mask(rng.random(frame.shape) < [0.3 * (seed % 3), 0.1, 0])
    dataset = build_dataset(frame, *((y > 1, "classification") if n_classes else (y, "regression")))
    tree = grow_forest(dataset, Settings("all", 0.05, min_samples_leaf=min_leaf), 1).trees[0]
    draws = np.repeat(np.arange(3000), tree.counts())
    truth = [brute_force_gain(dataset, draws, j, min_leaf=min_leaf) for j in range(3)]
    assert node_stats(tree).gain[0] == pytest.approx(max(truth), abs=1e-9)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(6))
def test_leaf_size_limits_the_search_exactly(random_table, seed, n_classes):
    dataset = random_table(seed, 30, n_classes, n_levels=5)
    tree = grow_forest(dataset, Settings("all", min_samples_leaf=8, seed=seed), 1).trees[0]
    search = explain_node(tree, 0)
    draws = np.repeat(search.rows, search.counts)
    truth = [brute_force_gain(dataset, draws, c.feature, min_leaf=8) for c in search.candidates]
    assert [c.gain for c in search.candidates] == pytest.approx(truth, abs=1e-9, nan_ok=True)
    assert node_stats(tree).draws.min() >= 8


@pytest.mark.parametrize(("n_classes", "criterion"), TASKS)
@pytest.mark.parametrize(("n_rows", "n_levels", "per_tree"), [(60, 6, True), (9000, 300, False)])
def test_the_inspector_agrees_with_the_tree(
    random_table, n_classes, criterion, n_rows, n_levels, per_tree
):
    dataset = random_table(n_classes, n_rows, n_classes, n_levels)
    settings = Settings(2, criterion=criterion, features_per_tree=per_tree)
    tree = grow_forest(dataset, settings, 2).trees[1]
    stats = node_stats(tree)
    assert stats.draws.min() > 0
    for node in np.flatnonzero(tree.left >= 0)[:25]:
        winner = explain_node(tree, node).winner
        assert winner.split == tree.split(node)
        assert winner.gain == pytest.approx(stats.gain[node], abs=1e-8)


@pytest.mark.parametrize("n_classes", [0, 2, 7])
def test_leaves_hold_the_rows_they_were_grown_from(random_table, n_classes):
    dataset = random_table(5, 6000, n_classes, n_levels=70)
    for tree in grow_forest(dataset, Settings(min_samples_leaf=2), 3).trees:
        rows, counts, leaves = tree.in_bag_leaves()
        stats, is_leaf = node_stats(tree), tree.left < 0
        means = np.bincount(leaves, counts * dataset.y[rows], tree.n_nodes) / stats.draws
        expected = stats.prediction if n_classes else means
        assert tree.cuts[is_leaf] == pytest.approx(expected[is_leaf])
        assert stats.draws.min() >= 2


@pytest.mark.parametrize(
    "limits",
    [
        {"max_depth": 4},
        {"min_samples_leaf": 25},
        {"min_samples_split": 90},
        {"max_leaf_nodes": 12},
        {"min_impurity_decrease": 0.01},
        {"ccp_alpha": 0.008},
    ],
)
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_single_tree_equals_scikit_learns(task, limits):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 4)).astype(np.float32)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=1500) / 2
    y, peer = (
        (y, DecisionTreeRegressor) if task == "regression" else (y > 0, DecisionTreeClassifier)
    )
    theirs, ours = peer(random_state=0, **limits).fit(X, y), one_tree(X, y, task, **limits)
    assert ours.n_leaves == theirs.get_n_leaves()
    assert ours.answers(X) == pytest.approx(theirs.predict(X).astype(float))


def test_the_label_the_path_and_the_vote_agree_on_the_threshold():
    tree = one_tree({"x": range(10)}, np.arange(10) >= 5)
    assert tree.split(0).question() == "x ≤ 4.5"
    assert tree.path(np.array([4.5]))[0].went_left
    assert tree.answers(np.array([[4.5], [np.nextafter(4.5, 5)]])).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("low", "high", "printed"),
    [
        (0.1, 0.2, "0.15"),
        (14.237, 18.91, "16.6"),
        (-3, 3, "0"),
        (1_700_000_000, 1_700_000_001, "1700000000.5"),
        (1.0, np.nextafter(1.0, 2), "1"),
        (-1e308, 1.5e308, "2.5e+307"),
    ],
)
def test_thresholds_are_short_and_halfway(low, high, printed):
    assert one_tree({"x": [low, high]}, [0, 1]).split(0).question() == f"x ≤ {printed}"


def test_the_printed_threshold_is_the_one_that_is_used():
    rng = np.random.default_rng(0)
    x = np.sort(rng.normal(size=400) * 10.0 ** rng.integers(-25, 25, 400))
    x[[0, -1]] = -np.inf, np.inf
    tree = one_tree({"x": x}, np.arange(400) % 2)
    assert tree.answers(x[:, None]).tolist() == (np.arange(400) % 2).tolist()
    for node in np.flatnonzero(tree.left >= 0):
        assert float(tree.split(node).question().split("≤")[1]) == tree.cuts[node]


def test_dates_are_asked_about_as_dates():
    days = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05", "2024-01-09"])
    tree = one_tree({"day": days}, [0, 0, 1, 1])
    assert tree.split(0).question() == "day ≤ 2024-01-03"
    new = pd.DataFrame({"day": pd.to_datetime(["2024-01-03 23:00", "2024-01-04 00:00"])})
    assert tree.answers(tree.dataset.encode(new)).tolist() == [0, 1]


@pytest.mark.parametrize("bigger", [0, 1])
@pytest.mark.parametrize(("values", "new"), [((1.0, 2.0), np.nan), ("ab", None), ("ab", "c")])
def test_what_a_node_never_saw_follows_the_most_draws(bigger, values, new):
    y = [0, 1, bigger]
    tree = one_tree({"x": [values[label] for label in y]}, y)
    x = tree.dataset.encode(pd.DataFrame({"x": [new]}))
    assert tree.answers(x).tolist() == [bigger]
    assert tree.path(x[0])[0].note == ("unseen level" if new == "c" else "unseen blank")


@pytest.mark.parametrize(
    ("y", "rule"),
    [([0, 1, 0], "x ≤ 1.5 or blank"), ([0, 1, 1], "x ≤ 1.5"), ([0, 0, 1], "x is blank")],
)
def test_a_split_learns_where_blanks_go(y, rule):
    tree = one_tree({"x": [1, 2, np.nan]}, y)
    assert tree.split(0).question() == rule
    assert tree.answers(tree.dataset.X).tolist() == y


def test_drawing_goes_on_until_a_feature_can_split():
    frame = pd.DataFrame(np.zeros((6, 80))).assign(useful=range(6))
    dataset = build_dataset(frame, frame["useful"] > 2, "classification")
    trees = grow_forest(dataset, Settings(1, bootstrap=False), 30).trees
    assert {tree.split(0).question() for tree in trees} == {"useful ≤ 2.5"}


def test_large_nodes_are_coarsened_and_small_ones_are_exact():
    x = np.random.default_rng(0).permutation(30_000)
    tree = one_tree({"x": x}, x > 12_345)
    stats = node_stats(tree)
    assert explain_node(tree, 0).coarse
    assert not any(tree.is_coarse(node) for node in np.flatnonzero(stats.rows <= 2000))
    assert tree.answers(tree.dataset.X).tolist() == (x > 12_345).tolist()


def test_a_large_offset_in_the_target_changes_no_split(random_table):
    dataset = random_table(1, 200, 0)
    frame, y = pd.DataFrame(dataset.X), np.round(dataset.y * 64) / 64
    near, far = (one_tree(frame, y + shift, "regression") for shift in (0, 2.0**40))
    assert near.feature.tolist() == far.feature.tolist()
