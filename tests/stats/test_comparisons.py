import math

import numpy as np
import pytest
from scipy import stats

from forest_core.stats.comparisons import gap_between, gap_of_means, paired_gap, total_variation
from forest_core.stats.distributions import Z95


@pytest.mark.parametrize("comparisons", [1, 10])
def test_close_errors_get_the_paired_t_test(comparisons):
    rng = np.random.default_rng(0)
    ours = rng.uniform(1, 2, 15)
    theirs = ours + rng.normal(0, 0.02, 15)
    low, high = stats.ttest_rel(ours, theirs).confidence_interval(1 - 0.05 / comparisons)
    gap = gap_between(ours, theirs, comparisons)
    assert gap.value == pytest.approx(15 * (high + low) / 2)
    assert gap.margin == pytest.approx(15 * (high - low) / 2, rel=0.01)


def test_equal_errors_in_clusters_differ_one_time_in_twenty():
    rng, clusters = np.random.default_rng(0), np.arange(150) % 30
    gaps = [paired_gap(*rng.normal(size=(2, 30))[:, clusters] ** 2, clusters) for _ in range(1000)]
    assert 0.03 <= np.mean([gap.clearly_lower or gap.clearly_higher for gap in gaps]) <= 0.07


def test_clusters_that_agree_by_luck_are_held_to_mcnemars_test():
    ours = np.tile([1.0, 1, 0], 3)
    gap = paired_gap(ours, 1 - ours, np.arange(9) // 3)
    assert (gap.value, gap.margin) == pytest.approx((3, Z95 * 9**0.5))


def test_five_differences_prove_nothing_and_none_is_a_tie():
    rows = np.arange(100)
    assert paired_gap(1.0 * (rows < 5), np.zeros(100), rows) == (5, math.inf, False)
    assert paired_gap(np.ones(100), np.ones(100), rows) == (0, 0, True)


def test_means_of_independent_rows_get_about_welchs_test():
    y, inside = np.random.default_rng(0).normal(size=900), np.arange(900) < 300
    low, high = stats.ttest_ind(y[inside], y[~inside], equal_var=False).confidence_interval()
    gap = gap_of_means(y, inside, np.arange(900))
    assert gap.value == pytest.approx((high + low) / 2)
    assert gap.margin == pytest.approx((high - low) / 2, rel=0.03)


@pytest.mark.parametrize("kind", ["clusters", "rare class", "skewed"])
def test_noise_is_seldom_clearly_higher_inside(kind):
    rng, rows = np.random.default_rng(0), np.arange(200)
    clusters = rows // 10 if kind == "clusters" else rows
    draw = {
        "clusters": lambda: rng.normal(size=20)[clusters],
        "rare class": lambda: 1.0 * (rng.random(200) > 0.03),
        "skewed": lambda: -rng.lognormal(size=200),
    }[kind]
    found = [gap_of_means(draw(), rows < 50, clusters).clearly_higher for _ in range(1000)]
    assert np.mean(found) <= 0.03


def test_four_clusters_on_a_side_are_too_few():
    rows = np.arange(200)
    assert gap_of_means(1.0 * (rows < 40), rows < 40, rows // 10) == (1, math.inf, False)
    assert not gap_of_means(1.0 * rows, rows < 0, rows).clearly_higher


def test_the_distance_between_samples_of_one_population_is_as_expected():
    rng, shares = np.random.default_rng(0), [0.5, 0.3, 0.1, 0.1]
    found = np.array(
        [total_variation(*(rng.multinomial(n, shares) for n in (900, 200))) for _ in range(2000)]
    )
    assert found[:, 0].mean() == pytest.approx(found[:, 1].mean(), rel=0.03)
    assert 0.8 < found[:, 0].std() / found[:, 2].mean() <= 1.05
    assert total_variation(np.array([5, 5, 0]), np.array([1, 0, 3])).value == 0.75
