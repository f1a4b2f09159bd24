"""Users hold files like these. If a test here fails, mend the code: never save them again."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

from forest_core.engine import Settings
from forest_core.evaluation.decisions import Threshold
from forest_core.export import load_work
from forest_core.study.predictions import answer_columns, score_rows
from forest_core.tables import Plan, ReadChoices, read_table

FIXTURES = Path(__file__).parent / "fixtures"


def opened(name):
    return load_work((FIXTURES / f"version-1-{name}.forest").read_bytes())


@pytest.mark.parametrize("name", ["classes", "numbers"])
def test_a_version_1_file_predicts_as_it_did_when_saved(name):
    expected = json.loads((FIXTURES / f"version-1-{name}.json").read_bytes())
    work = opened(name)
    forest = work.forest
    new = read_table(FIXTURES / "new_orders.csv", like=work.table)
    assert forest.answers(work.dataset.encode(new.frame)).tolist() == expected["answers"]
    predictions = answer_columns(score_rows(forest, new), work.threshold).iloc[:, 0]
    assert predictions.tolist() == pytest.approx(expected["predictions"])
    assert "".join(map(str, forest.oob.voters)) == expected["oob_voters"]
    assert forest.oob_curve.error.tolist() == pytest.approx(expected["oob_error"])
    assert [tree.split(0).question() for tree in forest.trees] == expected["first_questions"]


def test_a_version_1_file_opens_whole():
    work = opened("classes")
    table = work.table
    assert work.plan == Plan("outcome", "classification", ("days",), True, 2)
    assert work.settings == Settings(3, criterion="entropy", class_weight="balanced", seed=7)
    assert work.threshold == Threshold(positive=1, share=0.3)
    assert table.choices == ReadChoices(separator=",", kinds=(("items", "number"),))
    assert (table.name, table.reading.used.header_row) == ("orders.csv", 2)
    assert table.notes
    own = pd.read_csv(io.BytesIO(table.source), skiprows=1, parse_dates=["sent"])
    assert table.frame.shape == own.shape == (163, 9)
    for name, column in own.items():
        assert table.frame[name].isna().tolist() == column.isna().tolist()
        assert table.frame[name].dropna().tolist() == column.dropna().tolist()
