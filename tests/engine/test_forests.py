import copy
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Grower, Settings, estimate_bytes, grow_forest, node_stats
from forest_core.features.dataset import build_dataset


def same_trees(first, second):
    return all(np.array_equal(a.nodes, b.nodes) for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_a_tree_ignores_threads_and_the_size_of_the_forest(random_table, n_classes):
    dataset = random_table(0, 3000, n_classes, n_levels=40)
    whole, grower = grow_forest(dataset, Settings(), 30, n_jobs=1), Grower(dataset, Settings())
    for n_trees in (7, 3, 30):
        list(grower.grow(n_trees, n_jobs=4))
    assert same_trees(whole.trees, grower.forest(30).trees)
    assert np.array_equal(whole.oob_curve.error, grower.forest(30).oob_curve.error)
    assert list(grower.grow(12)) == []
    assert np.array_equal(whole.votes(dataset.X, 1).totals, whole.votes(dataset.X, 3).totals)


@pytest.mark.parametrize(("n_classes", "n_trees"), [(2, 1), (2, 2), (2, 30), (5, 31)])
def test_stopping_at_a_majority_changes_no_prediction(random_table, n_classes, n_trees):
    forest = grow_forest(random_table(0, 300, n_classes), Settings(), n_trees)
    X = np.asfortranarray(random_table(1, 70_000, n_classes).X)
    counted = np.stack([(forest.answers(X) == c).sum(axis=1) for c in range(n_classes)])
    assert np.array_equal(forest.predict(X), counted.argmax(axis=0))


def test_two_threads_may_grow_one_forest(random_table):
    dataset = random_table(0, 3000, 2)
    grower = Grower(dataset, Settings())
    threads = [threading.Thread(target=list, args=(grower.grow(n),)) for n in (40, 25)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    alone = grow_forest(dataset, Settings(), 40)
    assert same_trees(alone.trees, grower.forest().trees)
    assert np.array_equal(alone.oob_curve.error, grower.forest().oob_curve.error)


@pytest.mark.parametrize("bootstrap", [True, False])
def test_m_keeps_the_samples_and_the_fraction_adds_to_them(random_table, bootstrap):
    dataset, base = random_table(0, 50, 2), Settings(1, max_samples=0.4, bootstrap=bootstrap)
    small, other_m, large = (
        grow_forest(dataset, settings, 20).in_bag()
        for settings in (base, replace(base, max_features=3), replace(base, max_samples=0.7))
    )
    assert np.array_equal(small, other_m)
    assert (large >= small).all()
    assert (set(small.sum(axis=1)), set(large.sum(axis=1))) == ({20}, {35})
    assert (large.max() > 1) == bootstrap


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_the_oob_curve_equals_a_count_from_scratch(random_table, n_classes):
    dataset = random_table(3, 40, n_classes)
    forest = grow_forest(dataset, Settings(), 12)
    answers, left_out = forest.answers(dataset.X), forest.in_bag().T == 0
    for n in range(1, 13):
        votes = [row[:n][voters[:n]] for row, voters in zip(answers, left_out, strict=True)]
        scored = np.array([len(v) > 0 for v in votes])
        combine = (lambda v: np.bincount(v.astype(int)).argmax()) if n_classes else np.mean
        guesses = np.array([combine(v) for v in votes if len(v)])
        misses = guesses - dataset.y[scored]
        assert forest.oob_curve.scored[n - 1] == scored.sum()
        assert forest.oob_curve.error[n - 1] == pytest.approx(
            np.mean(misses != 0 if n_classes else misses**2)
        )
        own = (answers[:, n - 1] - dataset.y)[left_out[:, n - 1]]
        assert forest.tree_oob.error[n - 1] == pytest.approx(
            np.mean(own != 0 if n_classes else own**2)
        )
        assert forest.head(n).oob.prediction[scored] == pytest.approx(guesses)
        assert np.isnan(forest.head(n).oob.prediction[~scored]).all()


def test_no_row_is_out_of_bag_when_every_tree_sees_them_all(games):
    curve = grow_forest(games, Settings(bootstrap=False), 5).oob_curve
    assert np.isnan(curve.error).all()
    assert not curve.scored.any()


def test_a_tiny_fraction_draws_one_row_and_votes_for_its_class(games):
    forest = grow_forest(games, Settings(max_samples=0.05), 30)
    assert set(forest.in_bag().sum(axis=1)) == {1}
    assert forest.answers(games.X[:1])[0].tolist() == games.y[forest.in_bag().argmax(1)].tolist()


def test_a_tied_vote_goes_to_the_first_class_and_is_marked(games):
    tally = grow_forest(games, Settings(samples=((0,), (6,))), 2).votes(games.X[:1])
    assert (tally.prediction.tolist(), tally.tied.tolist()) == ([0], [True])


def test_features_drawn_per_tree_are_the_only_ones_it_uses(random_table):
    trees = grow_forest(random_table(0, 200, 2), Settings(2, features_per_tree=True), 60).trees
    used = {frozenset(tree.feature[tree.feature >= 0]) for tree in trees}
    assert max(map(len, used)) == 2
    assert len([pair for pair in used if len(pair) == 2]) == 6


def test_balancing_finds_the_rare_class_and_leaves_it_voters():
    rng, y = np.random.default_rng(0), np.arange(1000) < 40
    frame = pd.DataFrame(rng.normal(size=(1000, 3)) + y[:, None])
    dataset = build_dataset(frame, pd.Series(y), "classification")
    plain, balanced = (
        grow_forest(dataset, Settings(class_weight=weight), 100).oob
        for weight in (None, "balanced")
    )
    assert balanced.voters.min() > 15
    assert balanced.prediction[y].mean() > plain.prediction[y].mean() + 0.3


def test_draws_add_up_when_half_a_column_is_blank(random_table):
    for tree in grow_forest(random_table(2, 300, 3), Settings(), 5).trees:
        stats, splits = node_stats(tree), tree.left >= 0
        left = tree.left[splits]
        assert (stats.draws[left] + stats.draws[left + 1] == stats.draws[splits]).all()
        assert (stats.class_counts.sum(axis=1) == stats.draws).all()
        assert (stats.draws[0], stats.gain.min()) == (300, 0)


def test_a_copied_forest_outlives_the_original(random_table):
    dataset = random_table(0, 500, 0)
    forest = grow_forest(dataset, Settings(), 5)
    expected, twin = forest.answers(dataset.X), copy.deepcopy(forest)
    for tree in forest.trees:
        tree.nodes[:] = 0
    assert np.array_equal(twin.answers(dataset.X), expected)


@pytest.mark.parametrize(("n_classes", "leaf"), [(0, 1), (0, 5), (2, 1), (9, 1)])
def test_the_memory_estimate_covers_the_trees(random_table, n_classes, leaf):
    dataset, settings = random_table(0, 2000, n_classes), Settings(min_samples_leaf=leaf)
    grower = Grower(dataset, settings)
    list(grower.grow(200))
    assert grower.nbytes <= estimate_bytes(dataset, settings, 200) <= 3 * grower.nbytes
