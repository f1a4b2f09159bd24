"""Growth, pruning, rules and the gallery, against counting row by row."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest, node_stats
from forest_core.explain.trees.cutting import growth_stages, node_losses, pruning_stages
from forest_core.explain.trees.gallery import agreement, own_score, root_counts
from forest_core.explain.trees.rules import conditions
from forest_core.features.dataset import build_dataset
from forest_ui.present.diagrams.thumbnail import thumbnail


def losses_of(tree):
    misses = tree.answers(tree.dataset.X) - tree.dataset.y
    return misses != 0 if tree.dataset.is_classification else misses**2


def stages_of(tree, find):
    stats = node_stats(tree)
    return find(tree, stats, node_losses(tree, stats))


@pytest.mark.parametrize("find", [growth_stages, pruning_stages])
def test_every_stage_has_the_errors_of_the_tree_cut_that_way(forest, find):
    tree, counts = forest.trees[1], forest.in_bag()[1]
    stages = stages_of(tree, find)
    assert stages.n_leaves[[0, -1]].tolist() == [1, tree.n_leaves]
    for stage, n_leaves in enumerate(stages.n_leaves):
        cut = tree.pruned(stages.keep(stage), node_stats(tree).prediction)
        assert cut.n_leaves == n_leaves
        training = np.average(losses_of(cut), weights=counts)
        assert stages.training_error[stage] == pytest.approx(training, abs=1e-9)
        assert stages.oob_error[stage] == pytest.approx(losses_of(cut)[counts == 0].mean())


def test_a_perfect_fit_has_no_training_error_at_all():
    x, y = np.random.default_rng(0).normal(150, 70, (2, 200))
    dataset = build_dataset(pd.DataFrame({"x": x}), pd.Series(y), "regression")
    tree = grow_forest(dataset, Settings(), 1).trees[0]
    assert stages_of(tree, growth_stages).training_error[-1] == 0


def test_a_stages_alpha_regrows_that_stage(forest):
    stages = stages_of(forest.trees[0], pruning_stages)
    for alpha, n_leaves in zip(stages.alphas, stages.n_leaves, strict=True):
        if alpha > 0:
            pruned = grow_forest(forest.dataset, replace(forest.settings, ccp_alpha=alpha), 1)
            assert pruned.trees[0].n_leaves == n_leaves


def test_without_left_out_rows_there_is_no_oob_figure(games):
    forest = grow_forest(games, Settings(bootstrap=False), 2)
    stages = stages_of(forest.trees[0], pruning_stages)
    assert stages.best is None and np.isnan(stages.oob_error).all()
    assert own_score(forest, 0).rows == agreement(*forest.trees).rows == 0


def holds(condition, dataset):
    """Which rows meet a condition, judged from its words alone."""
    name, test = condition.split(" is ", 1)
    column = [feature.name for feature in dataset.features].index(name)
    x, feature = dataset.X[:, column], dataset.features[column]
    if test in ("blank", "not blank"):
        return np.isnan(x) == (test == "blank")
    words = test.removesuffix(" (or blank)")
    if feature.kind == "category":
        named = re.split(", | or ", words.removeprefix("not "))
        met = np.isin([feature.show(value) for value in x], named) != words.startswith("not ")
    else:
        bounds = dict(re.findall(r"(above|at most) (\S+)", words))
        met = (x > float(bounds.get("above", "-inf"))) & (x <= float(bounds.get("at most", "inf")))
    return np.where(np.isnan(x), words != test, met)


def test_a_leafs_sentence_picks_out_exactly_its_rows(forest):
    dataset = forest.dataset
    for tree in forest.trees:
        leaves = tree.leaves(dataset.X)
        learned = [all(s.note != "unseen blank" for s in tree.path(x)) for x in dataset.X]
        for leaf in np.flatnonzero(tree.left < 0):
            met = np.all([holds(words, dataset) for words in conditions(tree, leaf)], axis=0)
            assert met[learned].tolist() == (leaves == leaf)[learned].tolist()


def test_questions_about_one_column_merge_into_a_range():
    x = np.arange(9)
    dataset = build_dataset(pd.DataFrame({"x": x}), pd.Series(x // 3), "classification")
    tree = grow_forest(dataset, Settings(bootstrap=False), 1).trees[0]
    assert conditions(tree, tree.leaves(dataset.X)[4]) == ["x is above 2.5 but at most 5.5"]


def test_own_scores_and_agreement_use_only_left_out_rows(forest):
    left_out = forest.in_bag() == 0
    for tree in forest.trees:
        score = own_score(forest, tree.index)
        assert score.rows == left_out[tree.index].sum()
        assert score.error == pytest.approx(losses_of(tree)[left_out[tree.index]].mean())
    first, second = forest.answers(forest.dataset.X)[left_out[0] & left_out[1]].T[:2]
    gaps = first != second if forest.dataset.is_classification else abs(first - second)
    assert agreement(*forest.trees[:2]).difference == pytest.approx(gaps.mean())


def test_the_saints_roots_come_as_often_as_theory_says(games):
    counts = root_counts(grow_forest(games, Settings(max_features=3, bootstrap=False), 1000))
    shares = {games.features[feature].name: n / 1000 for feature, n in counts.items()}
    assert shares == pytest.approx({"Opponent": 0.6, "OppRk": 0.3, "Expert2PredWin": 0.1}, abs=0.05)
    assert root_counts(grow_forest(games, Settings(max_samples=0.05), 4)) == {-1: 4}


def test_a_thumbnails_areas_are_the_draws(forest):
    tree = forest.trees[0]
    stats = node_stats(tree)
    corners = re.findall(r'points="(\S+),(\S+) (\S+),(\S+) ', thumbnail(tree, stats))
    sides = [np.hypot(x1 - x0, y1 - y0) for x0, y0, x1, y1 in np.array(corners, dtype=float)]
    expected = 100 * np.sqrt(np.sort(stats.draws)[::-1] / stats.draws[0])
    assert sides == pytest.approx(expected[: len(sides)], abs=1.5)
