"""SPSS, Stata, ARFF, and tables inside archives."""

import datetime
import gzip
import io
import os
import zipfile

import pandas as pd
import pyreadstat
import pytest

from forest_core.tables import ReadChoices, TableError, limits, original_cells, read_table
from forest_core.tables.files.apart import call_apart
from forest_core.tables.files.peek import peek

MOODS = {1: "Sad", 2: "Calm", 3: "Glad"}
CSV = b"a,b\n1,x\n2,y\n"


@pytest.fixture
def spss(tmp_path):
    frame = pd.DataFrame(
        {
            "mood": [3, 1, 9, 2],
            "region": [1, 2, 3, 1],
            "age": [31, 45, 98, -1],
            "day": [datetime.date(2024, 2, 1)] * 4,
        }
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        column_labels={"mood": "How do you feel?"},
        variable_value_labels={
            "mood": MOODS | {9: "Refused"},
            "region": {1: "South", 2: "North", 3: "West"},
            "age": {98: "Unsure"},
        },
        missing_ranges={"mood": [9], "age": [{"lo": -9, "hi": -1}]},
        variable_measure={"mood": "ordinal", "region": "nominal"},
    )
    return (tmp_path / "a.sav").read_bytes()


def test_spss_keeps_labels_order_and_missing_codes(spss):
    table = read_table(spss)
    mood, region = table.frame["mood"], table.frame["region"]
    assert list(mood.cat.categories) == list(MOODS.values()) and mood.cat.codes.tolist() == [
        2,
        0,
        -1,
        1,
    ]
    assert (mood.cat.ordered, region.cat.ordered) == (True, False)
    assert table.frame["age"].fillna(0).tolist() == [31, 45, 0, 0]
    assert table.frame["day"][0] == pd.Timestamp("2024-02-01")
    assert original_cells(table).iloc[2].tolist() == ["Refused", "West", "98", "2024-02-01"]
    assert read_table(spss, like=table).frame.astype(object).equals(table.frame.astype(object))


def test_spss_codes_and_labels_can_be_chosen(spss):
    assert read_table(spss, ReadChoices(keep_codes=True)).frame["mood"][2] == "Refused"
    assert read_table(spss, ReadChoices(kinds=(("mood", "number"),))).frame["mood"][0] == 3
    assert read_table(spss, ReadChoices(long_names=True)).frame.columns[0] == "How do you feel?"


def test_stata_written_by_pandas_reads_back():
    frame, file = pd.DataFrame({"mood": [3, 1, 2], "w": [3.58, 1.1, None]}), io.BytesIO()
    frame = frame.astype({"w": "float32"})
    frame.to_stata(file, write_index=False, version=114, value_labels={"mood": MOODS})
    read = read_table(file.getvalue()).frame
    assert read["mood"].sort_values().tolist() == list(MOODS.values()) and read["mood"].cat.ordered
    assert read["w"].tolist()[:2] == [3.58, 1.1]
    with pytest.raises(TableError, match="damaged"):
        read_table(file.getvalue()[:300])


def test_statas_lettered_missing_values_are_blank(tmp_path):
    frame = pd.DataFrame({"n": [1.5, "a", 7.0], "mood": [1, 2, "b"]}, dtype=object)
    options = {"missing_user_values": {"n": ["a"], "mood": ["b"]}}
    pyreadstat.write_dta(
        frame, tmp_path / "a.dta", variable_value_labels={"mood": MOODS}, **options
    )
    read = read_table(tmp_path / "a.dta").frame
    assert read.astype(object).fillna(0).values.tolist() == [[1.5, "Sad"], [0, "Calm"], [7, 0]]


def test_a_crash_in_the_library_is_a_plain_refusal():
    with pytest.raises(TableError, match="damaged"):
        call_apart(os._exit, 11, failure="It is damaged.")


ARFF = b"""% it's made up
@RELATION visits
@attribute 'the weight' REAL
@attribute band {'5-9', '10-14', '15-19'} % ages
@attribute note string
@data
1.5, '10-14', 'it\\'s, 5% "fine"'
?,5-9,b % remark
{1 '15-19', 2 c}
"""


def test_arff_reads_quoted_missing_and_sparse_rows():
    frame = read_table(ARFF).frame
    assert frame.astype(object).fillna(-1).to_dict("list") == {
        "the weight": [1.5, -1, 0],
        "band": ["10-14", "5-9", "15-19"],
        "note": ['it\'s, 5% "fine"', "b", "c"],
    }
    assert frame["band"].min() == "5-9"
    with pytest.raises(TableError, match="Line 10 "):
        read_table(ARFF + b"1,2\n")


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_table_is_found_inside_a_zip_or_gzip(spss):
    data = zipped({"README.txt": "Words. " * 99, "__MACOSX/._a.csv": "\0" * 99, "d/a.csv": CSV})
    for packed in (data, gzip.compress(CSV)):
        assert original_cells(read_table(packed)).equals(original_cells(read_table(CSV)))
        assert peek(packed, ReadChoices()).rows[1] == "a,b"
    both = zipped({"a.csv": CSV, "b.sav": spss})
    assert read_table(both, ReadChoices(member="b.sav")).frame.equals(read_table(spss).frame)


def test_an_archive_past_the_limit_damaged_or_without_a_table_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    for data, cause in (
        (gzip.compress(CSV * 1000), "limit"),
        (zipped({"a.csv": CSV * 1000}), "limit"),
        (gzip.compress(CSV)[:-9], "damaged"),
        (zipped({"a.csv": CSV})[:4] + zipped({"a.csv": CSV})[30:], "damaged"),
        (zipped({"a.png": CSV}), "no table"),
        (gzip.compress(gzip.compress(CSV)), "packed in another way"),
    ):
        with pytest.raises(TableError, match=cause):
            read_table(data)
