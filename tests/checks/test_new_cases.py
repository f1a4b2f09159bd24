"""Groups and times are found unasked where they matter, and nowhere else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import simulated
from benchmarks.simulated import IDS, TARGETS, forest_of, grouped_rows, opened
from forest_core import open_study
from forest_core.checks.new_cases import possible_cases, settle_new_case
from forest_core.evaluation.ranges import calibrate
from forest_core.evaluation.validation import evaluate
from forest_core.tables import NewCase, read_table, suggest_plan

BY_ROW = NewCase(copies=True)


def patients(ids="named", kind="classes"):
    return grouped_rows(np.random.default_rng(0), 30, 12, kind, ids)


def hourly(days=40, trend=1.0):
    when = pd.date_range("2024-01-01", periods=24 * days, freq="h")
    cycle, noise = (
        50 * np.sin(when.hour / 24 * 2 * np.pi),
        np.random.default_rng(0).normal(0, 5, len(when)),
    )
    return pd.DataFrame(
        {"when": when, "y": 100 + cycle + trend * np.arange(len(when)) / 24 + noise}
    )


@pytest.mark.parametrize("ids", IDS)
def test_groups_are_found_whatever_they_are_called(ids):
    frame = patients(ids)
    table, plan = opened(frame)
    dataset = forest_of(table, plan, 1).dataset
    assert plan.new_case == NewCase(frame.columns[0], ids == "suffix", copies=True)
    assert dataset.units.count == 30
    assert [column.name for column in dataset.columns] == list("abcd")


def test_groups_are_found_in_a_column_that_is_left_out():
    table, plan = opened(patients())
    left_out = replace(plan, excluded=("patient",), new_case=BY_ROW)
    assert settle_new_case(table, left_out).new_case.group == "patient"


def test_an_identifier_is_found_when_only_the_answers_go_with_it():
    random, who = np.random.default_rng(0), np.arange(400) % 40
    frame = pd.DataFrame({"customer id": who, "x": random.normal(size=400)})
    frame["y"] = frame["x"] + random.normal(size=40)[who]
    assert opened(frame)[1].new_case.group == "customer id"


def test_the_users_answer_stays_and_the_other_is_still_offered():
    table, plan = opened(patients())
    chosen = replace(plan, new_case=replace(BY_ROW, chosen=True))
    assert settle_new_case(table, chosen) == chosen
    assert [case.group for case in possible_cases(table, chosen)] == [None, "patient"]
    predicting_them = replace(plan, target="patient", new_case=replace(plan.new_case, chosen=True))
    assert settle_new_case(table, predicting_them).new_case.group is None


def test_only_what_the_table_allows_is_offered():
    table, plan = opened(
        pd.DataFrame(np.random.default_rng(0).normal(size=(99, 3)), columns=list("aby"))
    )
    assert possible_cases(table, plan) == [BY_ROW]
    assert [case.time for case in possible_cases(*opened(hourly()))] == [(), ("when",)]


@pytest.mark.parametrize("kind", ["number", "classes"])
@pytest.mark.parametrize(("trend", "turn", "is_found"), [(0, 0, False), (2, 0, True), (0, 2, True)])
def test_dated_rows_are_judged_on_later_dates_if_things_change(kind, trend, turn, is_found):
    found = []
    for seed in range(5):
        random = np.random.default_rng(seed)
        when, (a, b, luck) = random.random(1500), random.normal(size=(3, 1500))
        score = np.cos(turn * when) * a + np.sin(turn * when) * b + trend * (when - 0.5) + luck / 2
        days = pd.Timestamp("2023-01-01") + pd.to_timedelta((700 * when).astype(int), "D")
        frame = pd.DataFrame({"day": days, "a": a, "b": b, "y": simulated.target_from(score, kind)})
        found.append(bool(opened(frame)[1].new_case.time))
    assert found == [is_found] * 5


def test_the_interval_holds_the_error_on_fresh_groups():
    runs = [simulated.holds_fresh_groups(s, 25, TARGETS[s % 2 * 2], IDS[s % 5]) for s in range(20)]
    assert (np.mean(runs, axis=0) >= 0.9).all()


def test_independent_rows_raise_few_false_alarms():
    assert sum(simulated.false_alarm(seed, TARGETS[seed % 4], 300) for seed in range(32)) <= 2


@pytest.mark.parametrize("form", ["timestamp", "date and hour", "parts", "unix"])
def test_time_is_found_in_each_form(form):
    frame = hourly()
    when = frame.pop("when").dt
    columns = {
        "timestamp": {"when": when.strftime("%Y-%m-%d %H:%M")},
        "date and hour": {"when": when.date, "hr": when.hour},
        "parts": {
            "Year": when.year,
            "Month": when.month_name(),
            "Day": when.strftime("%d"),
            "Hour": when.hour,
        },
        "unix": {"timestamp": 1_704_067_200 + 3600 * np.arange(len(frame))},
    }[form]
    frame["light"] = when.hour % 12 if form == "unix" else 1
    table, plan = opened(frame.assign(**columns))
    assert plan.new_case.time == tuple(columns)
    assert set(np.diff(forest_of(table, plan, 1).dataset.times.of_row)) == {3600}


def test_shops_on_one_calendar_are_judged_on_later_dates():
    random, shop, week = np.random.default_rng(0), np.arange(900) % 30, np.arange(900) // 30
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(7 * week, "D")
    frame = pd.DataFrame({"shop": shop, "date": days, "size": random.normal(size=30)[shop]})
    frame["y"] = random.normal(size=30)[shop] + week / 3 + random.normal(0, 0.3, 900)
    assert opened(frame)[1].new_case == NewCase(recurring="shop", time=("date",), copies=True)


def test_the_baseline_for_time_is_a_pivot_table_of_the_last_four_weeks():
    frame = hourly(120)
    frame["y"] += np.where(frame["when"].dt.weekday > 4, 40, 0)
    evaluation = evaluate(forest_of(*opened(frame), 10))
    train, test = evaluation.fold_forests[-1].dataset.fold
    cells = frame["when"].dt.strftime("%a %H")
    recent = frame["when"].iloc[train] >= frame["when"][train[-1]] - pd.Timedelta(days=28)
    pivot = frame["y"].iloc[train][recent].groupby(cells).mean()
    assert evaluation.guessing == "hour and weekday"
    assert evaluation.baseline.answers[test] == pytest.approx(pivot[cells[test]].to_numpy())


def test_from_timestamps_alone_predictions_follow_the_day_and_ranges_hold():
    frame = hourly(70)
    study, later = open_study(frame[:1440], target="y").with_trees(40), frame[1440:]
    found = study.predict(later)
    assert study.score.on == "time"
    assert np.corrcoef(found["prediction"], later["y"])[0, 1] > 0.95
    assert later["y"].between(found["low"], found["high"]).mean() >= 0.7


@pytest.mark.parametrize("cut", ["2011-09", "2012-06"])
def test_the_headline_holds_for_the_next_months_of_bikes(shared_data, cut):
    frame = pd.read_csv(shared_data / "tables" / "bike_hour.csv", parse_dates=["dteday"])
    frame, end = frame.drop(columns=["casual", "registered"]), pd.Timestamp(cut)
    table, plan = opened(frame[frame["dteday"] < end], "cnt")
    later = frame[frame["dteday"].between(end, end + pd.DateOffset(months=3), "left")]
    forest = forest_of(table, plan, 30)
    evaluation, answers = evaluate(forest), forest.answers(simulated.encoded(forest, table, later))
    ends = calibrate(forest, evaluation).around(answers.mean(axis=1), answers.std(axis=1))
    assert simulated.error_on(forest, table, later) <= 1.3 * evaluation.score.error
    assert later["cnt"].between(*ends).mean() >= 0.7


@pytest.mark.parametrize("name", ["saints", "penguins", "diabetes", "subscribers"])
def test_the_examples_are_judged_by_row(name):
    from forest_ui.session.examples import EXAMPLES

    table = read_table(EXAMPLES[name].csv())
    assert settle_new_case(table, suggest_plan(table, EXAMPLES[name].target)).new_case == BY_ROW


def test_published_tables_of_independent_rows_are_judged_by_row(shared_data):
    index = pd.read_csv(shared_data / "index.tsv", sep="\t")
    named = index["file"].str.contains("^breiman/|penguins|telco|adult|diamonds|titanic")
    for file, target in index.loc[named, ["file", "target"]].to_numpy():
        table = read_table(shared_data / file)
        plan = suggest_plan(table, target if target in table.frame else None)
        assert settle_new_case(table, plan).new_case == BY_ROW, file


def test_vowels_are_judged_on_new_speakers(shared_data):
    frame = pd.read_csv(shared_data / "breiman" / "vowel.csv").assign(who=np.arange(990) // 66)
    score = open_study(frame, target="Class").score
    assert score.on == "groups" and score.low < 0.39 < score.high
