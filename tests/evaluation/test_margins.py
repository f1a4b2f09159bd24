"""Each margin of error, against the same figure worked out another way."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from forest_core.engine import Settings, grow_forest
from forest_core.evaluation.decisions import rank
from forest_core.evaluation.folds import clusters_among
from forest_core.evaluation.mistakes import class_scores
from forest_core.evaluation.other_models import compare_with_forest
from forest_core.evaluation.profit import Action, plan_action
from forest_core.evaluation.scores import Evaluation
from forest_core.evaluation.validation import evaluate
from forest_core.features.units import Units
from forest_core.tables.times import Times


@pytest.mark.parametrize(("repeats", "works"), [(1, 1.0), (1, 0.2), (4, 1.0)])
def test_the_profits_margin_is_that_between_two_resampled_tables(make, repeats, works):
    evaluation = evaluate(grow_forest(make(signal=1.5, repeats=repeats), Settings(), 30))
    profit = plan_action(evaluation, 1, Action(cost=40 * works, worth=100, works=works))
    rng, units = np.random.default_rng(0), evaluation.clusters[profit.rows]
    acted_on = np.bincount(units, minlength=300)
    in_class = np.bincount(units[evaluation.dataset.y[profit.rows] == 1], minlength=300)
    past, future = rng.integers(0, 300, (2, 3000, 300))
    promised = (100 * works * in_class - 40 * works * acted_on)[past].sum(axis=1)
    successes = rng.binomial(in_class[future].sum(axis=1), works)
    made = 100 * successes - 40 * works * acted_on[future].sum(axis=1)
    margin = profit.promised.high - profit.promised.value
    assert margin == pytest.approx(np.quantile(np.abs(made - promised), 0.95), rel=0.06)


def test_a_calibration_bin_counts_each_mutually_judged_row_as_half(make):
    evaluation = evaluate(grow_forest(make(n=2000, signal=1), Settings(), 20))
    fullest = max(rank(evaluation, 1).calibration, key=lambda one: one.rows)
    halved = stats.binomtest(round(fullest.actual.value * fullest.rows / 2), fullest.rows // 2)
    low, high = halved.proportion_ci(method="wilson")
    assert fullest.actual.high - fullest.actual.low == pytest.approx(high - low, rel=0.03)


def test_copies_do_not_narrow_a_classes_interval(make):
    wrong = np.random.default_rng(0).random(300) < 0.3

    def errors(repeats):
        dataset = make(repeats=repeats)
        answers = np.abs(dataset.y - np.tile(wrong, repeats))
        scores = class_scores(Evaluation(dataset, answers, np.arange(300 * repeats) % 300))
        return np.array([score.error for score in scores])

    assert errors(5) == pytest.approx(errors(1))


def test_new_groups_may_bring_other_classes_so_their_mix_is_part_of_the_margin(make):
    dataset = make(n=200)
    groups = np.argsort(np.argsort(dataset.y, kind="stable")) // 20  # each of one class
    grouped = replace(dataset, units=Units(groups, column="ward"))
    always_no = Evaluation(grouped, np.zeros(200), groups)
    assert always_no.error(equal_classes=True) == pytest.approx(always_no.error())
    assert always_no.error().high > 0.75


def test_the_margin_against_other_models_allows_for_their_number(make):
    dataset, rng = make(n=500, shares=None), np.random.default_rng(0)
    forest, *others = (
        Evaluation(dataset, dataset.y + rng.normal(size=500), np.arange(500)) for _ in range(5)
    )
    gaps = compare_with_forest(dict(zip("abcd", others, strict=True)), forest)[1]
    low, high = stats.ttest_rel(others[0].losses, forest.losses).confidence_interval(1 - 0.05 / 4)
    assert gaps["a"].margin == pytest.approx((high - low) / 2, rel=0.03)


def test_by_time_the_evidence_is_twenty_stretches(make):
    days = np.random.default_rng(0).permutation(400).astype(float)
    timed = replace(make(n=400), times=Times(days, ("day",), False))
    assert (clusters_among(timed, np.arange(400)) == days // 20).all()
