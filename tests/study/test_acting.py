"""The Summary's "act on these", as Predict and Python carry it out."""

import numpy as np
import pytest

from benchmarks.summary_claims import planted
from forest_core import open_study
from forest_core.evaluation.decisions import Threshold
from forest_core.evaluation.profit import Action, plan_action
from forest_core.study.action_list import acting_by, list_columns, make_list
from forest_core.study.files import as_file
from forest_core.study.predictions import score_out_of_bag, score_rows
from forest_core.tables.shaping import Condition, Filter
from forest_ui.present.predictions.wording import method


@pytest.fixture(scope="module")
def advised():
    study = open_study(planted(np.random.default_rng(0), 800)[0], "y").with_trees(30)
    study = study.with_step(Filter((Condition("tenure", "is at least", ("3",)),)))
    profit = plan_action(study.evaluation, 1, Action(cost=10, worth=50, most=40))
    return acting_by(study, profit.threshold), profit


def test_the_list_is_the_promised_rows_with_the_likeliest_first(advised):
    study, profit = advised
    scored = score_out_of_bag(study.forest, study.table, evaluation=study.evaluation)
    places = make_list(list_columns(scored, study.threshold, 1), study.listing).places
    assert len(places) == 40 and set(places) == set(study.dataset.row_numbers[profit.rows])
    assert (np.diff(scored.chances[places, 1]) < 1e-4).all()


@pytest.mark.parametrize("n_rows", [30, 300, 3000])
def test_new_rows_use_the_budget_as_far_as_it_pays_and_no_further(advised, n_rows, tmp_path):
    advised[0].save(path := tmp_path / "work.forest")
    found = open_study(path).predict(planted(np.random.default_rng(1), n_rows)[0])
    chances, picked = found["chance of 1"], found["prediction"] == 1
    assert picked.sum() == min(40, (chances > 10 / 50).sum())
    assert chances[picked].min() >= chances[~picked].max()


def test_equal_chances_fill_the_budget_whatever_their_place_in_the_file():
    picked = Threshold(1, 0.5, "chance", 50).pick(np.ones(1000))
    assert len(set(picked)) == 50 and 350 < picked.mean() < 650


def test_a_vote_that_names_no_fraud_says_how_many_to_expect(shared_data):
    study = open_study(shared_data / "cases" / "rare.csv", "fraud")
    rows = study.read_like(as_file(shared_data / "cases" / "rare_new.csv"))
    words = method(score_rows(study.forest, rows), 100, None)
    assert int(words.split("about ")[1].split()[0]) == pytest.approx(300 * 70 / 2000, abs=4)
