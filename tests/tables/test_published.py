"""The published tables read as their index says."""

import csv

import pandas as pd
import pytest

from forest_core.checks.table_checks import check_table
from forest_core.features.prepare import prepare
from forest_core.tables import read_table, suggest_plan


def test_every_file_has_its_shape_and_can_be_learned_from(shared_data):
    with (shared_data / "index.tsv").open(encoding="utf-8") as index:
        entries = list(csv.DictReader(index, delimiter="\t"))
    assert entries
    for entry in entries:
        table = read_table(shared_data / entry["file"])
        assert table.frame.shape == (int(entry["rows"]), int(entry["columns"])), entry["file"]
        if entry["target"] in table.frame.columns:
            plan = suggest_plan(table, entry["target"])
            assert entry["task"].startswith(plan.task), entry["file"]
            assert prepare(table, plan).n_rows > 0
        if entry["file"].startswith("breiman"):  # clean, so pandas reads them rightly too
            expected = pd.read_csv(shared_data / entry["file"])
            pd.testing.assert_frame_equal(table.frame.astype(object), expected.astype(object))


@pytest.mark.parametrize(
    ("file", "column", "row", "value"),
    [
        ("montreal_bikes_cp1252.csv", "Date", 1, pd.Timestamp("2012-01-02")),
        ("montreal_bikes_cp1252.csv", "Côte-Sainte-Catherine", 2, 2),
        ("air_quality_decimal_comma.csv", "Column 4", 0, 11.88),
        ("nhs_utf16.csv", "Organisation_classification", 0, "NHS Facilities"),
        ("ons_co2_title_total_notes.csv", "2000", 0, 2666),
        ("nasa_temps_cr_only.csv", "D-N", 1, -19),
        ("german_doctors_preamble.csv", "1993", 7, 1613),
        ("nhs_spend_title_cp1252.csv", "Transaction Number", 0, "0001337928"),
        ("camborne_weather_units_row.csv", "sun", 6, 105),
        ("auto_mpg_tabs.csv", "horsepower", 0, 130),
        ("deaths_notes_around.xlsx", "Date of birth", 0, pd.Timestamp("1947-01-08")),
    ],
)
def test_awkward_cells(shared_data, file, column, row, value):
    assert read_table(shared_data / "awkward" / file).frame[column][row] == value


@pytest.mark.parametrize(
    ("file", "target", "excluded", "serious"),
    [
        ("flights.csv", "CANCELLED", (), ["blanks in “DEP_DELAY”, “AIR_TIME” and “ARR_DELAY”"]),
        ("bike_hour.csv", "cnt", ("instant",), ["sum of “casual” and “registered”"]),
        ("winequality-white.csv", "quality", (), []),
        ("titanic.csv", "Survived", ("Cabin", "Name", "PassengerId", "Ticket"), []),
        ("telco_churn.csv", "Churn", ("customerID",), []),
        ("diamonds.csv", "price", (), []),
    ],
)
def test_first_guesses_and_serious_findings(shared_data, file, target, excluded, serious):
    table = read_table(shared_data / "tables" / file)
    plan = suggest_plan(table)
    assert (plan.target, plan.excluded) == (target, excluded)
    messages = [finding.message for finding in check_table(table, plan) if finding.serious]
    assert len(messages) == len(serious)
    assert all(words in message for words, message in zip(serious, messages, strict=True))
