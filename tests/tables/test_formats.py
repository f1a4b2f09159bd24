"""Workbooks and Parquet, and the limits on every format."""

import datetime
import io
import subprocess
import sys
import uuid
import zipfile
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

from forest_core.tables import ReadChoices, TableError, limits, original_cells, read_table
from forest_core.tables.files.peek import peek


def xlsx(sheets, corner=(0, 0)):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(corner[0] + index, corner[1], row)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(rows):
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body>'
        f'<office:spreadsheet><table:table table:name="S">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def ods_row(cells, rows=1, columns=1):
    start = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type='
    inner = "".join(
        f'{start}"string"><text:p>{cell}</text:p></table:table-cell>'
        if isinstance(cell, str)
        else f'{start}"float" office:value="{cell}"/>'
        for cell in cells
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{inner}</table:table-row>'


def parquet(columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


SHEET = [
    ["code", "ratio", "typed", "on", "day", "region"],
    ["007", 1.125, "1,5", True, datetime.date(2024, 2, 1), "NA"],
    ["012", 2.375, "2,25", False, datetime.datetime(2024, 3, 4, 12, 30), "EU"],
]


def test_a_sheet_keeps_its_codes_numbers_and_dates_wherever_it_starts():
    data = xlsx({"Read me": [["Notes"]], "Data": SHEET}, corner=(3, 2))
    table = read_table(data)
    assert table.frame.values.tolist() == [
        ["007", 1.125, 1.5, True, pd.Timestamp("2024-02-01"), "NA"],
        ["012", 2.375, 2.25, False, pd.Timestamp("2024-03-04 12:30"), "EU"],
    ]
    assert (table.reading.used.sheet, table.reading.used.header_row) == ("Data", 4)
    assert peek(data, table.reading.used).rows[4].startswith("code, ratio")


def test_xls_reads_the_same_as_xlsx_and_is_refused_when_cut_short():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet, dated = book.add_sheet("Data"), xlwt.easyxf(num_format_str="dd/mm/yyyy hh:mm")
    for row, cells in enumerate(SHEET):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, *[dated] * isinstance(cell, datetime.date))
    book.save(file)
    data = file.getvalue()
    pd.testing.assert_frame_equal(read_table(data).frame, read_table(xlsx({"Data": SHEET})).frame)
    for length in (8, 600, len(data) // 2):
        with pytest.raises(TableError, match="damaged"):
            read_table(data[:length])


def test_a_sheet_can_be_chosen():
    data = xlsx({"Big": SHEET, "Small": [["a", "b"], [1, 2]], "Empty": []})
    assert list(read_table(data, ReadChoices(sheet="Small")).frame.columns) == ["a", "b"]
    for sheet, cause in (("Empty", "is empty"), ("Other", "no sheet")):
        with pytest.raises(TableError, match=cause):
            read_table(data, ReadChoices(sheet=sheet))


def test_ods_is_read_and_its_empty_padding_is_no_bomb():
    padding = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )
    data = ods(ods_row(["a", "b"]) + ods_row([1.5, "x"], rows=2) + padding)
    assert read_table(data).frame.values.tolist() == [[1.5, "x"]] * 2


def test_parquet_keeps_its_types():
    data = parquet(
        {
            "n": [1, None, 3],
            "single": pa.array([1.125, 0.1, None], pa.float32()),
            "money": [Decimal("1.250"), Decimal("2.500"), None],
            "code": ["007", "012", None],
            "on": [True, None, False],
            "day": [datetime.date(2024, 2, 1), None, None],
            "at": pa.array([0, None, None], pa.timestamp("ns", "UTC")),
            "nothing": [None] * 3,
            "list": [[1], [2], [3]],
        }
    )
    table = read_table(data)
    assert table.frame.iloc[0].tolist()[:-1] == [
        1, 1.125, 1.25, "007", True, pd.Timestamp("2024-02-01"), pd.Timestamp("1970-01-01"),
    ]  # fmt: skip
    assert table.frame.count().tolist() == [2, 2, 2, 2, 2, 1, 1, 0]
    assert "“list”" in table.notes[0]
    assert original_cells(table)["code"].tolist() == ["007", "012", ""]
    assert read_table(data, ReadChoices(kinds=(("n", "text"),))).frame["n"][2] == "3"


def test_the_stated_limits_are_at_least_those_promised():
    assert limits.MAX_BYTES >= 200 * 2**20
    assert limits.MAX_ROWS >= 2_000_000 and limits.MAX_COLUMNS >= 2_000
    docs = (Path(__file__).parents[2] / "docs" / "reading-files.md").read_text(encoding="utf-8")
    for limit in (limits.MAX_BYTES // 2**20, limits.MAX_ROWS, limits.MAX_COLUMNS, limits.MAX_CELLS):
        assert f"{limit:,}" in docs


CAPPED_READER = """
import resource, sys
from pathlib import Path
from forest_core.tables import TableError, read_table
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        read_table(path)
    except TableError as error:
        print(path.name, error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path):
    far_corner = {0: ["a"] * 16_000, 1_000_000: [1]}
    long_text = "x" * 32_000
    files = {
        "rows.csv": b"a,b\n" + b"1,2\n" * (limits.MAX_ROWS + 2_000),
        "columns.csv": (b"a," * limits.MAX_COLUMNS + b"a\n") * 2,
        "one long line.csv": b"1," * 10_000_000,
        "padded lines.csv": (b"1," * 2_000 + b"1\n") * 3 + b"\n" * 4_000_000,
        "far corner.xlsx": xlsx({"S": far_corner}),
        "shared text.xlsx": xlsx({"S": [[long_text] * 200] * 100}),
        "repeats.ods": ods(ods_row([1], rows=1_000_000, columns=16_000)),
        "repeated text.ods": ods(ods_row([long_text], rows=100_000, columns=10)),
        "rows.parquet": parquet({"a": pa.nulls(limits.MAX_ROWS + 1, pa.int8())}),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with (tmp_path / "bytes.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    command = [sys.executable, "-c", CAPPED_READER, str(tmp_path)]
    result = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert result.returncode == 0, result.stderr
    refused = [line for line in result.stdout.splitlines() if "limit" in line]
    assert len(refused) == len(files) + 1, result.stdout


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(TableError, match="unpacks to more"):
        read_table(zipped({"xl/workbook.xml": " " * 2**21}))


def styled_xlsx(rows, formats, change=lambda sheet: None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        styles = [book.add_format({"num_format": code}) for code in formats]
        for index, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write(index, column + 1, cell, styles[column])
        change(sheet)
    return file.getvalue()


def test_a_sheets_times_and_padded_codes_are_exact():
    rows = [["lap", "until", "zip"], [10.55 / 86400, 0.5, 2134], [11.3 / 86400, 1, 10001]]
    frame = read_table(styled_xlsx(rows, ["[h]:mm:ss.00", "h:mm", "00000"])).frame
    assert (frame["lap"] * 3600).tolist() == pytest.approx([10.55, 11.3])
    assert frame[["until", "zip"]].values.tolist() == [[12, "02134"], [24, "10001"]]


@pytest.mark.parametrize(("value", "style"), [(-1e15, "yyyy-mm-dd"), (1e18, "[h]:mm")])
def test_a_date_outside_the_calendar_is_a_plain_refusal(value, style):
    with pytest.raises(TableError, match="outside the calendar"):
        read_table(styled_xlsx([["day"], [value]], [style]))


def test_merged_labels_are_filled_down_and_hidden_rows_are_mentioned():
    def change(sheet):
        sheet.merge_range(1, 1, 2, 1, "oak")
        sheet.set_row(3, options={"hidden": True})

    rows = [["tree", "n"], ["", 1], ["", 5], ["elm", 2], ["", 4]]
    table = read_table(styled_xlsx(rows, ["General"] * 2, change))
    assert original_cells(table)["tree"].tolist() == ["oak", "oak", "elm", ""]
    assert "1 hidden" in " ".join(table.notes)


def test_a_stray_space_does_not_make_a_sheet_the_largest():
    data = xlsx({"New": SHEET, "Old": dict(enumerate(SHEET)) | {999: [" "]}})
    assert read_table(data).reading.used.sheet == "New"


def test_parquets_rarer_types_are_exact():
    key, file = uuid.UUID(int=2**100), io.BytesIO()
    columns = {
        "key": pa.array([key.bytes], pa.uuid()),
        "bytes": [b"\xff\0"],
        "took": pa.array([1500], pa.duration("ms")),
        "until": [datetime.datetime(9999, 12, 31)],
        "month": pa.array(pd.period_range("2020-01", periods=1, freq="M")),
    }
    pq.write_table(pa.table(columns), file, use_deprecated_int96_timestamps=True)
    assert read_table(file.getvalue()).frame.iloc[0].tolist() == [
        str(key), "ff00", 1.5, pd.Timestamp("9999-12-31"), pd.Timestamp("2020-01-01"),
    ]  # fmt: skip


def test_parquet_of_fixed_width_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(TableError, match="unpacks to more"):
        read_table(parquet({"a": pa.array([b"x" * 2000] * 1000, pa.binary(2000))}))
