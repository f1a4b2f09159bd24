import itertools
import math

import numpy as np
import pytest

from forest_core.engine import CategorySplit, NumberSplit, node_stats
from forest_core.explain.effects import grid_of, partial_dependence
from forest_core.explain.shapley import contributions, explain_row


@pytest.mark.parametrize("columns", [[0], [1], [2], [4], [0, 2], [3, 1]])
def test_curves_equal_overwriting_the_column_and_asking_again(mixed, oob_shares, columns):
    effect = partial_dependence(mixed, columns, 0)
    slow = []
    for values in itertools.product(*(grid.values for grid in effect.grids)):
        X = mixed.dataset.X.copy()
        X[:, columns] = values
        slow.append(oob_shares(mixed, X)[effect.rows, 0])
    assert effect.curves.reshape(len(effect.rows), -1) == pytest.approx(np.transpose(slow))
    assert len(effect.rows) == mixed.oob_curve.scored[-1]


def test_with_no_row_out_of_bag_it_is_scikit_learns_and_says_so(forest_on):
    from sklearn.inspection import partial_dependence as theirs
    from sklearn.tree import DecisionTreeRegressor

    rng = np.random.default_rng(0)
    X = rng.integers(0, 9, (400, 3)).astype(float)
    y = X[:, 0] * X[:, 1] + rng.normal(size=400)
    forest = forest_on(X, y, 1, max_features="all", max_depth=3, bootstrap=False)
    effect = partial_dependence(forest, [0])
    expected = theirs(DecisionTreeRegressor(max_depth=3).fit(X, y), X, [0], kind="both")
    assert effect.curves == pytest.approx(expected["individual"][0])
    assert not effect.out_of_bag


def test_a_pair_tells_a_sum_from_an_interaction(forest_on):
    X = np.random.default_rng(0).integers(0, 2, (200, 2))
    for y, expected in ((X[:, 0] + X[:, 1], 0), (X[:, 0] ^ X[:, 1], 1)):
        effect = partial_dependence(forest_on(X, 1.0 * y), [0, 1])
        assert effect.interaction == pytest.approx(expected)


def test_grids_hold_real_values_and_account_for_every_row(forest_on):
    rng = np.random.default_rng(0)
    rare = np.where(rng.random(3000) < 0.03, rng.exponential(size=3000), 0)
    rare[:3] = np.nan
    columns = {"rare": rare, "name": rng.integers(0, 50, 3000).astype(str)}
    dataset = forest_on(columns, rare > 0, 1).dataset
    numbers, names = grid_of(dataset, 0, 24), grid_of(dataset, 1, 24)
    assert len(numbers.values) > 15
    assert np.isin(numbers.values[:-1], rare).all()
    assert np.isnan(numbers.values[-1])
    assert numbers.rows_near.sum() == 3000
    assert names.levels_left_out == 26


def goes_left(split, value):
    if np.isnan(value):
        return split.blank_left
    if isinstance(split, CategorySplit):
        return value in split.left_levels
    return isinstance(split, NumberSplit) and value <= split.threshold


def shapley_by_every_subset(tree, x, of_class):
    stats, left, feature, p = node_stats(tree), tree.left, tree.feature, len(x)
    sides = {n: not goes_left(tree.split(n), x[feature[n]]) for n in np.flatnonzero(left >= 0)}

    def worth(known, node=0):
        if left[node] < 0:
            answer = stats.prediction[node]
            return answer if of_class is None else float(answer == of_class)
        if feature[node] in known:
            return worth(known, left[node] + sides[node])
        children = (left[node], left[node] + 1)
        return sum(stats.draws[c] * worth(known, c) for c in children) / stats.draws[node]

    subsets = [s for size in range(p + 1) for s in itertools.combinations(range(p), size)]
    worths = {frozenset(subset): worth(subset) for subset in subsets}
    values = np.zeros(p)
    for known, without in worths.items():
        for column in set(range(p)) - known:
            values[column] += (worths[known | {column}] - without) / math.comb(p - 1, len(known))
    return [worths[frozenset()], *values / p]


@pytest.mark.parametrize("x", [0, 1, [np.nan] * 5, [9, 3, 45, -1, 0]], ids=str)
def test_shapley_values_equal_brute_force(mixed, x):
    forest = mixed.head(4)
    x = forest.dataset.X[x] if isinstance(x, int) else np.array(x, dtype=float)
    found = contributions(forest, x, 1)
    slow = [shapley_by_every_subset(tree, x, found.of_class) for tree in forest.trees]
    assert [found.base, *found.values] == pytest.approx(np.mean(slow, axis=0), abs=1e-12)
    assert found.prediction == pytest.approx(forest.votes(x[None]).shares[0, found.of_class or 0])


def test_contributions_add_up_to_the_oob_prediction(mixed):
    for row in np.flatnonzero(mixed.oob.voters)[:10]:
        found = explain_row(mixed, row, 0)
        assert found.base + found.values.sum() == pytest.approx(mixed.oob.shares[row, 0], abs=1e-12)
        assert (found.n_trees, found.out_of_bag) == (mixed.oob.voters[row], True)
        assert found.values[4] == 0


def test_they_still_add_up_in_deep_trees_on_many_columns(forest_on):
    rng = np.random.default_rng(0)
    forest = forest_on(rng.normal(size=(3000, 80)), 1e6 + rng.standard_cauchy(3000), 3)
    assert max(tree.depth.max() for tree in forest.trees) > 40
    found = contributions(forest, forest.dataset.X[0])
    assert found.base + found.values.sum() == pytest.approx(found.prediction, rel=1e-13)


def test_a_row_that_every_tree_saw_is_explained_by_all_and_marked(forest_on):
    found = explain_row(forest_on({"x": [1] * 4}, [0, 1, 1, 1], 3, bootstrap=False), 0)
    assert (found.base, found.values[0], found.n_trees, found.out_of_bag) == (1, 0, 3, False)


def test_the_class_explained_by_default_is_the_one_that_wins(mixed):
    for row in np.flatnonzero(mixed.oob.voters)[:10]:
        winner = mixed.oob.prediction[row] if mixed.dataset.is_classification else None
        assert explain_row(mixed, row).of_class == winner
