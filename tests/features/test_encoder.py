import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core import TableError, open_study
from forest_core.engine import NumberSplit, default_settings, grow_forest
from forest_core.explain.trees.rules import conditions
from forest_core.explain.votes.asked_row import AskedRow, typical_row
from forest_core.explain.votes.regions import map_regions
from forest_core.features.dataset import build_dataset
from forest_core.features.novelties import find_novelties
from forest_core.features.prepare import prepare
from forest_core.tables import read_table, suggest_plan


@pytest.fixture(scope="module")
def survey(prepared, questionnaire):
    return prepared(questionnaire)


def named(dataset, name):
    return [feature.name for feature in dataset.features].index(name)


def test_each_column_gives_its_features(survey):
    assert {c.name: [f.name for f in c.features] for c in survey[1].columns} == {
        "Staff": ["Staff"],
        "Price": ["Price", "kind of answer of Price"],
        "Channels": [f"Channels includes {way}" for way in ("App", "Email", "Store")],
        "Comment": ["Comment mentions late"],
        "When": ["When", "hour of When", "weekday of When", "month of When"],
        "Car": ["first two words of Car", "first word of Car"],
    }


def test_values_agree_with_pandas(survey, questionnaire):
    dataset, when = survey[1], questionnaire["When"].dt
    ticked = questionnaire["Channels"].str.contains("Email").where(questionnaire["Channels"] != "")
    for name, expected in {
        "hour of When": when.hour,
        "weekday of When": when.day_of_week,
        "month of When": when.month - 1,
        "Comment mentions late": questionnaire["Comment"].str.contains("LATE"),
        "Channels includes Email": ticked,
        "first word of Car": questionnaire["Car"].str[0].map({"A": 0, "F": 1, "S": 2}),
    }.items():
        np.testing.assert_array_equal(dataset.X[:, named(dataset, name)], expected.astype(float))


def test_a_plan_from_before_keeps_one_feature_a_column(survey):
    table = survey[0]
    dataset = prepare(table, replace(suggest_plan(table, "Score"), derived_features=False))
    assert [f.name for f in dataset.features] == list(table.frame.columns[:-1])
    assert {f.kind for f in dataset.features} == {"category", "date"}


def test_new_rows_are_encoded_like_the_training_rows_by_an_encoder_without_rows(survey):
    table, dataset = survey
    saved = pickle.dumps(dataset.encoder)
    encoder = pickle.loads(saved)
    assert max(len(feature.values) for feature in encoder.features) == 2
    assert table.frame["Comment"][0].encode() not in saved
    np.testing.assert_array_equal(encoder.encode(table.frame.iloc[:, ::-1]), dataset.X)
    for row in range(12):
        np.testing.assert_array_equal(encoder.encode(table.frame.iloc[[row]])[0], dataset.X[row])


def test_rows_without_an_answer_teach_the_encoder_nothing(prepared, questionnaire):
    extra = questionnaire.head(200).assign(Score=np.nan, Channels="Fax;App", Car="Fiat Uno 1 TD")
    plain, longer = (prepared(f)[1] for f in (questionnaire, pd.concat([questionnaire, extra])))
    assert [(f.name, f.labels) for f in longer.features] == [
        (f.name, f.labels) for f in plain.features
    ]


def test_rules_read_as_sentences(survey):
    dataset = survey[1]
    weekday, staff = (dataset.features[named(dataset, n)] for n in ("weekday of When", "Staff"))
    weekend = NumberSplit(weekday, True, False, 4.5)
    assert weekend.condition(False) == "weekday of When is Sat or Sun"
    assert weekend.question() == "weekday of When is Mon to Fri"
    keen = NumberSplit(staff, False, True, 3.5).condition(False)
    assert keen == "Staff is Strongly agree or Don't know"
    tree = grow_forest(dataset, replace(default_settings(dataset), max_features="all"), 1).trees[0]
    said = {rule for node in range(15) for rule in conditions(tree, node)}
    assert {"Comment mentions late", "Comment does not mention late"} <= said
    assert "weekday of When is Sat or Sun" in said


def test_an_ordered_categorical_keeps_its_order_as_column_and_as_target():
    order = ["Bronze", "Silver", "Don't know", "Gold"]
    medals = pd.Series(pd.Categorical(order[::-1] * 2, order, ordered=True), name="y")
    dataset = build_dataset(medals.to_frame("x"), medals, "classification", derive=True)
    assert dataset.target.labels == ("Bronze", "Silver", "Gold", "Don't know")
    np.testing.assert_array_equal(dataset.X[:4, 0], [2, np.nan, 1, 0])


@pytest.mark.parametrize(
    ("step", "n_rows", "parts"),
    [
        ("h", 30, []),
        ("h", 100, ["hour"]),
        ("D", 100, ["weekday"]),
        ("7D", 100, ["month"]),
        ("YS", 30, []),
    ],
)
def test_a_date_gives_the_cycles_that_the_table_goes_round(prepared, step, n_rows, parts):
    dates = pd.date_range("2020-01-01", periods=n_rows, freq=step)
    frame = pd.DataFrame({"Date": dates, "y": np.random.default_rng(0).normal(size=n_rows)})
    assert [f.part.how for f in prepared(frame)[1].features[1:]] == parts


def test_pay_days_are_found_and_parts_that_are_columns_already_are_not_repeated(prepared):
    dates = pd.date_range("2020-01-01", periods=700)
    spent = np.random.default_rng(0).normal(size=700) + 3 * (dates.day >= 28)
    frame = pd.DataFrame({"Date": dates, "dow": (dates.day_of_week + 1) % 7, "spent": spent})
    names = [feature.name for feature in prepared(frame)[1].features]
    assert names == ["Date", "day of the month of Date", "month of Date", "dow"]


def test_timestamps_alone_predict_the_daily_cycle(prepared, shared_data):
    bikes = pd.read_csv(shared_data / "tables" / "bike_hour.csv", parse_dates=["dteday"])
    frame = pd.DataFrame({"time": bikes.dteday + pd.to_timedelta(bikes.hr, "h"), "cnt": bikes.cnt})
    past, future = frame[:12_000], frame[12_000:13_000]
    dataset = prepared(past)[1]
    said = grow_forest(dataset, default_settings(dataset), 20).predict(dataset.encode(future))
    assert np.corrcoef(said, future.cnt)[0, 1] > 0.85


def test_what_if_keeps_a_columns_features_in_step(survey):
    table, dataset = survey
    changes = {"Price": "Refused", "Channels": "App;Store", "Car": "Audi Z9 1 TDI"}
    changes["When"] = pd.Timestamp("2024-03-09 17:00")
    asked, names = AskedRow.of_row(dataset, 0), dataset.encoder.names
    for name, value in changes.items():
        typed = value.split(";") if name == "Channels" else value
        asked = asked.with_value(names.index(name), typed)
    np.testing.assert_array_equal(asked.x, dataset.encode(table.frame[:1].assign(**changes))[0])
    assert [asked.show(names.index(name)) for name in changes] == [
        *("Refused", "App and Store", "Audi Z9 1 TDI", "2024-03-09 17:00:00")
    ]

    when, weekday = named(dataset, "When"), named(dataset, "weekday of When")
    forest = grow_forest(dataset, default_settings(dataset), 2)
    cells = map_regions(forest, when, 0, asked.x).grid
    rows = np.vstack([cells, typical_row(dataset), asked.moved_to({when: 1.7e9}).x])
    np.testing.assert_array_equal(
        rows[:, weekday], pd.to_datetime(rows[:, when], unit="s").day_of_week
    )


def test_novelties_are_named_by_column_and_only_distant_dates_count(survey, questionnaire):
    table, dataset = survey
    last = questionnaire["When"].max()
    new = questionnaire[:3].assign(
        When=last + pd.to_timedelta([1, 30, 400], "D"),
        Staff=["Agree", "Meh", None],
        Channels=["App", "App;Fax", "Email"],
        Comment=["unheard of", None, "late"],
    )
    frame = read_table(new.to_csv(index=False).encode(), like=table).frame
    found = find_novelties(dataset, frame, dataset.encode(frame))
    assert [(n.feature.column, n.cause, n.rows.tolist()) for n in found] == [
        ("Staff", "new category", [1]),
        ("Staff", "unexpected blank", [2]),
        ("Channels", "new answer", [1]),
        ("When", "distant date", [2]),
    ]


def test_a_study_reopens_and_predicts_through_the_same_features(questionnaire, tmp_path):
    study = open_study(questionnaire, target="Score").with_trees(5)
    study.save(tmp_path / "survey.forest")
    new = questionnaire[:20].drop(columns="Score")
    said = study.predict(new)["prediction"]
    np.testing.assert_allclose(said, study.forest.predict(study.dataset.X[:20]))
    np.testing.assert_array_equal(
        open_study(tmp_path / "survey.forest").predict(new).prediction, said
    )
    assert np.isfinite(study.predict(new.assign(Comment=None, When=None, Car=7)).prediction).all()
    with pytest.raises(TableError, match="named “When”"):
        study.predict(new.drop(columns="When"))
