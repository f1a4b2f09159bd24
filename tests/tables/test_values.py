"""Typing one column: numbers, dates, truth values, labels and blanks."""

import pandas as pd
import pytest

from forest_core.tables import ReadChoices, original_cells, read_table


def table_of(cells, separator="\t", beside=None, name="v", **choices):
    other = beside or [f"r{i}" for i in range(len(cells))]
    rows = [("key", name), *zip(other, cells, strict=True)]
    text = "\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows)
    return read_table(text.encode(), ReadChoices(**choices))


def values(table, name="v"):
    return [None if pd.isna(value) else value for value in table.frame[name].tolist()]


def doubts(table):
    return [remark.choice for remark in table.reading.remarks if remark.doubtful]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,435", "1,286", "2,87"], [0.435, 1.286, 2.87]),
        (["1,286", "1,234,567", "12"], [1286, 1234567, 12]),
        (["1.286", "1.234,5", "12"], [1286, 1234.5, 12]),
        (["1 234,5", "12\u202f000", "7"], [1234.5, 12000, 7]),
        (["1'234.5", "12’000", "7"], [1234.5, 12000, 7]),
        (["1,23,456.5", "5", "7"], [123456.5, 5, 7]),
        (["$1,200.50", "-$3", "($4.25)", "$(5)", "$ -6", "$-"], [1200.5, -3, -4.25, -5, -6, 0]),
        (["12,5 €", "3 €", "−4 €"], [12.5, 3, -4]),
        (["(300)", "25-", "+4"], [-300, -25, 4]),
        (["12.3%", "7 %", "50"], [0.123, 0.07, 0.5]),
        (["12 kg", "7.5kg", "3"], [12, 7.5, 3]),
        (["1e3", "2.5E-1", ".5"], [1000, 0.25, 0.5]),
        (["１２", "3", "4"], [12, 3, 4]),
        (["09:30", "2:15 PM", "12:00 AM"], [9.5, 14.25, 0]),
        (["1", "?", "N/A", "---", " ", "NA", "#DIV/0!", "2"], [1, *[None] * 6, 2]),
        (["1.5", "inf", "2.5", "nan", "3.5"], [1.5, None, 2.5, None, 3.5]),
        (["007", "12", "0"], ["007", "12", "0"]),
        (["00.5", "01.5", "12"], [0.5, 1.5, 12]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        (["0x1F", "0x20", "12"], ["0x1F", "0x20", "12"]),
        (["$5", "€5", "$6"], ["$5", "€5", "$6"]),
        (["0", "1", "2", "3+"] * 5, ["0", "1", "2", "3+"] * 5),
        (["1.2.10", "1.3.11", "2.1.12"], ["1.2.10", "1.3.11", "2.1.12"]),
        (["2010-11", "2011-12"], ["2010-11", "2011-12"]),
        (["10-19", "20-29", "1-5"], ["10-19", "20-29", "1-5"]),
        (["TRUE", "true", " Yes", "no", "FALSE", "FALSE", "?"], [True] * 3 + [False] * 3 + [None]),
        (["Yes", "yes", "Yes ", "No", "NO", "No", "Y"], ["Yes"] * 3 + ["No"] * 3 + ["Yes"]),
        (["Y", "N", "F"], ["Y", "N", "F"]),
        (["Oslo", "OSLO", " Oslo", "Lyon", "Oslo."], ["Oslo", "Oslo", "Oslo", "Lyon", "Oslo"]),
        (["café", "cafe\u0301", "tea"], ["café", "café", "tea"]),
        (["hid", "hId", "had"] * 3, ["hid", "hId", "had"] * 3),
        (["AA", "Aa", "aa"] * 3, ["AA", "Aa", "aa"] * 3),
        (["EU", "NA", "None", "?"], ["EU", "NA", "None", None]),
        (["+", "-", "+"], ["+", "-", "+"]),
    ],
)
@pytest.mark.parametrize("separator", ";,")
def test_cells_read_as_they_were_meant(cells, expected, separator):
    assert values(table_of(cells, separator)) == expected


def test_stray_words_in_a_number_column_become_counted_blanks():
    cells = [str(n * 1.5) for n in range(200)] + ["pending", "pending", "see note"]
    table = table_of(cells)
    assert values(table) == [n * 1.5 for n in range(200)] + [None] * 3
    assert "3 cells" in table.notes[-1] and "pending" in table.notes[-1]


@pytest.mark.parametrize("late", ["007", "oops", "1,5", "1e400"])
def test_a_late_cell_in_a_long_column_is_not_overlooked(late):
    table = table_of([str(n) for n in range(1, 6000)] + [late])
    assert values(table)[-1] == {"007": "007", "1,5": 1.5}.get(late)


def test_na_is_blank_in_words_only_if_the_numbers_use_it():
    words = ["EU", "NA", "None", "EU"]
    assert values(table_of(words, beside=["1", "2", "3", "4"])) == words
    assert values(table_of(words, beside=["1", "2", "NA", "4"])) == ["EU", None, "None", "EU"]


def test_an_ambiguous_number_follows_the_file_then_is_flagged_then_follows_the_user():
    cells = ["1,286", "2,500", "3,125"]
    assert values(table_of(cells, beside=["0,5", "1,5", "2"])) == [1.286, 2.5, 3.125]
    assert values(table_of(cells, beside=["0.5", "1.5", "2"])) == [1286, 2500, 3125]
    assert doubts(table_of(cells, beside=["0,5", "1,5", "2"])) == []
    assert doubts(table_of(cells)) == doubts(table_of(cells, ";")) == ["decimal"]
    chosen = table_of(cells, decimal=",")
    assert (values(chosen), doubts(chosen)) == ([1.286, 2.5, 3.125], [])


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%m-%d-%y"),
        *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%d%b%Y", "%Y%m%d"),
        *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S", "%m/%d/%Y %I:%M %p", "%d/%m/%Y %H:%M"),
    ],
)
def test_dates_in_the_usual_spellings(spelling):
    moments = pd.to_datetime(["2024-02-01 00:05", "1999-12-31 12:30", "2024-02-29 17:45"])
    table = table_of([*moments.strftime(spelling), "n/a"], name="date")
    expected = moments if "%M" in spelling else moments.normalize()
    assert values(table, "date") == [*expected, None]
    assert doubts(table) == []


def test_a_day_that_does_not_exist_is_a_counted_blank():
    table = table_of([f"{day}/02/2023" for day in range(20, 30)])
    assert values(table)[-2:] == [pd.Timestamp("2023-02-28"), None]


def test_time_zones_become_utc():
    cells = ["2024-01-01T12:00:00+05:30", "2024-01-01T12:00:00-00:30"]
    assert values(table_of(cells)) == list(pd.to_datetime(["2024-01-01 06:30", "2024-01-01 12:30"]))


def test_an_ambiguous_date_follows_the_file_then_is_flagged_then_follows_the_user():
    cells, february = ["01/02/2024", "03/04/2024"], pd.Timestamp("2024-02-01")
    assert values(table_of(cells, beside=["13/01/2024", "14/01/2024"]))[0] == february
    assert doubts(table_of(cells)) == ["day_first"]
    assert values(table_of(cells, day_first=True))[0] == february
    assert values(table_of(cells, day_first=False))[0] == pd.Timestamp("2024-01-02")


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        (["007", "12", "x"], "number", [7, 12, None]),
        (["1", "2", "1"], "text", ["1", "2", "1"]),
        (["1", "0", "7"], "yes/no", [True, False, None]),
        (["45292", "20240102", "x"], "date", [*pd.to_datetime(["2024-01-01", "2024-01-02"]), None]),
        (["Oslo", "OSLO", "?"], "exact text", ["Oslo", "OSLO", "?"]),
        (["hid", "hId", "hid"], "text", ["hid"] * 3),
        *((["", "", ""], kind, [None] * 3) for kind in ("number", "date", "yes/no", "text")),
        *((["a", "b", "c"], kind, [None] * 3) for kind in ("number", "date", "yes/no")),
    ],
)
def test_the_kind_can_be_chosen(cells, kind, expected):
    assert values(table_of(cells, kinds=(("v", kind),))) == expected


TRAINING = b"""code,town,member,paid,region,joined,amount
007,Oslo,Yes,TRUE,NA,13/01/2024,1.5
012,Lyon,No,FALSE,EU,14/02/2024,2.5
"""


def test_new_rows_take_the_training_tables_names_kinds_and_spellings():
    training = read_table(TRAINING)
    text = (
        "Amount;note;CODE;town;member;paid;region;joined\n1.234,5;x;7; OSLO;TRUE;no;NA;03/04/2024\n"
    )
    new = read_table(text.encode(), like=training)
    assert new.frame.iloc[0].to_dict() == {
        "amount": 1234.5, "note": "x", "code": "007", "town": "Oslo", "member": "Yes",
        "paid": False, "region": "NA", "joined": pd.Timestamp("2024-04-03"),
    }  # fmt: skip
    cells = original_cells(new)
    assert [list(cells.columns), *cells.values.tolist()] == [
        line.split(";") for line in text.splitlines()
    ]


def test_new_rows_may_be_blank_unseen_or_headerless():
    new = read_table(b"code,town,paid,joined,amount\n99,?,,,\n", like=read_table(TRAINING))
    assert new.frame.iloc[0].isna().tolist() == [False, True, True, True, True]
    assert new.frame["code"][0] == "99"
    headerless = read_table(b"39,Private,no\n50,State,yes\n38,Private,no\n")
    assert read_table(b"41,private\n", like=headerless).frame.values.tolist() == [[41, "Private"]]


def test_a_new_row_of_stray_words_keeps_its_place():
    training = read_table(b"a,b,c\n1,2,x\n3,5,y\n")
    new = read_table(b"a,b,c\nunknown,ask,z\n1,2,x\n3,5,y\n", like=training)
    assert len(new.frame) == len(original_cells(new)) == 3


@pytest.mark.parametrize(
    "cells", [[" $-   ", " $1,200.50 ", " $(300.00)"], [" -   € ", "1.200,50 €", "-300,00 €"]]
)
def test_the_accounting_formats_dash_is_zero(cells):
    assert values(table_of(cells)) == [0, 1200.5, -300]


def test_the_example_of_a_decimal_comma_leaves_out_the_exponent():
    assert "(“1,5” is 1.5)" in " ".join(table_of(["1,5E+03", "2,25E-02"]).notes)


def test_a_long_column_of_small_whole_numbers_is_compact_and_exact():
    table = table_of(["7", "-3"] * 5_000)
    assert values(table) == [7, -3] * 5_000
    assert table.frame["v"].nbytes == 4 * 10_000
    assert values(table_of(["7"] * 10_000 + ["3000000000"]))[-1] == 3_000_000_000


def test_invisible_marks_around_a_cell_are_ignored():
    assert values(table_of(["\u200e12", "\u202a13\u202c", "14", "15\u200b "])) == [12, 13, 14, 15]
    assert values(table_of(["Oslo", "Oslo\u200b", "Lyon"])) == ["Oslo", "Oslo", "Lyon"]


@pytest.mark.parametrize("form", ["k{}", "customer-{}", "from the same {} to the same"])
@pytest.mark.parametrize("last", [7, 60_000])
def test_a_long_column_of_identifiers_finds_its_one_repeat(form, last):
    cells = [form.format(n) for n in (*range(60_000), last)]
    column = read_table("\n".join(["v", *cells]).encode(), ReadChoices(separator=",")).frame["v"]
    assert column.tolist() == cells and len(column.cat.categories) == len(set(cells))
