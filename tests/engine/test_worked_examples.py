from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, explain_node, grow_forest, impurity, node_stats
from forest_core.features.dataset import build_dataset

FOUR_OF_SEVEN = tuple(combinations(range(7), 4))
ARTICLE_SAMPLES = ((0, 1, 2, 2, 3, 5, 5), (0, 0, 1, 2, 3, 4, 6), (2, 4, 4, 5, 5, 6, 6))
ROOTS = ["Opponent", "OppRk", "Expert2PredWin", "Expert1PredWin", "SaintsAtHome", None]


def root_name(tree):
    split = tree.split(0)
    return split and split.feature.name


def root_search(dataset, **settings):
    tree = grow_forest(dataset, Settings("all", bootstrap=False, **settings), 1).trees[0]
    found = explain_node(tree, 0).candidates
    return tree, {dataset.features[c.feature].name: c for c in found}


@pytest.mark.parametrize(
    ("criterion", "root", "gains"),
    [
        ("gini", 0.4898, [0.4898, 0.2755, 0.1469, 0.0850, 0.0136]),
        ("entropy", 0.9852, [0.9852, 0.5216, 0.2917, 0.1281, 0.0202]),
    ],
)
def test_saints_root_gains(games, criterion, root, gains):
    tree, found = root_search(games, criterion=criterion)
    assert node_stats(tree).impurity[0] == pytest.approx(root, abs=5e-5)
    assert [found[name].gain for name in ROOTS[:5]] == pytest.approx(gains, abs=5e-5)
    assert found["Opponent"].split.question() == "Opponent in {Cowgirls, Eagles, Falcons}"
    assert found["OppRk"].split.question() == "OppRk ≤ 15"


def test_each_expert_is_right_five_times(example):
    frame = example("saints")
    for expert in ("Expert1PredWin", "Expert2PredWin"):
        assert (frame[expert] == frame["SaintsWon"]).sum() == 5
    assert not frame.loc[~frame["Expert2PredWin"], "SaintsWon"].any()


@pytest.mark.parametrize(
    ("rows", "m", "shares"),
    [
        (7, 2, [40, 30, 20, 10, 0, 0]),
        (7, 3, [60, 30, 10, 0, 0, 0]),
        (7, 4, [80, 20, 0, 0, 0, 0]),
        (4, 3, [43.8, 31.5, 8.6, 8.9, 4.4, 2.9]),
        (4, 4, [49.6, 33.1, 6.2, 6.2, 2.0, 2.9]),
    ],
)
def test_how_often_each_feature_takes_the_root(games, rows, m, shares):
    n_trees = 20_000
    settings = Settings(m, max_samples=rows / 7, bootstrap=False, max_depth=1)
    roots = [root_name(tree) for tree in grow_forest(games, settings, n_trees).trees]
    for name, percent in zip(ROOTS, shares, strict=True):
        share = percent / 100
        noise = 4 * np.sqrt(share * (1 - share) / n_trees) + 0.0005 * (share > 0)
        assert roots.count(name) / n_trees == pytest.approx(share, abs=noise)


def test_rank_splits_24_of_the_35_small_samples_perfectly(example):
    frame = example("saints")
    ranks = build_dataset(frame[["OppRk"]], frame["SaintsWon"], "classification")
    trees = grow_forest(ranks, Settings(samples=FOUR_OF_SEVEN), 35).trees
    assert sum(tree.n_nodes == 3 for tree in trees) == 24
    mixed = [frame.iloc[list(rows)] for rows in FOUR_OF_SEVEN]
    mixed = [part for part in mixed if part["SaintsWon"].nunique() == 2]
    assert sum(((part["OppRk"] > 15) == part["SaintsWon"]).all() for part in mixed) in (14, 15)


def test_bootstrap_samples_hold_two_thirds_of_the_games(games):
    forest = grow_forest(games, Settings(), 20_000)
    assert (forest.in_bag() > 0).mean() == pytest.approx(0.660, abs=0.004)
    one_class = (3 / 7) ** 7 + (4 / 7) ** 7
    assert np.mean([t.n_nodes == 1 for t in forest.trees]) == pytest.approx(one_class, abs=0.004)


def test_the_articles_votes_on_the_upcoming_games(games, example):
    forests = (
        grow_forest(games, Settings(3, samples=ARTICLE_SAMPLES, seed=s), 3) for s in range(999)
    )
    wanted = ["OppRk", "Opponent", "OppRk"]
    forest = next(f for f in forests if [root_name(tree) for tree in f.trees] == wanted)
    upcoming = games.encode(example("saints_upcoming"))
    assert forest.answers(upcoming).tolist() == [[0, 1, 0], [1, 1, 1], [1, 1, 1]]
    assert forest.votes(upcoming).prediction.tolist() == [0, 1, 1]


def test_marbles():
    assert impurity([[5, 5], [0, 10]], "entropy").tolist() == [1, 0]


def test_the_abc_table(example):
    frame = example("abc")
    abc = build_dataset(frame[["A", "B", "C"]], frame["target"], "classification")
    tree, found = root_search(abc, criterion="entropy")
    assert [found[name].gain for name in "ABC"] == pytest.approx([0, 0, 0.1887], abs=5e-5)
    assert tree.depth.max() == 3
    assert tree.answers(abc.X).tolist() == abc.y.tolist()


def test_xor_is_learned_through_a_split_that_gains_nothing():
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    xor = build_dataset(frame, frame["a"] ^ frame["b"], "classification")
    forest = grow_forest(xor, Settings(1, bootstrap=False), 20)
    assert (forest.answers(xor.X) == xor.y[:, None]).all()
