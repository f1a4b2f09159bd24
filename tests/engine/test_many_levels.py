from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import (
    RangeSplit,
    Settings,
    default_settings,
    explain_node,
    grow_forest,
    node_stats,
)
from forest_core.engine.kernels import layout
from forest_core.engine.portable import BrokenTreeError, from_portable, to_portable
from forest_core.features.dataset import build_dataset
from forest_core.features.units import Units

ROWS = 1000


def table(n_classes, n_levels, effect):
    rng, n = np.random.default_rng(0), 4 * ROWS
    frame = pd.DataFrame(rng.normal(size=(n, 2)), columns=["a", "b"])
    codes = rng.integers(n_levels, size=n)
    y = frame["a"] + np.sin(2 * frame["b"]) + rng.normal(size=n) * 0.4
    y += effect * rng.normal(size=n_levels)[codes]
    y = pd.qcut(y, n_classes, labels=False) if n_classes else y
    return frame.assign(level=codes.astype(str)), y


def dataset_of(X, y):
    return build_dataset(X, y, "classification" if y.dtype.kind == "i" else "regression")


def error(X, y, copies=1):
    rows = np.repeat(np.arange(ROWS), copies)
    dataset = dataset_of(X.iloc[rows].reset_index(drop=True), y.iloc[rows].reset_index(drop=True))
    if copies > 1:
        dataset = replace(dataset, units=Units(rows, "person"))
    forest = grow_forest(dataset, default_settings(dataset), 40, n_jobs=1)
    misses = forest.predict(dataset.encode(X[ROWS:])) - y[ROWS:]
    return np.mean(misses != 0) if dataset.is_classification else np.sqrt(np.mean(misses**2))


@pytest.mark.parametrize("n_classes", [0, 2, 5])
@pytest.mark.parametrize(("n_levels", "copies"), [(20, 1), (100, 1), (500, 1), (300, 4)])
def test_idle_levels_cost_little(n_classes, n_levels, copies):
    X, y = table(n_classes, n_levels, effect=0)
    assert error(X, y, copies) < 1.05 * error(X.drop(columns="level"), y, copies)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_levels_that_matter_beat_their_codes(n_classes):
    X, y = table(n_classes, 100, effect=1)
    assert error(X, y) < 0.88 * error(X.astype({"level": int}), y)


def test_rare_names_are_learned_from_their_neighbours():
    X, y = table(0, 1, effect=0)
    rng = np.random.default_rng(1)
    makes = rng.integers(6, size=len(y))
    X["level"] = [f"{'ABCDEF'[make]} {rng.integers(80)}" for make in makes]
    y += 3 * (makes % 2)
    assert error(X, y) < 0.65 * error(X.drop(columns="level"), y)


@pytest.mark.parametrize("n_classes", [0, 2, 5])
def test_few_levels_are_never_charged(random_table, n_classes):
    dataset = random_table(0, 400, n_classes, n_levels=16)
    plain, charged = (
        grow_forest(dataset, Settings(2, charge_many_levels=on), 1).trees[0] for on in (False, True)
    )
    assert np.array_equal(plain.nodes, charged.nodes)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_the_charge_follows_its_formula(n_classes):
    X, y = table(n_classes, 50, effect=1)
    dataset = dataset_of(X[["level"]][:300], y[:300])
    search = explain_node(grow_forest(dataset, default_settings(dataset), 1).trees[0], 0)
    w, level, y = search.counts, dataset.X[search.rows, 0], dataset.y[search.rows]
    values = np.eye(n_classes)[y.astype(int)] if n_classes else y[:, None]
    mean = np.average(values, axis=0, weights=w)
    pulls, between, chance = w[:, None] * (values - mean), 0, 0
    for rows in (level == one for one in np.unique(level)):
        between += (pulls[rows].sum(axis=0) ** 2).sum() / w[rows].sum()
        chance += (pulls[rows] ** 2).sum() / w[rows].sum()
    ways = max(1, 1 / (mean @ mean) - 1) if n_classes else 1
    luck = chance / (chance + ways * (between - chance))
    assert search.winner.charge == pytest.approx(
        search.winner.gain * luck ** (3 if n_classes else 2)
    )


def test_a_level_for_every_row_is_ruled_out_though_it_splits_perfectly():
    X = pd.DataFrame({"id": [f"{i:03}" for i in range(100)]})
    dataset = dataset_of(X, pd.Series(np.arange(100) % 2))
    tree = grow_forest(dataset, replace(default_settings(dataset), bootstrap=False), 1).trees[0]
    search = explain_node(tree, 0)
    assert (tree.n_nodes, search.winner, search.candidates[0].ruled_out) == (1, None, True)
    assert search.candidates[0].gain == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("n_classes", "criterion"), [(0, "gini"), (2, "gini"), (2, "entropy"), (5, "gini")]
)
@pytest.mark.parametrize(("n_levels", "min_leaf"), [(25, 1), (200, 3)])
def test_the_inspector_agrees_with_a_charged_tree(
    random_table, n_classes, criterion, n_levels, min_leaf
):
    dataset = random_table(n_classes + 1, 1500, n_classes, n_levels)
    settings = Settings(1, criterion=criterion, min_samples_leaf=min_leaf, charge_many_levels=True)
    tree = grow_forest(dataset, settings, 1).trees[0]
    stats = node_stats(tree)
    assert stats.draws.min() >= min_leaf
    for node in [*np.flatnonzero(tree.feature == 3)[:12], *np.flatnonzero(tree.left >= 0)[::40]]:
        winner = explain_node(tree, node).winner
        assert winner.split == tree.split(node)
        assert winner.gain == pytest.approx(stats.gain[node], abs=1e-8)


def test_a_range_is_worded_by_its_ends_and_leaves_new_levels_to_the_larger_side():
    X = pd.DataFrame({"name": list("abcdefghijklmnopqrst")})
    dataset = dataset_of(X, pd.Series([0] * 14 + [1] * 6))
    tree = grow_forest(dataset, replace(default_settings(dataset), bootstrap=False), 1).trees[0]
    assert isinstance(tree.split(0), RangeSplit)
    assert tree.split(0).question() == "name is from o to t"
    new = dataset.encode(pd.DataFrame({"name": ["n", "o", "t", "zz", None]}))
    assert tree.answers(new).tolist() == [0, 1, 1, 0, 0]

    saved = to_portable(tree)
    saved.nodes["threshold"][0] += 1
    with pytest.raises(BrokenTreeError, match="unknown category"):
        from_portable(saved, dataset, tree.settings, 0)


@pytest.mark.parametrize(
    ("n_levels", "charge", "form"),
    [(31, True, "RANGE"), (32, True, "BITS"), (300, True, "BITS"), (9000, False, "SEARCH")],
)
def test_every_form_of_split_routes_as_it_reads_and_is_saved_whole(
    random_table, slow_grower, n_levels, charge, form
):
    dataset = random_table(2, max(2000, n_levels), 0, n_levels)
    tree = grow_forest(dataset, Settings(2, charge_many_levels=charge), 1).trees[0]
    assert (tree.nodes[:, 1] & getattr(layout, form)).any()
    X = dataset.X[:600].copy()
    X[:, 3] = np.random.default_rng(0).integers(len(dataset.features[3].labels) + 1, size=600)
    X[:20, 3] = [np.nan, len(dataset.features[3].labels)] * 10
    assert np.array_equal(tree.leaves(X), slow_grower.leaves(tree, X))
    again = from_portable(to_portable(tree), dataset, tree.settings, 0)
    assert np.array_equal(again.leaves(X), tree.leaves(X))


def test_a_code_that_is_no_level_goes_right_and_reads_no_stray_memory(random_table):
    dataset = random_table(2, 2000, 0, 300)
    tree = grow_forest(dataset, Settings(2, charge_many_levels=True), 1).trees[0]
    X = dataset.X[:200].copy()
    X[:, 3] = len(dataset.features[3].labels)
    expected = tree.leaves(X)
    for code in (-1, -1e9, 1e9, 2.0**40):
        X[:, 3] = code
        assert np.array_equal(tree.leaves(X), expected)
