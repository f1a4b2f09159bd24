import pytest
from hypothesis import given
from hypothesis import strategies as st

from forest_core.sections.blocks import Bullets, Measure, Measures, Sentence
from forest_core.sections.markdown import as_markdown, escaped
from tests.sections.studies import rendered

PIECES = [*"\\`*_[]()<>#|~$&;:!-+=.@/ \n1aé", "&amp;", "www.", "<b>", "1. ", "```"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join).filter(str.strip))
def test_any_text_reads_as_it_was_written(words):
    shown = rendered(escaped(words))
    assert shown.found == [" ".join(words.split())] and shown.tags <= {"p", "code"}


@pytest.mark.parametrize("word", ["http://a.test/b", "www.a.test", "ann@a.test", ":smile:"])
def test_what_a_viewer_would_act_on_is_code(word):
    assert escaped(f"see {word}") == f"see ` {word} `"


def test_ordinary_names_and_figures_are_left_alone():
    words = "42.5% where bill_length_mm is over 3 (R&D, 1,200 rows): “Yes”."
    assert escaped(words) == words


def test_lists_and_tables_keep_their_shape_and_legends_and_empty_parts_go():
    blocks = [
        Bullets(["- one", "two"]),
        Measures([Measure("a|b", "9%", "ann@a|b", "AUC")]),
        Sentence("The dashes are guessing.", "legend"),
    ]
    assert as_markdown({"Score": blocks, "Nothing": []}).splitlines() == [
        "## Score",
        "",
        r"- \- one",
        "- two",
        "",
        "|  |  |  |",
        "|---|---|---|",
        r"| a\|b | 9% | ` ann@a\|b ` |",
    ]
