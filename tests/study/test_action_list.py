import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forest_core import open_study
from forest_core.export.spreadsheets import list_sheet, to_csv, to_excel
from forest_core.study.action_list import reasons_for
from forest_core.study.files import as_file
from forest_core.study.predictions import score_out_of_bag, score_rows
from forest_core.tables.shaping import Condition, Filter
from forest_ui.present.predictions.preview import preview
from tests.study.lists import listed


def customers(n, seed=0):
    rng = np.random.default_rng(seed)
    months, plan = rng.integers(1, 70, n), rng.choice(["basic", "plus", "gone"], n)
    spend = (40 + months + rng.normal(0, 9, n)).round(2)
    left = (rng.random(n) < np.where(months < 20, 0.7, 0.1)).astype(int)
    ids = [f"00{seed}{i:04}" for i in range(n)]
    return pd.DataFrame({"id": ids, "months": months, "plan": plan, "spend": spend, "Left": left})


@pytest.fixture(scope="module")
def study():
    return open_study(customers(400).to_csv(index=False).encode(), "Left").with_trees(30)


def new_rows(study, frame, **options):
    table = study.read_like(as_file(frame.to_csv(index=False).encode()))
    return score_rows(study.forest, table, **options)


def test_the_download_is_the_whole_of_the_list_on_screen(study):
    new = customers(300, 1).drop(columns="Left")
    where, names = (Condition("plan", "is not", ("gone",)),), ("Chance of Left", "id")
    found = listed(new_rows(study, new), where=where, sort_by=names[0], columns=names)
    wanted = new.assign(chance=study.predict(new)["chance of 1"])[new["plan"] != "gone"]

    sheet = list_sheet(found)
    saved = pd.read_csv(io.BytesIO(to_csv(sheet)), dtype={"id": str})
    assert saved.columns.tolist() == ["Chance of 1", "id"]
    assert saved["Chance of 1"].is_monotonic_decreasing and set(saved["id"]) == set(wanted["id"])
    chances = wanted.set_index("id").loc[saved["id"], "chance"]
    assert saved["Chance of 1"].tolist() == pytest.approx(chances.tolist(), rel=1e-3)
    _, *cells = openpyxl.load_workbook(io.BytesIO(to_excel(sheet))).active.values
    assert cells == list(saved.itertuples(index=False, name=None))

    shown = preview(found, 20, 9)
    assert shown.frame.to_numpy().tolist() == saved.head(20).to_numpy().tolist()
    assert shown.extent == f"the first 20 of {len(wanted)} rows that match, of 300"


def test_choices_that_do_not_fit_these_rows_are_passed_over_and_named(study):
    where = (Condition("Left", "is", ("Left",)), Condition("months", "is at most", ("9",)))
    new = customers(50, 1).drop(columns="Left")
    found = listed(new_rows(study, new), where=where, sort_by="Left", columns=("Left",))
    assert found.unused == where[:1] and not found.chosen
    assert found.places.tolist() == np.flatnonzero(new["months"] <= 9).tolist()


def test_an_empty_list_still_downloads_its_headings(study):
    where = (Condition("months", "is at least", ("900",)),)
    sheet = list_sheet(listed(new_rows(study, customers(9, 1)), where=where, columns=("id",)))
    assert to_csv(sheet).decode("utf-8-sig").split() == ["id"]


def test_reasons_add_up_to_each_listed_chance_for_rows_in_and_out_of_training(study):
    study = study.with_step(Filter((Condition("plan", "is not", ("gone",)),)))
    scored, places = score_out_of_bag(study.forest, study.table), np.arange(40)[::-1]
    found = reasons_for(scored, places, study.forest, study.evaluation, 1, None)
    assert found.held_out.any() and not found.held_out.all()
    assert found.start + found.pushes.sum(axis=1) == pytest.approx(scored.chances[places, 1])


@pytest.mark.parametrize("coverage", [50, 95])
def test_a_range_of_any_level_holds_that_share_of_fresh_rows(coverage):
    study, fresh = open_study(customers(1500), "spend").with_trees(50), customers(3000, 1)
    sheet = list_sheet(listed(new_rows(study, fresh, coverage=coverage)))
    low, high = (sheet.answers[f"{coverage}% interval {end}"] for end in ("low", "high"))
    assert 100 * fresh["spend"].between(low, high).mean() == pytest.approx(coverage, abs=4)
    assert high.equals(high.round(1))
