"""Each step against an answer worked out by hand, and its replay on new rows."""

import numpy as np
import pandas as pd
import pytest

from forest_core.tables import read_table
from forest_core.tables.shaping import (
    Bands,
    BlankCodes,
    Condition,
    Filter,
    Formula,
    Recode,
    Rename,
    StepError,
    even_edges,
    history,
    missing_columns,
    replay,
    shape,
    to_read_like,
)

TABLE = read_table(
    b"age,town,seen,score\n"
    b"17,Leeds,2024-01-31 09:00,1\n"
    b"18,York,2024-02-01 10:00,99\n"
    b",Hull,2024-02-02 11:00,3\n"
    b"65,,,2\n"
    b"40,York,2024-01-01 12:00,3\n"
)


def cells(table, name):
    return [None if pd.isna(cell) else cell for cell in table.frame[name]]


def new_rows(shaped, text):
    return replay(shaped, read_table(text, like=to_read_like(shaped)))


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (("age", "is at least", ("18",)), [1, 3, 4]),
        (("age", "is between", ("40", "18")), [1, 4]),
        (("age", "is at most", ("1700%",)), [0]),
        (("age", "is not", ("17",)), [1, 2, 3, 4]),
        (("town", "is", ("York", "Hull")), [1, 2, 4]),
        (("town", "does not contain", ("L",)), [1, 3, 4]),
        (("town", "is blank"), [3]),
        (("seen", "is after", ("2024-01-31",)), [1, 2]),
        (("seen", "is", ("2024-01-31",)), [0]),
        (("seen", "is before", ("2024-01-31 10:00",)), [0, 4]),
    ],
)
def test_filtered_rows_keep_their_numbers(condition, rows):
    conditions = (Condition(*condition),)
    assert shape(TABLE, [Filter(conditions)]).frame.index.tolist() == rows
    dropped = shape(TABLE, [Filter(conditions, "drop")])
    assert dropped.frame.index.tolist() == [row for row in range(5) if row not in rows]
    assert set(dropped.frame["town"].cat.categories) == set(dropped.frame["town"].dropna())


def test_a_step_says_what_it_does_and_did():
    either = Filter((Condition("age", "is less than", ("18",)), Condition("town", "is blank")))
    either = Filter(either.conditions, "drop", "or")
    assert either.words == "Drop the rows where “age” is less than 18 or “town” is blank"
    assert history(shape(TABLE, [either]))[0].effect == "Keeps 3 of 5 rows, and drops 2."


def test_merging_and_ordering():
    step = Recode("town", (("Leeds", "West"), ("York", "West")), ("West", "Hull"))
    shaped = shape(TABLE, [step])
    assert cells(shaped, "town") == ["West", "West", "Hull", None, "West"]
    assert shaped.frame["town"].dtype == pd.CategoricalDtype(["West", "Hull"], ordered=True)
    assert cells(new_rows(shaped, b"town,age\nyork,1\nBath,2\n"), "town") == ["West", "Bath"]


def test_a_scale_keeps_its_order_under_new_words():
    table = read_table(b"mood,n\nHigh,1\nLow,2\nMedium,3\nLow,4\n")
    mood = shape(table, [Recode("mood", (("Low", "Sad"), ("High", "Glad")))]).frame["mood"]
    assert mood.dtype == pd.CategoricalDtype(["Sad", "Medium", "Glad"], ordered=True)


def test_bands_are_fixed_and_open_at_the_ends():
    shaped = shape(TABLE, [Bands("age", (18, 65))])
    middle = "18 to under 65"
    assert cells(shaped, "age") == ["under 18", middle, None, "65 or more", middle]
    assert shaped.frame["age"].cat.categories.tolist() == ["under 18", middle, "65 or more"]
    assert cells(new_rows(shaped, b"age,town\n-5,a\n900,b\n"), "age") == ["under 18", "65 or more"]


def test_even_edges_are_round_and_even():
    numbers = pd.Series(np.random.default_rng(0).lognormal(10, 1, 4000))
    edges = even_edges(numbers, 4)
    assert all(edge % 100 == 0 for edge in edges)
    assert np.bincount(np.searchsorted(edges, numbers)) == pytest.approx([1000] * 4, abs=100)
    assert even_edges(pd.Series([0] * 90 + [7] * 10), 4) == (7,)


def test_blank_codes_serve_numbers_and_words():
    shaped = shape(TABLE, [BlankCodes(("score", "town"), ("99", "Hull"))])
    assert cells(shaped, "score") == [1, None, 3, 2, 3]
    assert cells(shaped, "town") == ["Leeds", "York", None, None, "York"]
    assert cells(new_rows(shaped, b"age,score\n1,99\n2,4\n"), "score") == [None, 4]
    assert cells(TABLE, "score")[1] == 99


def test_new_rows_all_stay_and_may_use_either_name():
    adults = Filter((Condition("age", "is at least", ("18",)),))
    shaped = shape(TABLE, [adults, Rename("age", "Years"), Formula("Months", "Years * 12")])
    for name in (b"age", b"Years"):
        rows = new_rows(shaped, name + b",Months\n10,0\n20,0\n")
        assert cells(rows, "Months") == [120, 240]
        assert rows.filtered_out.tolist() == [True, False]
    lacking = new_rows(shaped, b"town,Months\nYork,5\nHull,6\n")
    assert missing_columns(lacking, ["Months", "town", "score"]) == ["age", "score"]


def test_the_digest_follows_the_steps_however_they_were_reached():
    first, second = Formula("twice", "age * 2"), Bands("twice", (50,))
    direct, partly = shape(TABLE, [first, second]), shape(TABLE, [first])
    assert shape(partly, [first, second]).digest == direct.digest
    assert len({TABLE.digest, partly.digest, direct.digest}) == 3
    assert shape(direct, []) is TABLE


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Filter((Condition("age", "is more than", ("99",)),)), "No row would be left"),
        (Filter((Condition("age", "is more than", ("old",)),)), "holds numbers"),
        (Filter((Condition("seen", "is after", ("soon",)),)), "holds dates"),
        (Filter((Condition("age", "is between", ("1",)),)), "Finish the condition"),
        (Filter((Condition("town", "is", ("Bath",)),)), "no value “Bath”"),
        (Recode("town", order=("York", "Bath")), "no value “Bath”"),
        (Bands("town", (1,)), "does not hold numbers"),
        (Bands("age", (5, 5)), "must rise"),
        (Bands("age", (5,), ("a", "a")), "2 different names"),
        (Rename("age", "town"), "already a column"),
        (Rename("height", "h"), "no column “height”"),
        (Formula(" ", "age"), "Give the column a name"),
    ],
)
def test_steps_that_make_no_sense_are_refused(step, message):
    with pytest.raises(StepError, match=message):
        shape(TABLE, [step])
