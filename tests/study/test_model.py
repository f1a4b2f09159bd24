import pickle

import numpy as np
import pandas as pd
import pytest

from forest_core import open_study
from forest_core.evaluation.decisions import Threshold
from forest_core.study.predictions import answer_columns, score_rows


def customers(n, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": rng.normal(40, 10, n), "plan": rng.choice(list("abc"), n)})
    frame["spend"] = 3 * frame.age + rng.normal(0, 10, n)
    return frame.assign(left=np.where(frame.age + rng.normal(0, 8, n) > 58, "yes", "no"))


@pytest.mark.parametrize("target", ["left", "spend"])
def test_a_model_is_no_larger_for_a_longer_table_and_predicts_after_pickling(target):
    sizes = []
    for n in (500, 8000):
        study = open_study(customers(n), target=target).with_settings(max_depth=2).with_trees(30)
        saved = pickle.dumps(study.model)
        sizes.append(len(saved))
    assert sizes[1] < 1.1 * sizes[0] < 8 * n
    new = customers(20, seed=1)
    pd.testing.assert_frame_equal(pickle.loads(saved).predict(new), study.predict(new))


@pytest.mark.parametrize("leaf", [1, 20])
def test_balanced_chances_add_up_to_the_real_count_and_decide_the_threshold(leaf):
    study = open_study(customers(3000), target="left")
    study = study.with_settings(class_weight="balanced", min_samples_leaf=leaf)
    study, new = study.with_threshold(Threshold(1, 0.3, "chance")), customers(6000, seed=1)
    found = study.predict(new)
    assert list(found) == ["prediction", "chance of no", "chance of yes"]
    assert found["chance of yes"].sum() == pytest.approx((new.left == "yes").sum(), rel=0.15)
    assert found.prediction.eq("yes").equals(found["chance of yes"] > 0.3)


def test_the_page_and_python_give_the_same_chances_with_the_votes_beside_them():
    study = open_study(customers(300), target="left").with_settings(min_samples_leaf=5)
    columns = answer_columns(score_rows(study.forest, study.table))
    assert np.allclose(columns["Chance of yes"], study.predict(customers(300))["chance of yes"])
    votes = study.forest.votes(study.dataset.X).shares[:, 1]
    assert np.array_equal(columns["Vote share: yes"], votes)
