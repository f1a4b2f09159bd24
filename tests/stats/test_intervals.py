import math

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from forest_core.stats.intervals import Estimate, area_under_curve, mean_size, share_wrong, wilson
from forest_core.stats.losses import brier_losses, gini, losses


@pytest.mark.parametrize(("hits", "n"), [(0, 4), (4, 4), (1, 9), (300, 1000)])
def test_wilsons_interval(hits, n):
    expected = stats.binomtest(hits, n).proportion_ci(method="wilson")
    assert wilson(hits / n, n) == pytest.approx((hits / n, *expected))


def test_no_mistake_in_a_few_clusters_counts_the_clusters():
    assert share_wrong(np.zeros(500), np.arange(500) % 5, 1.0) == wilson(0, 5)


def test_the_mean_of_squared_misses_is_covered():
    rng, clusters = np.random.default_rng(0), np.arange(120) % 40
    found = [mean_size(rng.normal(size=40)[clusters] ** 2, clusters, 1.0) for _ in range(1000)]
    assert 0.93 <= np.mean([low <= 1 <= high for _, low, high in found]) <= 0.98
    assert np.mean([high < 1 for *_, high in found]) <= 0.03


def test_a_mean_is_bounded_only_by_enough_clusters():
    sizes = np.array([1.0, 1, 1, 1, 1, 30])
    assert mean_size(sizes, np.arange(6), 1.0, most=30).high == 30
    assert mean_size(sizes, np.arange(6) // 2, 1.0, most=30).high == math.inf
    assert mean_size(sizes, np.arange(6) // 3, 1.0)[1:] == (0, math.inf)


def test_the_area_under_the_curve_has_delongs_error():
    rng = np.random.default_rng(0)
    members = rng.random(300) < 0.5
    places = rng.integers(0, 8, 300) + 2 * ~members
    wins = (1 + np.sign(places[~members] - places[members, None])) / 2
    variance = wins.mean(axis=1).var() / members.sum() + wins.mean(axis=0).var() / (~members).sum()
    auc = metrics.roc_auc_score(members, -places)
    n = auc * (1 - auc) / variance
    assert area_under_curve(places, members, np.arange(300), 1.0) == pytest.approx(wilson(auc, n))
    assert area_under_curve(places, members, np.arange(300), 2) == pytest.approx(wilson(auc, n / 4))
    doubled = (np.tile(part, 2) for part in (places, members, np.arange(300)))
    assert area_under_curve(*doubled, 1.0) == pytest.approx(wilson(auc, n))


def test_a_perfect_ranking_of_a_few_rows_is_not_certain():
    rows = np.arange(70)
    assert area_under_curve(rows, rows < 7, rows, 1.0) == wilson(1, 7)


def test_estimates_differ_by_the_arms_that_face_each_other():
    lower = Estimate(10, -90, 13)
    assert Estimate(15.1, 11.1, 99).clearly_above(lower)  # arms of 3 and 4 make a margin of 5
    assert not Estimate(14.9, 10.9, 15).clearly_above(lower)
    assert not lower.clearly_above(Estimate(15.1, 11.1, 99))


def test_losses():
    answers, truth = np.array([0, 2, np.nan]), np.array([0.0, 0, 1])
    np.testing.assert_array_equal(losses(answers, truth, is_classification=True), [0, 1, np.nan])
    np.testing.assert_array_equal(losses(answers, truth, is_classification=False), [0, 4, np.nan])
    rng = np.random.default_rng(0)
    chances, classes = rng.dirichlet(np.ones(3), 50), rng.integers(0, 3, 50)
    expected = metrics.brier_score_loss(classes, chances)
    assert brier_losses(chances, classes).mean() == pytest.approx(expected)
    assert gini(np.bincount(classes)) == pytest.approx(np.mean(classes != classes[:, None]))
