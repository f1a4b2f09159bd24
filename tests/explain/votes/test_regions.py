import itertools

import numpy as np
import pandas as pd

from forest_core.engine import Settings, grow_forest
from forest_core.explain.votes.asked_row import AskedRow
from forest_core.explain.votes.ballot import cast_ballot
from forest_core.explain.votes.regions import MOST_LEVELS, leading_features, map_regions
from forest_core.features.dataset import build_dataset
from forest_ui.session.examples import load_example


def test_the_colour_beneath_the_rows_marker_is_its_vote(forest):
    asked = AskedRow.of_row(forest.dataset, 1).with_value(0, 0.123).with_value(2, "new")
    asked = asked.with_value(1, 2.4)
    ballot = cast_ballot(forest, asked.x)
    for across, up in itertools.permutations(range(4), 2):
        regions = map_regions(forest, across, up, asked.x)
        x, y = regions.places(asked.x[None])
        column = np.searchsorted(regions.across.edges, x[0]) - 1
        cell = (np.searchsorted(regions.up.edges, y[0]) - 1, column)
        np.testing.assert_allclose(regions.answers[cell], ballot.everyone.answer)
        assert regions.answers_of(forest, 5)[cell] == ballot.answers[5]
        others = np.delete(regions.grid, [across, up], axis=1)
        assert (others == np.delete(asked.x, [across, up])).all()


def test_a_tree_that_learned_a_corner_maps_that_corner():
    frame = pd.DataFrame(itertools.product(range(6), range(4)), columns=["a", "b"])
    corner = (frame["a"] >= 4) & (frame["b"] >= 1)
    dataset = build_dataset(frame, corner, "classification")
    forest = grow_forest(dataset, Settings(max_features="all", bootstrap=False), 1)
    regions = map_regions(forest, 0, 1, dataset.X[0])
    assert regions.answers.T.ravel().tolist() == corner.tolist()
    assert map_regions(forest, 0, None, dataset.X[3]).answers.tolist() == [[0, 0, 0, 0, 1, 1]]
    assert leading_features(forest) == [0, 1]  # the gains are 3/8 - 1/8 and 1/8


def test_awkward_columns_make_finite_axes_and_say_what_is_hidden():
    n = 60
    frame = pd.DataFrame(
        {
            "town": [f"town {i % 30}" for i in range(n)],
            "ratio": [np.inf, -np.inf, *np.linspace(0, 1, n - 2)],
            "same": 2.5,
            "empty": np.nan,
        }
    )
    dataset = build_dataset(frame, pd.Series(np.arange(n) % 2), "classification")
    forest = grow_forest(dataset, Settings(), 3)
    assert sorted(leading_features(forest)) == [0, 1, 2]
    regions = map_regions(forest, 0, 1, dataset.X[0])
    assert regions.across.hidden_levels == 30 - MOST_LEVELS
    assert np.isfinite(regions.up.edges).all()
    assert not {0, 1} & set(regions.dots().tolist())
    assert map_regions(forest, 2, 1, dataset.X[5]).shape[1] == 1


def test_with_nearby_rows_values_the_penguins_lie_in_their_own_species_regions():
    forest = load_example("penguins").forest
    dataset = forest.dataset
    regions = map_regions(forest, *leading_features(forest)[:2], None, dataset.X[0])
    rows = regions.dots()
    x, y = regions.places(dataset.X[rows])
    cells = np.searchsorted(regions.up.edges, y) - 1, np.searchsorted(regions.across.edges, x) - 1
    for answers in (regions.answers, regions.answers_of(forest, 0)):
        at_home = answers[cells] == dataset.y[rows]
        assert all(at_home[dataset.y[rows] == species].mean() > 0.7 for species in range(3))
