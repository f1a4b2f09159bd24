import itertools

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest
from forest_core.explain.trees.samples import (
    MOST_REPEATS,
    RowSample,
    TreeSample,
    distinct_shares,
    repeat_chances,
    sampling_theory,
)
from forest_core.features.dataset import build_dataset


@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 6), (3, 2), (5, 5)])
def test_repeat_chances_equal_an_enumeration_of_all_samples(n, k):
    times = [min(s.count(0), MOST_REPEATS) for s in itertools.product(range(n), repeat=k)]
    expected = np.bincount(times, minlength=MOST_REPEATS + 1) / n**k
    assert repeat_chances(n, k) == pytest.approx(expected)


def test_seven_draws_hold_66_percent_of_seven_rows_and_many_hold_63(games):
    assert round(sampling_theory(games, Settings()).distinct_share, 3) == 0.660
    assert round(1 - repeat_chances(10**6, 10**6)[0], 3) == 0.632
    four = Settings(bootstrap=False, max_samples=4 / 7)
    assert sampling_theory(games, four).distinct_share == pytest.approx(4 / 7)


def test_theory_matches_the_average_sample(forest):
    many = grow_forest(forest.dataset, forest.settings, 400)
    theory = sampling_theory(forest.dataset, forest.settings)
    repeats = [TreeSample.of(tree).repeats for tree in many.trees]
    assert np.mean(repeats, axis=0) == pytest.approx(theory.repeats, abs=0.6)
    shares = distinct_shares(many.dataset, many.settings, 400)
    assert shares.tolist() == (many.in_bag() > 0).mean(axis=1).tolist()
    for row in (0, 1, 2):
        sample = RowSample.of(many, row, many.row_draws(row))
        assert len(sample.judges) == pytest.approx(sample.expected_judges, abs=40)


def test_every_count_reconciles_with_the_draw_counts(forest):
    dataset, in_bag = forest.dataset, forest.in_bag()
    for tree, counts in zip(forest.trees, in_bag, strict=True):
        sample = TreeSample.of(tree)
        mix = sample.mix()
        assert sample.drawn.tolist() == [r for r, c in enumerate(counts) if c]
        assert sample.left_out.tolist() == [r for r, c in enumerate(counts) if not c]
        assert sample.n_draws == mix.drawn.sum() == forest.settings.draws(dataset)
        assert mix.table.sum() == sample.repeats.sum() == dataset.n_rows
        assert mix.left_out.sum() == sample.repeats[0] == len(sample.left_out)
        assert sample.mean == pytest.approx(np.repeat(dataset.y, counts).mean())
        if dataset.is_classification:
            assert mix.drawn.tolist() == [counts[dataset.y == c].sum() for c in mix.classes]
    for row in range(dataset.n_rows):
        seen = RowSample.of(forest, row, forest.row_draws(row))
        assert seen.seen_by.tolist() == np.flatnonzero(in_bag[:, row]).tolist()
        assert len(seen.judges) == forest.oob.voters[row]


def test_a_fraction_of_005_draws_one_saints_game(games):
    sample = TreeSample.of(grow_forest(games, Settings(max_samples=0.05), 1).trees[0])
    assert (sample.n_draws, len(sample.drawn), len(sample.left_out)) == (1, 1, 6)


def test_many_classes_are_grouped_without_losing_a_row():
    y = pd.Series(np.repeat(np.arange(15), np.arange(15) + 1))
    dataset = build_dataset(pd.DataFrame({"x": range(len(y))}), y, "classification")
    mix = TreeSample.of(grow_forest(dataset, Settings(), 1).trees[0]).mix()
    assert mix.labels[-1] == "6 smaller classes"
    assert mix.table.tolist() == [*range(7, 16), 21]
