import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Tally
from forest_core.evaluation.spread import answer_spread, tally_and_spread
from forest_core.explain.votes.finding_rows import (
    closest_calls,
    confident_mistakes,
    search_rows,
    widest_spreads,
)
from forest_core.features.dataset import build_dataset


def test_close_calls_and_mistakes_are_ranked_by_the_votes(games):
    # The first three games were won, and the columns are votes for FALSE and TRUE.
    totals = np.array([[1, 0], [30, 1], [0, 0], [2, 2], [5, 5], [4, 6], [9, 0]], dtype=float)
    tally = Tally(totals, totals.sum(axis=1).astype(int), True)
    assert closest_calls(tally).rows.tolist() == [4, 3, 5, 1]
    assert confident_mistakes(games, tally).rows.tolist() == [1, 0, 5]
    first = closest_calls(tally, most=1)
    assert (first.rows.tolist(), first.total) == ([4], 4)


@pytest.mark.parametrize("forest", [3, 7], indirect=True)
@pytest.mark.parametrize("out_of_bag", [True, False])
def test_regression_ranks_by_spread_and_by_miss(forest, out_of_bag):
    dataset = forest.dataset
    answers = np.ma.array(forest.answers(dataset.X), mask=(forest.in_bag().T > 0) & out_of_bag)
    tally = forest.oob if out_of_bag else forest.votes(dataset.X)
    spread, expected = answer_spread(forest, tally, out_of_bag), answers.std(axis=1).filled(0)
    assert spread == pytest.approx(expected)
    counted, in_one_pass = tally_and_spread(forest, out_of_bag)
    np.testing.assert_allclose(counted.prediction, tally.prediction)
    assert in_one_pass == pytest.approx(expected)
    assert widest_spreads(spread, tally).rows[0] == expected.argmax()
    misses = np.abs(answers.mean(axis=1) - dataset.y).filled(0)
    assert confident_mistakes(dataset, tally).rows[0] == misses.argmax()


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("o'neil", [1, 4]),
        ("O'NEIL true", [1]),
        ('"ann o"', [1]),
        ('5"', [3]),
        ("(", [3]),
        ("1,200", [3]),
        ("4", [4, 1]),
        ("row 3", [3]),
        ("2", []),
        ("2021-02", [3, 4]),
        ("nobody", []),
    ],
)
def test_search_covers_unused_columns_and_row_numbers(query, numbers):
    frame = pd.DataFrame(
        {
            "name": pd.Categorical(["Ann O'Neil", None, 'Bo (x5")', "Cy O'Neil"]),
            "fare": [4, 7, 1200, np.nan],
            "member": pd.array([True, False, None, False]),
            "day": pd.to_datetime([None, "1999-01-05", "2021-02-01", "2021-02-09"]),
            "y": [0.5, np.nan, 1.5, 0.5],
        }
    )
    dataset = build_dataset(frame[["fare"]], frame["y"], "classification")
    found = search_rows(frame, dataset, query)
    assert (dataset.row_numbers[found.rows] + 1).tolist() == numbers
