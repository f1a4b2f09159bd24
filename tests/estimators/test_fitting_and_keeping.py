import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import accuracy_score, mean_absolute_error, r2_score
from sklearn.tree import DecisionTreeRegressor

from forest_core import ForestClassifier, ForestRegressor, TableError


def table(n=300):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n, 3)).astype(np.float32), columns=list("abc"))
    return X, X["a"].astype(float) + rng.normal(size=n) / 4, rng


FORMS = {
    "pandas": lambda X: X,
    "pyarrow": pa.Table.from_pandas,
    "polars": lambda X: pytest.importorskip("polars").from_pandas(X),
}


@pytest.mark.parametrize("fitted", FORMS)
@pytest.mark.parametrize("asked", FORMS)
def test_every_kind_of_table_is_matched_by_name(fitted, asked):
    X, y, _ = table()
    expected = ForestRegressor(5).fit(X, y).predict(X)
    model = ForestRegressor(5).fit(FORMS[fitted](X), y)
    assert np.array_equal(model.predict(FORMS[asked](X[["c", "a", "b"]])), expected)
    with pytest.raises(TableError, match="named a"):
        model.predict(FORMS[asked](X.rename(columns={"a": "d"})))


def test_numbers_as_names_are_matched_too():
    named, y, _ = table()
    X = named.set_axis([2, 0, 1], axis=1)
    model = ForestRegressor(5).fit(X, y)
    for other in (X[[0, 1, 2]], X.to_numpy(), named):
        assert np.array_equal(model.predict(other), model.predict(X))


def test_a_pickle_holds_no_training_rows():
    X, y, _ = table(20_000)
    saved = pickle.dumps(ForestRegressor(5, max_depth=4).fit(X, y))
    assert len(saved) < len(X)
    assert np.float64(X["a"][0]).tobytes() not in saved


@pytest.mark.parametrize(
    ("model", "extra"),
    [
        (ForestRegressor(5, oob_score=True), None),
        (ForestRegressor(5), "groups"),
        (ForestClassifier(5, class_weight="balanced"), None),
        (ForestClassifier(5, class_weight="balanced"), "sample_weight"),
    ],
)
def test_a_pickle_keeps_every_member(model, extra):
    X, y, rng = table()
    X["kind"] = rng.integers(40, size=len(X)).astype(str)
    y = (y > 0.5) * 1.0 if isinstance(model, ForestClassifier) else y
    extras = {extra: rng.integers(30, size=len(X))} if extra else {}
    model.fit(X, y.mask(y.index == 7), **extras)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(model))))
    for name in ("in_bag_counts_", "feature_importances_", "oob_error_curve_", "oob_score_"):
        assert np.array_equal(getattr(copy, name), getattr(model, name))
    assert copy.in_bag_counts_[3].sum() == copy.tree_table(3)["draws"][0]
    assert np.array_equal(copy.tree_predictions(X), model.tree_predictions(X))
    pd.testing.assert_frame_equal(copy.tree_table(3), model.tree_table(3))
    pd.testing.assert_series_equal(copy.oob_importances(), model.oob_importances())
    assert hasattr(copy, "oob_prediction_") == model.oob_score


@pytest.mark.parametrize("n_trees", [2, 40])
def test_oob_scores_are_scikit_learns_metrics(n_trees):
    X, y, _ = table()
    model = ForestRegressor(n_trees).fit(X, y)
    scored = (model.in_bag_counts_ == 0).any(axis=0)
    assert np.array_equal(np.isnan(model.oob_prediction_), ~scored)
    answers = model.oob_prediction_[scored]
    assert model.oob_score_ == pytest.approx(r2_score(y[scored], answers))
    model.set_params(oob_score=mean_absolute_error).fit(X, y)
    assert model.oob_score_ == mean_absolute_error(y[scored], answers)
    model = ForestClassifier(n_trees, oob_score=True).fit(X, y > 0)
    answers = model.oob_decision_function_[scored].argmax(axis=1)
    assert model.oob_score_ == pytest.approx(accuracy_score(y[scored] > 0, answers))


def test_repeated_noise_has_no_importance():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 2)).repeat(3, axis=0), rng.normal(size=300).repeat(3)
    assert ForestRegressor(200).fit(X, y).oob_importances().max() < 0.25


def test_class_weight_may_name_a_class_that_a_fold_lacks():
    X, y, _ = table()
    fits = (ForestClassifier(3, class_weight=w) for w in ({0: 1, 1: 3}, {0: 1, 1: 3, 2: 9}))
    assert np.array_equal(*(model.fit(X, (y > 0) * 1).in_bag_counts_ for model in fits))


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_rows_are_drawn_in_proportion_to_their_weights(scale):
    X, y, _ = table()
    weights = np.arange(300) % 3
    counts = ForestRegressor(100).fit(X, y, sample_weight=weights * scale).in_bag_counts_
    assert (counts.sum(axis=1) == 300).all()
    means = [counts[:, weights == weight].mean() for weight in range(3)]
    assert means == pytest.approx([0, 1, 2], rel=0.03)


@pytest.mark.parametrize("whole", [True, False])
def test_a_weighted_tree_equals_scikit_learns(whole):
    X, y, rng = table()
    weights = rng.integers(4, size=300) if whole else rng.random(300)
    ours = ForestRegressor(1, max_features=None, bootstrap=False, max_depth=3)
    theirs = DecisionTreeRegressor(max_depth=3)
    drawn = X[weights > 0]
    answers = [model.fit(X, y, sample_weight=weights).predict(drawn) for model in (ours, theirs)]
    assert answers[0] == pytest.approx(answers[1], abs=1e-9 if whole else 1e-3)


@pytest.mark.parametrize("weighted", [False, True])
def test_groups_make_the_oob_error_that_of_new_people(weighted):
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(150), 6)
    X, y = rng.normal(size=(150, 3))[person], rng.integers(2, size=150)[person]
    weights = rng.integers(3, size=900) if weighted else None
    assert ForestClassifier(30).fit(X, y, sample_weight=weights).oob_error_ < 0.05
    model = ForestClassifier(30).fit(X, y, groups=person.astype(str), sample_weight=weights)
    assert model.oob_error_ > 0.38


@pytest.mark.parametrize(
    "wrong",
    [
        {"sample_weight": [1, 2]},
        {"sample_weight": [-1, 1, 1]},
        {"sample_weight": [0, 0, 0]},
        {"sample_weight": [np.nan, 1, 1]},
        {"groups": [1, 2]},
        {"samples": [1.0, 2.0, 1.0]},
        {"samples": [[0, 1]], "groups": [1, 1, 2]},
    ],
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        ForestRegressor(1).fit([[1], [2], [3]], [1, 2, 3], **wrong)
