from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from forest_core.stats.correlation import (
    any_autocorrelation,
    correlation_within,
    intraclass_correlation,
)


def test_the_intraclass_correlation_finds_the_planted_share():
    rng = np.random.default_rng(0)
    groups, shares = rng.integers(0, 1500, 9000), np.array([0, 0.2, 0.7, 1])
    values = rng.normal(size=(1500, 4))[groups] * shares**0.5
    values += rng.normal(size=(9000, 4)) * (1 - shares) ** 0.5
    assert intraclass_correlation(groups, values) == pytest.approx(shares, abs=0.03)


def test_it_is_zero_unless_the_analysis_of_variance_is_sure():
    rng, groups = np.random.default_rng(0), np.arange(24) % 6
    values = rng.normal(size=(6, 300))[groups] + rng.normal(size=(24, 300))
    chances = stats.f_oneway(*(values[groups == group] for group in range(6))).pvalue
    with_strays = np.append(groups, [-1, -1]), np.vstack([values, np.full((2, 300), 50)])
    assert ((intraclass_correlation(*with_strays) > 0) == (chances < 0.0025)).all()


def test_a_trend_does_not_set_groups_apart_from_their_neighbours():
    rng, groups = np.random.default_rng(0), np.arange(4000) // 10
    values = np.column_stack([groups / 100, rng.normal(size=400)[groups]])
    values += rng.normal(size=(4000, 2))
    found = intraclass_correlation(groups, values, beyond_neighbours=True)
    assert found == pytest.approx([0, 0.5], abs=0.08)


def test_the_correlation_within_clusters_is_that_of_their_pairs():
    rng, clusters = np.random.default_rng(0), np.arange(40) // 4
    y = rng.normal(size=10)[clusters] + rng.normal(size=40)
    pairs = [(y[a], y[b]) for a, b in permutations(range(40), 2) if clusters[a] == clusters[b]]
    assert correlation_within(y, clusters) == pytest.approx(np.corrcoef(np.array(pairs).T)[0, 1])
    assert correlation_within(y, np.arange(40)) == 0


def test_independent_rows_seem_to_follow_one_another_as_often_as_allowed():
    rng = np.random.default_rng(0)
    found = [any_autocorrelation(rng.normal(size=(400, 8)), 0.1) for _ in range(600)]
    assert 0.05 <= np.mean(found) <= 0.12
    assert any_autocorrelation(rng.normal(size=(60, 1)).cumsum(axis=0), 0.005)
