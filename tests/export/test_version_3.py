"""Users hold files like this. If the test fails, mend the code: never save it again."""

import json
from pathlib import Path

import pytest

from forest_core import open_study

FIXTURES = Path(__file__).parent / "fixtures"


def test_known_and_new_stores_get_the_answers_that_they_got_when_saved():
    expected = json.loads((FIXTURES / "version-3-stores.json").read_bytes())
    study = open_study(FIXTURES / "version-3-stores.forest")
    assert (study.plan.new_case.recurring, study.plan.row_noun) == ("Store", "week")
    found = {
        "error": study.score.error,
        **study.predict(FIXTURES / "new_weeks.csv").to_dict("list"),
    }
    assert found == {key: pytest.approx(value) for key, value in expected.items()}
