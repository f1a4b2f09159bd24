"""Finding the table within a file: separators, headers, footers and ragged rows."""

from dataclasses import replace

import pytest

from forest_core.tables import ReadChoices, TableError, original_cells, read_table

ROWS = [[f"p{i}", "abc"[i % 3] * 2, str(20 + i * 7 % 31), f"{i * 1.25:.2f}"] for i in range(12)]
NAMES = ["name", "group", "age", "score"]
BODY = "".join(",".join(row) + "\n" for row in ROWS)
CLEAN = ",".join(NAMES) + "\n" + BODY


def read(text, **choices):
    return read_table(text.encode(), ReadChoices(**choices))


def notes(table):
    return " ".join(table.notes)


def test_a_clean_file_needs_no_notes():
    table = read(CLEAN)
    assert list(table.frame.columns) == NAMES
    assert table.frame["age"].tolist() == [int(row[2]) for row in ROWS]
    assert table.notes == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Survey, 2024\n\n" + CLEAN, "line 3"),
        ("Survey,,,\nby Ann,,,\n" + CLEAN, "line 3"),
        ("Exported:,2024-01-05\nRows:,12\n\n" + CLEAN, "line 4"),
        ("# one\n# two, three\n" + CLEAN, "line 3"),
        ("Who,Who,Measured,Measured\n" + CLEAN, "line 2"),
        ("sep=|\n" + CLEAN.replace(",", "|"), "vertical bars"),
        (CLEAN.replace("score\n", "score\n,,years,points\n"), "units"),
        (CLEAN.replace("score\n", "score\n(text),(code),(y),(pt)\n"), "units"),
        (CLEAN + "Total,,400,82.5\n", "line 14"),
        (CLEAN + "Average,,33,6.9\n", "line 14"),
        (CLEAN + f",,{sum(int(row[2]) for row in ROWS)},82.5\n", "sum of the others"),
        (CLEAN + f"All people,,{sum(int(row[2]) for row in ROWS)},82.5\n", "sum of the others"),
        (CLEAN + "\nSource: a survey\n* provisional\n", "lines 15 and 16"),
        (CLEAN + "Figures for the last year are provisional\n", "line 14"),
        (CLEAN.replace("p5,", ",,,\n \np5,"), "2 empty rows"),
        (CLEAN.replace("p5,", "name,group,age,score\np5,"), "repeated on line 7"),
        (CLEAN + "\nSummary\ngroup,n,mean,most\naa,4,30,9\nbb,4,31,8\n", "lines 15 to 18"),
        ("".join(f'"{line}"\n' for line in CLEAN.splitlines()), ""),
        (CLEAN.replace("\n", ",,\n"), "2 columns with no name"),
        (CLEAN.replace("\n", "\r\r\n"), "empty rows"),
        (CLEAN.replace(",", "   "), "spaces"),
        (CLEAN.replace(",", " "), "spaces"),
        ("\n".join(", ".join(f'"{cell}"' for cell in row) for row in [NAMES, *ROWS]), ""),
        ("\n".join(f"| {' | '.join(row)} |" for row in [NAMES, ["---"] * 4, *ROWS]), "bars"),
        (",".join(NAMES) + "\n" + BODY.replace("\n", ",\n"), ""),
    ],
)
def test_the_table_is_found_and_what_was_skipped_is_said(text, said):
    table = read(text)
    assert table.frame.astype(object).equals(read(CLEAN).frame.astype(object))
    assert said in notes(table)


@pytest.mark.parametrize(
    "last",
    [
        "Total Recall,aa,30,1.5",
        "Max,aa,30,1.5",
        "zed,,,",
        ",,44,",
        "zed,aa,,",
        "Average Joe,,30,1.5",
    ],
)
def test_a_last_row_of_data_is_not_taken_for_a_footer(last):
    assert len(read(CLEAN + last + "\n").frame) == 13


def test_skipped_rows_can_be_kept():
    assert len(read(CLEAN + "Total,,400,82.5\n", keep_all_rows=True).frame) == 13


def test_subtotals_are_pointed_out():
    assert "Kept 1 row labelled “Subtotal”" in notes(
        read(CLEAN.replace("p5,", "Subtotal,,99,9\np5,"))
    )


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        (BODY, ["Column 1", "Column 2", "Column 3", "Column 4"], 12),
        ("1,2,3\n4,5,6\n7,8,9\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("red,big\nblue,small\nred,small\nblue,big\n", ["Column 1", "Column 2"], 4),
        ("colour,size\nred,big\nblue,small\nred,small\n", ["colour", "size"], 3),
        ("x,y\n1,2\n", ["x", "y"], 1),
        ("x,y\n1,unknown\n2,5\n3,6\n4,7\n5,8\n", ["x", "y"], 5),
        ("town,2020,2021\nAa,5,6\nBb,7,8\nCc,1,2\n", ["town", "2020", "2021"], 3),
        ("0,1,2,3\n.5,.1,.2,1\n.4,.3,.9,0\n", ["0", "1", "2", "3"], 2),
        ("1,2,3,class\n7,9,4,a\n5,5,1,b\n3,8,8,a\n2,1,9,b\n", ["1", "2", "3", "class"], 4),
        ("q,1,5,10\nAa,.5,.6,.1\nBb,.7,.8,.2\nCc,.1,.2,.3\n", ["q", "1", "5", "10"], 3),
        ("sku,2024-01-31,2024-02-29\nA,5,6\nB,7,8\n", ["sku", "2024-01-31", "2024-02-29"], 2),
        (",a,a,a (2)\n0,1,2,3\n1,4,5,6\n", ["Column 1", "a", "a (3)", "a (2)"], 2),
        ("By,Ann\nDate,2024-01-05\n\nx,y\n1,2\n3,4\n5,7\n", ["x", "y"], 3),
        ("a,b\nr1,1,2\nr2,3,4\nr3,5,6\n", ["Column 1", "a", "b"], 3),
        (
            "id,Old,,New,\n,n,pct,n,pct\n7,1,2,3,4\n9,5,6,7,8\n",
            ["id", "Old n", "Old pct", "New n", "New pct"],
            2,
        ),
        ("a b c\n1,5 2,5 3\n2,5 1,25 4\n3,5 4,5 6\n", ["a", "b", "c"], 3),
        ("By:,Ann,\nOf:,Us,\n\nname,team,city\nAnn,Red,Oslo\n", ["name", "team", "city"], 1),
        (
            "say,is\nso so at best,a\nnot at all,b\nthis last one has no label yet,\n",
            ["say", "is"],
            3,
        ),
        ("price\n1,5\n2,25\n3\n", ["price"], 3),
        ("name\nAnn Lee\nBo Diddley\n", ["name"], 2),
        ("tags,n\na;b;c,1\nd;e;f,2\ng;h;i,3\n", ["tags", "n"], 3),
        (
            "full name  age  town\nAnn Lee    31   New York\nBo Li      45   Oslo\n",
            ["full name", "age", "town"],
            2,
        ),
    ],
)
def test_names_are_found_or_made_up(text, names, n_rows):
    frame = read(text).frame
    assert (list(frame.columns), len(frame)) == (names, n_rows)


def test_the_header_row_can_be_chosen():
    assert read(CLEAN, header_row=0).frame.iloc[0, 0] == "name"
    assert list(read(CLEAN, header_row=2).frame.columns) == ROWS[0]
    with pytest.raises(TableError, match="line 99"):
        read(CLEAN, header_row=99)


@pytest.mark.parametrize("row", [0, 6, 11])
def test_a_long_row_is_reported_with_its_line_and_shifts_nothing(row):
    table = read(CLEAN.replace(f"p{row},", f"p{row}, junior,"))
    assert table.frame["age"].tolist() == [int(r[2]) for i, r in enumerate(ROWS) if i != row]
    assert f"Left out line {row + 2}:" in notes(table)


def test_a_short_row_is_kept_and_its_line_counts_breaks_within_cells():
    table = read(CLEAN.replace("p1,", '"p\r\n1",').replace(",5.00\n", "\n"))
    assert table.frame["score"].isna().tolist() == [i == 4 for i in range(12)]
    assert "Kept line 7 " in notes(table)


def test_an_unclosed_quote_loses_no_rows():
    assert len(read(CLEAN.replace("p3,", '"p3,')).frame) == 12
    assert len(read(CLEAN.replace("p3,", '",').replace("p6,", '",')).frame) == 12
    with pytest.raises(TableError, match="quotation mark on line 5"):
        read(CLEAN.replace("p3,", '"p3,').replace("p6,", '"p, 6",'))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_encodings_are_recognised(encoding):
    table = read_table(CLEAN.replace("p3", "Müller €").encode(encoding))
    assert table.frame["name"][3] == "Müller €"
    assert ("Windows-1252" in notes(table)) == (encoding == "cp1252")


def test_another_code_page_can_be_chosen():
    data = CLEAN.replace("p3", "Москва").encode("cp1251")
    assert read_table(data, ReadChoices(encoding="cp1251")).frame["name"][3] == "Москва"
    assert "1 cell has a damaged letter" in notes(read_table(data, ReadChoices(encoding="utf-8")))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b'[{"a": 1}, {"a": 2}]', "JSON"),
        (b"<!DOCTYPE html><table></table>", "web page"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"%PDF-1.4\n1 0 obj", "a PDF"),
        (b"PAR1\0\0\0\0", "damaged"),
    ],
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(data, cause):
    with pytest.raises(TableError, match=cause):
        read_table(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TableError, match=r"nowhere\.csv"):
        read_table(tmp_path / "nowhere.csv")


@pytest.mark.parametrize("label", ["{} Total", "Total for {}", "{} Ergebnis"])
def test_a_spreadsheets_named_subtotals_are_left_out(label):
    groups = (f"{name},a,1\n{name},b,2\n{label.format(name)},,3\n" for name in ("North", "South"))
    table = read("region,shop,sales\n" + "".join(groups))
    assert table.frame["sales"].tolist() == [1, 2, 1, 2] and "Skipped 2 rows" in notes(table)
    assert original_cells(table)["region"].tolist() == ["North", "North", "South", "South"]


def test_a_name_with_the_word_total_is_no_subtotal():
    assert read("film,year\nTotal Recall,1990\nAlien,1979\nUp,2009\n").notes == []


SHOPS = "".join(
    f"{'NS'[n % 2]},{n * 7 % 31},{n * 11 % 17}.5,{'uv'[n % 3 > 0]}\n" for n in range(24)
)


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", "Average,15.2,8.1,\n"),
        ("", "Total sales,402,441,\n"),
        ("", "Total,402,441,\nAverage,15.2,8.1,\nMax,30,16.5,\n"),
        ("", "\ufeffregion,a,b,y\n"),
        (",Your age?,Your score?,\n,{QID1},{QID2},\n", ""),
    ],
)
def test_summaries_and_descriptions_are_not_learned_from(above, below):
    table = read(f"region,a,b,y\n{above}{SHOPS}{below}")
    assert table.frame.equals(read(f"region,a,b,y\n{SHOPS}").frame)
    assert "Skipped" in notes(table)


@pytest.mark.parametrize("last", ["Max,3,4.5,", "Average,3,4.5,u", "Total Recall,3,4.5,u"])
def test_a_last_row_that_only_sounds_like_a_summary_is_kept(last):
    assert len(read(f"region,a,b,y\n{SHOPS}{last}\n").frame) == 25


@pytest.mark.parametrize(
    "above", ["Response,,,Response\n", "Part of town,Age,Score,Kind\n", "d,c,c,d\n,,,class\n"]
)
def test_more_rows_about_the_columns_are_skipped(above):
    table = read(f"region,a,b,y\n{above}{SHOPS}")
    assert table.frame.equals(read(f"region,a,b,y\n{SHOPS}").frame)
    assert original_cells(table)["a"].tolist()[:2] == ["0", "7"]


@pytest.mark.parametrize(
    ("first", "n_rows"), [("Area name,Total population", 20), ("Zed,unknown", 21)]
)
def test_a_phrase_over_numbers_describes_them_but_a_word_is_a_stray(first, n_rows):
    rows = "".join(f"Town {n},{n * 37}\n" for n in range(20))
    assert len(read(f"NAME,B01\n{first}\n{rows}").frame) == n_rows


def test_a_table_saved_with_rows_that_are_now_skipped_still_lines_up():
    text = f"region,a,b,y\nResponse,,,Response\n{SHOPS}"
    table, whole = read(text), read(text, keep_all_rows=True).frame
    saved = replace(table, frame=whole, reading=replace(table.reading, skipped_rows=()))
    assert original_cells(saved)["region"].tolist() == whole["region"].tolist()


def test_a_record_that_happens_to_sum_the_others_is_kept():
    rows = [f"A{n},2024-01-0{n},{n},{2 * n}\n" for n in (1, 2, 3, 4)]
    assert len(read(f"order,day,a,b\n{''.join(rows)}A5,2024-01-05,10,20\n").frame) == 5


@pytest.mark.parametrize(
    "text",
    [
        "Dear Sam,\n\nThank you for the parcel, which came today.\nSee you soon.\n\nLove,\nAnn\n",
        "Hello\nThe meeting is on 3 May at 10.\nBring 2 copies of the report\n",
    ],
)
def test_a_letter_is_no_table(text):
    with pytest.raises(TableError, match="sentences"):
        read(text)
