import tracemalloc

import numpy as np
import pytest

from forest_core.evaluation.validation import evaluate
from forest_core.explain import similarity
from forest_core.explain.odd_rows import doubtful_targets, outliers
from forest_core.explain.similarity import closeness, map_rows, neighbours, place_on_map


def doubts(forest):
    return doubtful_targets(forest, evaluate(forest))


def test_neighbours_are_the_top_of_a_line_of_the_proximity_matrix(mixed):
    leaves = mixed.leaves(mixed.dataset.X)[:, mixed.row_draws(3) == 0]
    proximity = (leaves == leaves[3]).mean(axis=1)
    proximity[3] = 0
    found = neighbours(mixed, 3, 5)
    assert found.proximity == pytest.approx(np.sort(proximity[proximity > 0])[::-1][:5])
    assert found.proximity == pytest.approx(proximity[found.rows])


def test_closeness_is_the_shared_part_of_two_paths(mixed):
    rows, every = np.arange(5), np.ones((mixed.n_trees, 5), dtype=np.uint8)
    slow = np.zeros((5, 5))
    for tree in mixed.trees:
        paths = [{step.node for step in tree.path(x)} for x in mixed.dataset.X[rows]]
        slow += [[len(a & b) / np.sqrt(len(a) * len(b)) for a in paths] for b in paths]
    assert closeness(mixed, (rows, every), (rows, every)) == pytest.approx(slow / mixed.n_trees)


def test_the_map_is_classical_scaling(mixed):
    drawn = map_rows(mixed)
    close = closeness(mixed, (drawn.rows, drawn.voting), (drawn.rows, drawn.voting))
    centring = np.eye(len(close)) - 1 / len(close)
    strengths, directions = np.linalg.eigh(centring @ close @ centring)
    expected = (directions[:, -2:] * np.sqrt(strengths[-2:]))[:, ::-1]
    assert np.abs(drawn.places) == pytest.approx(np.abs(expected), abs=0.01)


def test_the_map_parts_real_classes_but_not_a_coin_flip(forest_on):
    rng = np.random.default_rng(0)
    X, coin = rng.normal(size=(300, 5)), rng.random(300) < 0.5

    def parting(y):
        drawn = map_rows(forest_on(X, y))
        return max(abs(np.corrcoef(axis, y[drawn.rows])[0, 1]) for axis in drawn.places.T)

    assert parting(X[:, 0] > 0) > 0.8
    assert parting(coin) < 0.2


def test_a_row_outside_the_sample_lands_beside_its_twin(forest_on, monkeypatch):
    monkeypatch.setattr(similarity, "MAP_ROWS", 150)
    kind = np.arange(400) % 3
    forest = forest_on({"kind": kind}, kind)
    drawn = map_rows(forest)
    for row in np.setdiff1d(np.arange(400), drawn.rows)[:5]:
        twins = drawn.places[kind[drawn.rows] == kind[row]]
        assert place_on_map(forest, drawn, row) == pytest.approx(twins.mean(axis=0), abs=0.05)


@pytest.fixture(scope="module")
def planted():
    """Row 5 has a typing slip in its height, and rows 1 and 2 have the wrong class."""
    rng = np.random.default_rng(0)
    kind = np.arange(400) % 2
    columns = {"width": 10 * kind + rng.normal(size=400), "height": rng.normal(10, 1, 400)}
    columns["height"][5] *= 10
    label = kind.copy()
    label[[1, 2]] ^= 1
    return columns, label


def test_a_slip_of_the_pen_is_the_outlier_and_its_column_is_named(forest_on, planted):
    found = outliers(forest_on(*planted))
    assert (found.rows[0], found.column[0], found.n_far) == (5, 1, 1)


def test_many_columns_do_not_make_every_row_an_outlier(forest_on):
    X = np.random.default_rng(0).normal(size=(200, 400))
    X[9, 77] = 30
    found = outliers(forest_on(X, X[:, 0] > 0))
    assert (found.rows[0], found.column[0], found.n_far) == (9, 77, 1)


def test_flipped_labels_and_a_wrong_number_are_doubted(forest_on, planted):
    columns, label = planted
    assert set(doubts(forest_on(columns, label, 60, max_features=2)).rows) == {1, 2}
    price = columns["width"].copy()
    price[7] += 30
    assert doubts(forest_on(columns, price, 60)).rows[0] == 7


def test_the_neighbours_of_a_wrong_label_are_not_doubted_with_it(forest_on):
    x = np.append(np.arange(200), [49.8, 49.9, 50.1])
    forest = forest_on({"x": x}, np.append(x[:200] >= 100, [True] * 3), 400)
    assert forest.oob.shares[50, 1] > 0.9
    assert 50 not in doubts(forest).rows


def test_rarity_alone_is_no_sign_of_a_wrong_label(forest_on):
    rng = np.random.default_rng(0)
    X = rng.random((2000, 4))
    forest = forest_on(X, rng.random(2000) < 0.02 + 0.04 * X[:, 0], 100)
    assert (forest.oob.shares[forest.dataset.y == 1, 0] >= 0.9).sum() > 30
    assert len(doubts(forest).rows) == 0


def test_a_few_voters_accuse_nobody(forest_on, planted):
    found = doubts(forest_on(*planted, 5))
    assert (len(found.rows), found.n_checked) == (0, 0)


@pytest.mark.parametrize("settings", [{"bootstrap": False}, {"max_depth": 0}, {"max_samples": 0.1}])
@pytest.mark.parametrize("n_trees", [1, 30])
def test_tiny_and_degenerate_forests_give_finite_answers(forest_on, settings, n_trees):
    columns = {"x": [1, np.inf, np.nan], "blank": [np.nan] * 3}
    forest = forest_on(columns, [0.1, 0.1, 0.1], n_trees, **settings)
    assert np.isfinite(map_rows(forest).places).all()
    assert np.isfinite(outliers(forest).gap).all()
    assert len(doubts(forest).rows) == 0
    assert neighbours(forest, 0).proximity.tolist() == [1, 1]


def test_a_long_table_needs_no_matrix_of_all_pairs(forest_on):
    X = np.random.default_rng(0).normal(size=(40_000, 2))
    forest = forest_on(X, X[:, 0] > 0, 4)
    tracemalloc.start()
    neighbours(forest, 0), map_rows(forest), outliers(forest)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40_000**2 / 20
