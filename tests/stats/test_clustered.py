import numpy as np
import pytest
from scipy import stats

from forest_core.stats.clustered import (
    clustered_error,
    count_clusters,
    error_of_total,
    few_clusters_factor,
)
from forest_core.stats.screening import count_discoveries, flag_strengths


def test_rows_on_their_own_give_the_usual_standard_error():
    y = np.random.default_rng(0).normal(size=12)
    error = clustered_error((y - y.mean()) / 12, np.arange(12))
    assert error * few_clusters_factor(12) == pytest.approx(stats.sem(y))


def test_copies_of_a_row_add_no_evidence():
    y = np.random.default_rng(0).normal(size=12)
    clusters = np.arange(60) % 12 * 3
    assert count_clusters(clusters) == 12
    error = clustered_error(np.tile(y - y.mean(), 5) / 60, clusters)
    assert error * few_clusters_factor(12) == pytest.approx(stats.sem(y))


def test_the_error_from_totals_is_that_from_rows_even_where_squares_overflow():
    rng = np.random.default_rng(0)
    y, clusters = rng.normal(5, 1, (80, 3)), rng.integers(0, 9, 80)
    totals = np.array([y[clusters == c].sum(axis=0) for c in range(9)])
    expected = np.array([clustered_error(column - column.mean(), clusters) for column in y.T])
    assert error_of_total(totals, np.bincount(clusters)) == pytest.approx(expected)
    assert error_of_total(1e200 * totals, np.bincount(clusters)) == pytest.approx(1e200 * expected)


def test_a_flags_strength_takes_the_larger_of_its_standard_errors():
    rng = np.random.default_rng(0)
    clusters = rng.integers(0, 15, 200)
    y = rng.normal(size=15)[clusters] + rng.normal(size=200)
    y -= y.mean()
    flags = [*(rng.random((5, 200)) < 0.3), *(rng.random((5, 15)) < 0.4)[:, clusters]]
    holders = [np.flatnonzero(flag) for flag in flags]
    by_rows = np.array([abs(stats.pearsonr(flag, y).statistic) * 200**0.5 for flag in flags])
    by_clusters = np.array(
        [abs(y @ flag) / clustered_error(y * (flag - flag.mean()), clusters) for flag in flags]
    )
    assert (by_rows < by_clusters).any() and (by_rows > by_clusters).any()
    assert flag_strengths(y, [], holders) == pytest.approx(by_rows)
    assert flag_strengths(y, [clusters], holders) == pytest.approx(np.minimum(by_rows, by_clusters))


@pytest.mark.parametrize("power", [1, 3, 6, 12])
def test_discoveries_are_benjamini_and_hochbergs(power):
    chances = np.sort(np.random.default_rng(0).uniform(0.01, 1, 40) ** power)
    adjusted = stats.false_discovery_control(np.append(chances, np.ones(60)))
    assert count_discoveries(chances, 100, 0.05) == (adjusted <= 0.05).sum()
