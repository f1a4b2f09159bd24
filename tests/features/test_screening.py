from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core.features.prepare import prepare
from forest_core.features.screening import Evidence, significant_candidates
from forest_core.tables import NewCase, suggest_plan


@pytest.mark.parametrize("kind", ["skewed", "rare class", "five classes", "groups"])
def test_noise_lets_a_candidate_through_in_about_one_table_in_a_hundred(kind):
    rng, n, alarms = np.random.default_rng(0), 400, 0
    units = np.arange(n) // (8 if kind == "groups" else 1)
    for _ in range(100):
        y = {
            "skewed": rng.lognormal(0, 2, n),
            "rare class": rng.random(n) < 0.03,
            "five classes": rng.integers(0, 5, n),
            "groups": rng.normal(size=n)[units],
        }[kind]
        has_classes = "class" in kind
        holders = [
            np.flatnonzero(line[units] < 2 / k) for k, line in enumerate(rng.random((80, n)), 4)
        ]
        alarms += bool(
            significant_candidates(
                Evidence(y * 1.0, has_classes, not has_classes, (units,)), holders, 9
            )
        )
    assert alarms <= 3


def test_text_that_carries_nothing_leaves_the_dataset_as_it_was(prepared, chatter):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=500), "Notes": chatter(rng, 500)})
    frame["y"] = frame["x"] + rng.normal(size=500)
    np.testing.assert_array_equal(prepared(frame)[1].X, prepared(frame[["x", "y"]])[1].X)


def test_a_patients_own_words_are_no_evidence_about_new_patients(prepared, chatter):
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(80), 10)
    notes = chatter(rng, 80)[patient].to_numpy() + " " + chatter(rng, 800)
    frame = pd.DataFrame({"who": patient, "Notes": notes, "x": rng.normal(size=800)})
    table, by_row = prepared(frame.assign(y=rng.normal(size=80)[patient]))
    plan = replace(suggest_plan(table, "y"), new_case=NewCase(group="who"))
    assert "Notes" in by_row.encoder.names
    assert prepare(table, plan).encoder.names == ["x"]


def test_names_and_addresses_in_a_text_are_never_words(prepared, chatter):
    rng = np.random.default_rng(0)
    cross = rng.random(400) < 0.3
    notes = chatter(rng, 400) + np.where(cross, " Sarah refund kit.marlow@example.org", "")
    dataset = prepared(pd.DataFrame({"Notes": notes, "y": np.where(cross, "left", "stayed")}))[1]
    assert [feature.name for feature in dataset.features] == ["Notes mentions refund"]
