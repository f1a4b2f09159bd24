"""Users hold files like these. If a test here fails, mend the code: never save them again."""

import json
from pathlib import Path

import pytest

from forest_core import open_study
from forest_core.engine import grow_forest
from forest_core.evaluation.decisions import Threshold
from forest_core.evaluation.profit import Action

FIXTURES = Path(__file__).parent / "fixtures"


def described(study):
    predicted = study.predict(FIXTURES / "new_visits.csv")
    return {
        "features": [feature.name for feature in study.dataset.features],
        "steps": [step.kind for step in study.steps],
        "on": study.score.on,
        "error": study.score.error,
        "oob_voters": "".join(map(str, study.forest.oob.voters)),
        **predicted.to_dict("list"),
    }


@pytest.mark.parametrize("name", ["groups", "time"])
def test_a_version_2_file_gives_the_answers_that_it_gave_when_saved(name):
    expected = json.loads((FIXTURES / f"version-2-{name}.json").read_bytes())
    study = open_study(FIXTURES / f"version-2-{name}.forest")
    assert study.grower.n_grown == study.n_trees
    assert described(study) == {key: pytest.approx(value) for key, value in expected.items()}
    # A file too large to hold its trees relies on this.
    regrown, X = grow_forest(study.dataset, study.settings, study.n_trees), study.dataset.X
    assert regrown.answers(X) == pytest.approx(study.forest.answers(X))


def test_a_version_2_file_opens_with_every_decision():
    study = open_study(FIXTURES / "version-2-groups.forest")
    assert (study.threshold, study.rule.action) == (
        Threshold(1, 0.3, "chance", 40),
        Action(2, 30, 0.5, 40),
    )
    assert (study.settings.seed, study.settings.class_weight) == (3, "balanced")
    assert (study.plan.new_case.group, study.tuning.pin.n_trees) == ("customer_id", 5)
    assert (study.cover.title, study.listing.sort_by) == ("Who leaves", "Chance of Left")
    assert study.new_rows.content.data == (FIXTURES / "new_visits.csv").read_bytes()
    assert [other.plan.target for other in study.other_targets] == ["spend"]
    assert open_study(FIXTURES / "version-2-time.forest").settings.recipe is not None
