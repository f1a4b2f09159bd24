from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from forest_core.engine import Settings, grow_forest
from forest_core.lessons import article, splitting
from forest_core.lessons.crowd import Crowd
from forest_core.lessons.roots import EverySample, hands, observed_roots, root_chances
from forest_core.lessons.sketches import grow_by_value, sketch


@pytest.mark.parametrize("size", [1, 3, 25, 101])
def test_a_crowd_follows_the_binomial_and_beta_binomial_laws(size):
    half = size // 2
    assert Crowd(0.6, 0).majority_right()[size] == pytest.approx(stats.binom.sf(half, size, 0.6))
    alike = stats.betabinom.sf(half, size, 0.6 * 4, 0.4 * 4)  # correlation 1 / (4 + 1)
    assert Crowd(0.6, 0.2).majority_right()[size] == pytest.approx(alike)
    assert Crowd(0.6, 1).majority_right()[size] == pytest.approx(0.6)


def test_the_quiz_has_the_stated_skill_and_correlation_and_holds_still():
    crowd = Crowd(0.7, 0.3)
    right = crowd.quiz(9, 20_000)
    assert right.mean() == pytest.approx(0.7, abs=0.01)
    assert np.corrcoef(right[:, 2], right[:, 7])[0, 1] == pytest.approx(0.3, abs=0.03)
    assert (crowd.quiz(5, 20_000) == right[:, :5]).all()


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_the_best_split_by_hand_gains_what_the_engine_does(untidy, n_classes):
    table = untidy(40, n_classes)
    by_hand = [splitting.ask_at_most(table, 0, v, "entropy") for v in splitting.values_in(table, 0)]
    best = splitting.two_way_gains(table, "entropy")[0]
    assert max(way.gain for way in by_hand) == pytest.approx(best)


def test_one_branch_per_value_fits_the_abc_table_at_depth_three(abc):
    gains = splitting.by_value_gains(abc, "entropy", np.arange(8))
    assert gains == pytest.approx([0, 0, 0.1887], abs=5e-5)
    tree = grow_by_value(abc)
    assert (tree.question, tree.depth, tree.n_right(abc)) == ("C", 3, 8)
    assert [child.branch for child in tree.children] == ["5", "6"]


def test_a_half_grown_tree_answers_with_majorities(abc):
    stump = grow_by_value(abc).after(1)
    assert [leaf.answer for leaf in stump.children] == [0, 1]
    assert (stump.depth, stump.n_right(abc)) == (1, 6)


def test_opponent_gets_five_pure_branches(games):
    tree = grow_by_value(games)
    assert (tree.question, len(tree.children), tree.n_right(games)) == ("Opponent", 5, 7)


def test_a_sketch_holds_the_sample_and_lights_the_leaf_that_voted(games, upcoming):
    for tree in grow_forest(games, Settings(1), 20).trees:
        root = sketch(tree, x=upcoming[0])
        assert (np.bincount(root.rows, minlength=7) == tree.counts()).all()
        lit = [twig.answer for twig in root.nodes() if twig.lit and not twig.children]
        assert lit == tree.answers(upcoming[:1]).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_root_chances_equal_a_count_over_every_order_of_drawing(seed):
    rng = np.random.default_rng(seed)
    gains, m = rng.choice([np.nan, 0, 0.1, 0.2], 5), int(rng.integers(1, 6))
    wins = np.zeros(6)
    for order in permutations(range(5)):
        usable = [f for f in order if not np.isnan(gains[f])]
        hand = [f for f in order[:m] if f in usable] or usable[:1]
        wins[max(hand, key=lambda f: gains[f], default=5)] += 1
    assert root_chances(gains, m) == pytest.approx(wins / 120)


@pytest.mark.parametrize(("k", "m"), [(7, 2), (7, 3), (4, 3), (2, 1)])
def test_grown_trees_take_the_roots_that_were_worked_out(games, k, m):
    worked = EverySample.of(games, k).root_chances(m)
    assert observed_roots(games, m, 4000, k, 0) == pytest.approx(worked, abs=0.025)


def test_hands_are_all_there_and_won_by_their_strongest(games):
    gains = splitting.two_way_gains(games, "gini")
    dealt = hands(gains, 3)
    assert sorted(tuple(sorted(hand)) for hand, _ in dealt) == list(combinations(range(5), 3))
    assert all(gains[winner] == gains[list(hand)].max() for hand, winner in dealt)


def test_opprk_splits_24_of_the_35_samples_perfectly(games):
    every = EverySample.of(games, 4)
    assert (len(every.samples), every.n_perfect(1), every.n_perfect_at(games, 1, 15)) == (
        35,
        24,
        15,
    )


def test_the_articles_roots_give_the_articles_votes(games, upcoming):
    forest = article.forest_with_roots(games, article.BOOTSTRAP, article.BOOTSTRAP_ROOTS)
    assert forest.answers(upcoming).tolist() == [[0, 1, 0], [1, 1, 1], [1, 1, 1]]
