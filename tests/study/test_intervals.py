import statistics
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, default_settings, grow_forest
from forest_core.evaluation.ranges import calibrate
from forest_core.evaluation.validation import evaluate
from forest_core.features.dataset import build_dataset
from forest_core.features.prepare import prepare
from forest_core.study.model import Model
from forest_core.study.predictions import score_rows
from forest_core.tables import Plan, read_table, suggest_plan
from forest_core.tables.times import Times


def held_out(table, target, n_trees):
    """The truth, prediction and interval of a quarter of the rows, grown on the rest."""
    dataset = prepare(table, Plan(target, "regression"))
    test, train = np.split(
        np.random.default_rng(0).permutation(dataset.n_rows), [dataset.n_rows // 4]
    )
    forest = grow_forest(dataset.subset(train), default_settings(dataset), n_trees)
    scored = score_rows(forest, table, test)
    return dataset.y[test], scored.tally.prediction, *scored.interval


@pytest.mark.parametrize("n_trees", [5, 100])
@pytest.mark.parametrize(
    ("name", "target"), [("tables/diamonds.csv", "price"), ("breiman/abalone.csv", "Class_Rings")]
)
def test_intervals_cover_75_to_88_percent_of_held_out_rows(shared_data, name, target, n_trees):
    truth, prediction, low, high = held_out(read_table(shared_data / name), target, n_trees)
    covered = (low <= truth) & (truth <= high)
    assert 0.75 <= covered.mean() <= 0.88
    assert ((low >= 0) & (low <= prediction) & (prediction <= high)).all()
    for half in np.array_split(np.argsort(prediction), 2):
        assert 0.75 <= covered[half].mean() <= 0.88


def test_intervals_follow_noise_that_the_prediction_does_not_reveal():
    rng = np.random.default_rng(0)
    noisy = rng.integers(2, size=4000)
    y = rng.normal(size=4000) * np.where(noisy, 10, 1)
    frame = pd.DataFrame({"noisy": noisy, "x": rng.random(4000), "y": y})
    truth, _, low, high = held_out(read_table(frame.to_csv(index=False).encode()), "y", 60)
    narrow, wide = np.percentile(high - low, [25, 75])
    assert wide > 4 * narrow
    assert 0.75 <= np.mean((low <= truth) & (truth <= high)) <= 0.88


def ranges_of(forest):
    return calibrate(forest, evaluate(forest))


def line(n):
    return build_dataset(pd.DataFrame({"x": range(n)}), pd.Series(np.arange(n) // 5), "regression")


def test_there_is_no_interval_without_enough_out_of_bag_rows():
    assert ranges_of(grow_forest(line(8), Settings(), 50)) is None
    assert ranges_of(grow_forest(line(9), Settings(), 50)) is not None


def test_the_spread_is_that_of_each_rows_out_of_bag_voters():
    forest = grow_forest(line(40), Settings(), 40)
    answers = np.where(forest.in_bag().T == 0, forest.answers(forest.dataset.X), np.nan)
    assert ranges_of(forest).oob_spread == pytest.approx(np.nanstd(answers, axis=1, ddof=1))


def test_copies_in_the_table_do_not_narrow_the_intervals_of_new_rows():
    x = np.random.default_rng(0).normal(size=(1600, 4))
    frame = pd.DataFrame(x, columns=list("abcy")).assign(y=x[:, 0] + x[:, 3])
    new, old = frame[:800], pd.concat([frame[800:]] * 3)
    table = read_table(old.to_csv(index=False).encode())
    forest = grow_forest(prepare(table, suggest_plan(table, "y")), Settings(), 60)
    rows = read_table(new.to_csv(index=False).encode(), like=table)
    low, high = score_rows(forest, rows).interval
    assert 0.75 <= new["y"].between(low, high).mean() <= 0.88


def noisy_line(n, drift=0.0):
    rng = np.random.default_rng(0)
    x = rng.normal(size=n)
    y = x + drift * np.linspace(0, 1, n) ** 4 + rng.normal(size=n)
    return build_dataset(pd.DataFrame({"x": x}), pd.Series(y, name="y"), "regression")


def test_a_range_ends_at_the_conformal_ranks():
    """With 49 rows, a new one falls in each of 50 gaps alike: five gaps lie beyond each end."""
    forest = grow_forest(noisy_line(49), Settings(), 60)
    ranges = calibrate(forest, evaluate(forest))
    low, high = ranges.around(forest.oob.prediction, ranges.oob_spread)
    y = forest.dataset.y
    assert ((y < low + 1e-9).sum(), (y > high - 1e-9).sum()) == (5, 5)


def test_by_time_the_range_holds_even_in_the_worst_period():
    dataset = replace(noisy_line(800, drift=8), times=Times(np.arange(800.0), ("day",), False))
    forest = grow_forest(dataset, Settings(), 30)
    evaluation = evaluate(forest)
    ranges = calibrate(forest, evaluation)
    high = ranges.around(evaluation.answers[600:], ranges.oob_spread[600:])[1]
    assert np.mean(dataset.y[600:] > high) == pytest.approx(0.1, abs=0.01)


def test_new_rows_count_the_trees_as_a_sample_as_the_held_out_rows_did():
    forest = grow_forest(noisy_line(200), Settings(), 30)
    model, X = Model.of(forest), np.array([[-0.5], [0.5]])
    spread = np.array([statistics.stdev(row) for row in forest.answers(X).tolist()])
    expected = model.ranges.around(forest.predict(X), spread)
    assert np.array(model.answer(X).interval) == pytest.approx(np.array(expected))
