from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

from forest_core.engine import Settings, grow_forest
from forest_core.features.dataset import build_dataset
from forest_core.lessons import marbles, smoothing, trial
from forest_core.lessons.categories import spread_out
from forest_core.lessons.league import simulate_games
from forest_core.lessons.learners import bag_learners
from forest_core.lessons.overfitting import pruned_sizes
from forest_core.lessons.roots import splits_by_feature


@pytest.mark.parametrize(("n_rows", "sizes"), [(30, (20, 10)), (5000, (300, 1000))])
def test_held_out_rows_are_never_trained_on(untidy, n_rows, sizes):
    table = untidy(n_rows, 3)
    parts = trial.hold_out(table)
    assert (parts.train.n_rows, parts.test.n_rows) == sizes
    assert not set(parts.train.row_numbers) & set(parts.test.row_numbers)
    np.testing.assert_array_equal(parts.test.X, table.X[parts.test.row_numbers])
    np.testing.assert_array_equal(parts.test.y, table.y[parts.test.row_numbers])


@pytest.mark.parametrize("n_classes", [0, 3])
def test_a_score_equals_the_forests_own_vote_and_a_count_over_pairs(untidy, n_classes):
    parts = trial.hold_out(untidy(90, n_classes))
    forest = parts.forest(6)
    answers = forest.answers(parts.test.X)
    score = parts.score(answers)
    assert score.error == pytest.approx(parts.error(forest.votes(parts.test.X).prediction))
    pairs = [
        np.mean(a == b) if n_classes else np.corrcoef(a, b)[0, 1]
        for a, b in combinations(answers.T, 2)
    ]
    assert score.agreement == pytest.approx(np.mean(pairs))


@pytest.mark.parametrize("n_classes", [0, 3])
@pytest.mark.parametrize("n_trees", [1, 20])
def test_the_running_oob_error_ends_at_the_forests(untidy, n_classes, n_trees):
    forest = trial.hold_out(untidy(90, n_classes)).forest(n_trees)
    errors, scored = trial.running_oob(forest)
    assert errors[-1] == pytest.approx(forest.oob_curve.error[-1])
    assert scored[-1] == forest.oob_curve.scored[-1]


def test_the_lessons_story_holds_across_simulated_leagues():
    scores = []
    for seed in range(5):
        league = trial.hold_out(simulate_games(1300, seed))
        recipes = trial.recipes(league.train).items()
        scores.append({name: league.score(league.answers(s, 100)) for name, s in recipes})
    for score in scores:
        assert score["copies"].agreement > 0.9 > score["bagging"].agreement
        assert score["bagging"].error < score["copies"].error
    assert np.mean([s["bagging"].error - s["forest"].error for s in scores]) > 0
    assert np.mean([s["bagging"].agreement - s["forest"].agreement for s in scores]) > 0


def test_features_per_tree_confines_each_tree(league):
    forest = grow_forest(league.train, Settings(3, features_per_tree=True), 10)
    asked = splits_by_feature(forest)
    assert ((asked > 0).sum(axis=1) <= 3).all()
    assert asked.sum(axis=1).tolist() == [tree.n_leaves - 1 for tree in forest.trees]


def test_bagging_helps_a_full_tree_more_than_a_linear_model(league):
    gains = {
        name: league.score(alone).error - league.score(bagged).error
        for name, (alone, bagged) in bag_learners(league, 15)
    }
    assert gains["tree"] > 0.04 > 0.015 > abs(gains["linear"])


def test_a_lone_learner_is_scikit_learns_on_the_training_rows():
    x, y = np.random.default_rng(0).normal(size=(2, 90))
    one = trial.hold_out(build_dataset(pd.DataFrame({"x": x}), pd.Series(y), "regression"))
    expected = KNeighborsRegressor().fit(one.train.X, one.train.y).predict(one.test.X)
    assert dict(bag_learners(one, 2))["neighbours"][0][:, 0] == pytest.approx(expected)


def test_pruning_sizes_run_from_one_leaf_to_a_tree_that_overfits(league):
    sizes = pruned_sizes(league)
    assert (sizes.leaves[0], sizes.training_error[-1]) == (1, 0)
    assert sizes.test_error[sizes.best] < sizes.test_error[-1]
    assert (np.diff(sizes.training_error) <= 0).all()
    assert pruned_sizes(trial.hold_out(simulate_games(200, margin=True))).training_error[-1] == 0


def test_marbles_seen_match_a_count_and_the_formula():
    draws = marbles.draw_marbles(100, 0)
    counted = [len(set(draws[:k])) / 100 for k in range(101)]
    assert marbles.share_seen(draws, 100) == pytest.approx(counted)
    assert marbles.expected_share(7, 7) == pytest.approx(1 - (6 / 7) ** 7)


def test_one_hot_columns_mark_each_rows_level(games):
    wide = spread_out(games)
    assert [f.name for f in wide.features][:2] == ["Opponent_Bucs", "Opponent_Cowgirls"]
    assert (wide.X[:, :5] == np.eye(5)[games.X[:, 0].astype(int)]).all()
    assert (wide.X[:, 5:] == games.X[:, 1:]).all()


def test_averaging_turns_a_few_big_steps_into_many_small_ones():
    league = trial.hold_out(simulate_games(1300, margin=True))
    stairs = smoothing.staircases(league, smoothing.curve_feature(league), 100)
    one, many = (np.abs(np.diff(stairs.average(n))) for n in (1, 100))
    assert many.max() < one.max()
    assert np.count_nonzero(many) > np.count_nonzero(one)
    assert stairs.error(100) < stairs.error(1)
