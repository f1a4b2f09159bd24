import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from forest_core.stats.distributions import (
    Z95,
    critical_value,
    f_chance,
    log_arrangements,
    normal_point,
    two_sided_chance,
)


@pytest.mark.parametrize("comparisons", [1, 7, 5000])
@pytest.mark.parametrize("n_clusters", [2, 3, 4, 20, 500, math.inf])
def test_critical_values_are_students(n_clusters, comparisons):
    expected = stats.t.isf(0.025 / comparisons, n_clusters - 1)
    assert critical_value(n_clusters, comparisons) == pytest.approx(expected)


def test_one_cluster_or_no_comparison_still_has_a_critical_value():
    assert critical_value(1, 0) == pytest.approx(12.706, abs=1e-3)


def test_normal_points_and_chances_undo_each_other():
    assert normal_point(0.025) == pytest.approx(Z95) == stats.norm.isf(0.025)
    assert two_sided_chance(np.array([0, -Z95, 9])) == pytest.approx(
        [1, 0.05, 2 * stats.norm.sf(9)], rel=1e-9, abs=0
    )


def test_f_chances_hold_where_a_mean_square_is_zero():
    found = f_chance(np.array([6.0, 1, 0, 0]), np.array([2.0, 0, 1, 0]), 2.5, 11)
    assert found == pytest.approx([stats.f.sf(3, 2.5, 11), 0, 1, 1])


def test_arrangements_of_mississippi():
    assert math.exp(log_arrangements(np.array([1, 4, 4, 2, 0]))) == pytest.approx(34_650)


def test_importing_the_reader_does_not_wait_for_scipy():
    check = "import sys, forest_core.tables; assert 'scipy.special' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
