import datetime as dt

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from forest_core import ForestClassifier, ForestRegressor, TableError

# scikit-learn's own forests fail this one too.
RANDOM = {"check_sample_weight_equivalence_on_dense_data": "weighted samples are drawn at random"}


@parametrize_with_checks(
    [ForestClassifier(20), ForestRegressor(20)], expected_failed_checks=lambda _: RANDOM
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture
def saints(example):
    frame = example("saints")
    return frame.drop(columns="SaintsWon"), frame["SaintsWon"]


def test_the_public_results_fit_together(saints):
    X, y = saints
    model = ForestClassifier(25).fit(X, y)
    assert model.classes_.tolist() == [False, True]
    assert model.in_bag_counts_.shape == (25, 7)
    assert model.predict_proba(X)[:, 1] == pytest.approx(model.tree_predictions(X).mean(axis=1))
    assert model.oob_error_ == model.oob_error_curve_[24]
    assert model.oob_importances().index.tolist() == X.columns.tolist()


def test_tree_table(saints):
    table = ForestClassifier(1, max_features=None, bootstrap=False).fit(*saints).tree_table(0)
    assert table.loc[0, "rule"] == "Opponent in {Cowgirls, Eagles, Falcons}"
    assert table["draws"].tolist() == [7, 3, 4]
    assert table["prediction"].tolist() == [False, True, False]
    assert table["gain"].tolist() == pytest.approx([24 / 49, 0, 0])


def test_columns_match_by_name_and_a_missing_one_is_named(saints):
    X, y = saints
    model = ForestClassifier().fit(X, y)
    assert np.array_equal(model.predict_proba(X.iloc[:, ::-1]), model.predict_proba(X))
    assert model.predict(X.assign(Opponent="Bears")).dtype == bool
    with pytest.raises(TableError, match="OppRk"):
        model.predict(X.drop(columns="OppRk"))
    with pytest.raises(TableError, match="OppRk"):
        model.predict(X.assign(OppRk="high"))


def test_any_pandas_spelling_of_a_table_grows_the_same_forest():
    rng = np.random.default_rng(0)
    plain = pd.DataFrame(
        {
            "count": rng.choice([1, 2, 3, np.nan], 80),
            "text": rng.choice(np.array(["b", "a", None]), 80),
            "flag": rng.choice(np.array([True, False, None]), 80),
            "day": rng.choice(np.array([dt.date(2020, 1, 1), dt.date(2021, 5, 5), None]), 80),
        }
    )
    typed = plain.astype({"count": "Int64", "flag": "boolean", "day": "datetime64[s]"})
    typed["text"] = pd.Categorical(plain["text"], categories=["unused", "b", "a"])
    forms = [plain, typed, typed.convert_dtypes(dtype_backend="pyarrow"), plain.to_numpy().tolist()]
    y = rng.normal(size=80)
    expected = ForestRegressor(9).fit(plain, y).predict(plain)
    for trained in forms:
        model = ForestRegressor(9).fit(trained, y)
        for asked in forms:
            assert np.array_equal(model.predict(asked), expected)
        assert model.predict(typed.iloc[[5]])[0] == expected[5]


@pytest.mark.parametrize("y", [["a", None, "b", "a"], [0, np.nan, 1, 0], ["a", np.nan, "b", "a"]])
def test_blank_targets_are_counted_and_never_drawn(y):
    model = ForestClassifier(20).fit([[1], [2], [3], [4]], y)
    assert (model.n_blank_targets_, len(model.classes_)) == (1, 2)
    assert model.in_bag_counts_.any(axis=0).tolist() == [True, False, True, True]


@pytest.mark.parametrize("dtype", ["str", "category", "Int64", "boolean", "int8"])
def test_targets_of_any_dtype_can_be_scored(dtype):
    X = pd.DataFrame({"x": np.arange(40) % 2}, index=np.arange(40)[::-1])
    assert cross_val_score(ForestClassifier(9), X, X["x"].astype(dtype), cv=2).tolist() == [1, 1]


def test_impurity_importance_equals_scikit_learns():
    X = np.random.default_rng(0).normal(size=(400, 3)).astype(np.float32)
    y = X @ [3.0, 1.0, 0.5]
    ours = ForestRegressor(1, max_features=None, bootstrap=False, max_depth=4).fit(X, y)
    theirs = DecisionTreeRegressor(max_depth=4, random_state=0).fit(X, y)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize(
    "wrong",
    [
        {"n_estimators": 0},
        {"max_features": 0},
        {"max_features": "half"},
        {"max_samples": 0.0},
        {"max_samples": 8},
        {"criterion": "best"},
        {"min_samples_leaf": 0},
        {"ccp_alpha": -1},
        {"class_weight": {"maybe": 2}},
        {"n_jobs": 0},
    ],
)
def test_a_wrong_setting_is_named(saints, wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        ForestClassifier(**wrong).fit(*saints)
