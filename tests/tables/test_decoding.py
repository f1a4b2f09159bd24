"""Text in the code page of its user's language."""

import sys

import pytest

from forest_core.tables import ReadChoices, read_table

LOCAL = [
    ("ru", "cp1251", "Москва"),
    ("pl-PL", "cp1250", "Łódź"),
    ("zh-CN", "gbk", "北京"),
    ("zh-TW", "big5", "台北"),
    ("ja", "cp932", "東京"),
    ("ko-KR", "cp949", "서울"),
    ("de-DE", "cp1252", "Köln"),
    ("en-GB", "cp1252", "£ shop"),
]


def text_with(town, times):
    return "age,town\n" + "".join(f"{i},{town if i < times else 'Oslo'}\n" for i in range(20))


@pytest.mark.parametrize(("language", "encoding", "town"), LOCAL)
@pytest.mark.parametrize("times", [1, 10])
def test_a_file_reads_right_for_those_who_have_it(language, encoding, town, times):
    for saved_as in (encoding, "utf-8", "utf-16"):
        table = read_table(text_with(town, times).encode(saved_as), ReadChoices(language=language))
        assert table.frame["town"][0] == town


@pytest.mark.skipif(sys.platform == "win32", reason="Windows names its code page itself")
def test_without_a_language_the_systems_is_used(monkeypatch):
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    assert read_table(text_with("Москва", 1).encode("cp1251")).frame["town"][0] == "Москва"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("row", [0, 15])
def test_an_odd_byte_damages_one_cell_and_no_other(encoding, row):
    data = text_with("Malmö", 10).encode(encoding).replace(b"\n%d," % row, b"\n%d,\x81" % row)
    table = read_table(data, ReadChoices(language="en"))
    assert table.frame["town"][1] == "Malmö"
    assert "1 cell has a damaged letter" in " ".join(table.notes)
