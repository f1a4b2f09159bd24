from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest
from forest_core.features.dataset import build_dataset
from forest_core.tables.times import Times
from forest_core.tuning.search import SettingsGrid, grid_around, plan_search
from forest_core.tuning.strength import enough_trees, trade_off, trade_offs

SMALL = SettingsGrid("min_samples_leaf", (1, 2, 4), (0.5, 1.0), (1, 20))


def search_of(dataset, settings=None, grid=SMALL, **options):
    search = plan_search(dataset, settings or Settings(), 50, **options)
    return replace(search, grid=grid, n_trees=30)


def finished(*args, **options):
    search = search_of(*args, **options)
    search.run()
    return search


@pytest.mark.parametrize(
    ("shares", "class_weight", "repeats"),
    [
        ((0.5, 0.5), None, 1),
        ((0.5, 0.5), "balanced", 1),
        ((0.8, 0.2), None, 1),
        ((0.8, 0.2), "balanced", 1),
        ((0.5, 0.5), None, 2),
        (None, None, 1),
    ],
)
def test_tuning_a_coin_flip_claims_nothing(make, shares, class_weight, repeats):
    equal, settings = class_weight is not None, Settings(class_weight=class_weight)
    tables = [make(n=240, shares=shares, seed=seed, repeats=repeats) for seed in range(8)]
    searches = [finished(table, settings, equal_classes=equal) for table in tables]
    finals = [search.final for search in searches]
    assert not any(search.finds_signal for search in searches)
    assert not any(final.is_better for final in finals)
    ratios = [f.winner.error(equal).value / f.winner.baseline.error(equal).value for f in finals]
    assert np.mean(ratios) > 0.92


@pytest.mark.parametrize("by_folds", [False, True])
def test_a_real_improvement_is_found_and_confirmed(make, by_folds):
    dataset, poor = make(n=500, signal=5, shares=None), Settings(1, min_samples_leaf=20)
    search = finished(dataset, poor, by_folds=by_folds)
    assert search.best.m > 1
    assert search.finds_signal and search.final.is_better
    assert search.best in search.within_noise()
    assert search.start_cell not in search.within_noise()


def test_the_held_back_rows_have_no_say_in_the_search(make):
    dataset = make(signal=1, shares=None)
    search = finished(dataset)
    y = dataset.y.copy()
    y[search.split.test] += 100
    other = finished(build_dataset(pd.DataFrame(dataset.X), pd.Series(y), "regression"))
    assert [t.error for t in other.trials.values()] == [t.error for t in search.trials.values()]
    assert (search.final.winner.rows == search.split.test).all()
    assert other.final.winner.error().value > 9000


def test_a_stopped_search_carries_on_to_the_same_result(make):
    def stop(share):
        if share > 0.4:
            raise InterruptedError

    dataset = make(signal=1)
    search = search_of(dataset)
    with pytest.raises(InterruptedError):
        search.run(stop)
    assert 0 < len(search.trials) < 12
    assert search.final is None
    search.run()
    whole = finished(dataset)
    assert [t.error for t in search.trials.values()] == [t.error for t in whole.trials.values()]


def test_a_search_by_time_uses_folds_and_holds_back_the_latest_rows(make):
    search = plan_search(
        replace(make(n=400), times=Times(np.arange(400.0), ("t",), False)), Settings(), 1
    )
    assert search.by_folds
    assert search.split.test.tolist() == list(range(300, 400))


@pytest.mark.parametrize("kind", ["min_samples_leaf", "max_depth"])
def test_the_grid_holds_the_current_settings(make, kind):
    dataset = make(columns=30)
    settings = Settings(7, max_samples=0.65, max_depth=4, min_samples_leaf=2)
    grid = grid_around(dataset, settings, kind)
    assert settings in [grid.apply(cell, settings) for cell in grid.cells]
    assert (grid.ms[0], grid.ms[-1]) == (1, 30)


def test_a_search_outlives_only_the_settings_that_it_varies(make):
    search = search_of(make())
    assert search.fits(Settings(4, max_samples=0.3, min_samples_leaf=7))
    assert not search.fits(Settings(max_depth=3))
    assert not search.fits(Settings(seed=1))


def test_strength_and_correlation_follow_breimans_definitions(make):
    dataset = make(n=120, signal=1.5, shares=(0.4, 0.3, 0.3))
    forest = grow_forest(dataset, Settings(), 40)
    answers, out = forest.answers(dataset.X), forest.in_bag().T == 0
    raw = np.full(answers.shape, np.nan)
    for row, truth in enumerate(dataset.y):
        given = answers[row, out[row]]
        rival = max((c for c in range(3) if c != truth), key=lambda c: (given == c).sum())
        raw[row, out[row]] = 1.0 * (given == truth) - (given == rival)
    margins, found = np.nanmean(raw, axis=1), trade_off(forest)
    assert found.strength == pytest.approx(margins.mean())
    assert found.correlation == pytest.approx(margins.var() / np.nanstd(raw, axis=0).mean() ** 2)
    wrong = np.where(out, answers != dataset.y[:, None], np.nan)
    assert found.tree_error == pytest.approx(np.nanmean(wrong, axis=0).mean())


@pytest.mark.parametrize("shares", [(0.5, 0.5), None])
def test_more_features_make_trees_stronger_and_more_alike(make, shares):
    dataset = make(n=600, signal=2, shares=shares, columns=12)
    few, many = trade_offs(dataset, Settings(), 60, [1, 12])
    assert few.strength < many.strength
    assert 0 < few.correlation < many.correlation <= 1


def test_enough_trees_is_not_claimed_before_the_curve_settles(make):
    forest = grow_forest(make(n=3000, signal=2, shares=None), Settings(), 300)
    assert not enough_trees(forest.head(12)).settled
    assert not enough_trees(forest.head(25)).settled
    enough, errors = enough_trees(forest), forest.oob_curve.error
    assert enough.settled
    assert np.abs(errors[enough.trees - 1 :] - errors[-1]).max() <= enough.tolerance
    assert abs(errors[enough.trees - 2] - errors[-1]) > enough.tolerance


def test_there_is_no_out_of_bag_advice_without_out_of_bag_rows(make):
    forest = grow_forest(make(), Settings(bootstrap=False), 5)
    assert enough_trees(forest) is None
    assert trade_off(forest) is None
