"""Formulas against a spreadsheet's answers, and their mistakes."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forest_core.tables import TableError, read_table
from forest_core.tables.shaping import Formula, StepError, shape
from forest_core.tables.shaping.formulas import evaluate, values
from forest_core.tables.shaping.formulas.functions import FUNCTIONS, OPERATORS

TABLE = read_table(
    b"a,Unit price,Name,Joined,Left,Member,Paid (net) [x]\n"
    b'1,2.5,"Braund, Mr. Owen",2020-01-31,2021-01-30,Yes,10\n'
    b'-4,,"Smith, Mrs. Ann",2020-02-29,2024-02-29,No,20\n'
    b"0,1.005,,,2022-06-01,,35\n"
)
_ = None


def column(formula):
    cells = shape(TABLE, [Formula("new", formula)]).frame["new"]
    return [None if pd.isna(cell) else cell for cell in cells]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=a + 2 * 3", [7, 2, 6]),
        ("-a^2", [1, 16, 0]),
        ("2^3^2 - a - 1", [62, 67, 63]),
        ("unit price * a", [2.5, _, 0]),
        ("[Paid (net) [x]]] * 10%", [1, 2, 3.5]),
        ("8 / a", [8, -2, _]),
        ("IFERROR(8 / a; 0)", [8, -2, 0]),
        ("SQRT(a)", [1, _, 0]),
        ("[Unit price] ^ 0", [1, _, 1]),
        ("ROUND([Unit price])", [3, _, 1]),
        ("ROUND([Unit price], 2)", [2.5, _, 1.01]),
        ("ROUND(a * 125, -1)", [130, -500, 0]),
        ("MOD(a, 3)", [1, 2, 0]),
        ("AVERAGE(a, [Unit price])", [1.75, -4, 0.5025]),
        ("MAX(a, [Unit price])", [2.5, -4, 1.005]),
        ("a * 0.1 + 0.2 = 0.3", [True, False, False]),
        ("(a > 0) + (a >= 0)", [2, 0, 1]),
        ('IF([Unit price] > 2, "dear", "cheap")', ["dear", _, "cheap"]),
        ('IF([Unit price] = "", 0, a)', [1, 0, 0]),
        ('IF(a < 0, "", a)', [1, _, 0]),
        ('IF(a < 0, "owes", a)', ["1", "owes", "0"]),
        ('IFS(a > 0, "up", a < 0, "down")', ["up", "down", _]),
        ("IF(Member, 1, 2)", [1, 2, _]),
        ('Member <> "YES"', [False, True, True]),
        ("AND(a >= 0, [Unit price] > 2)", [True, False, False]),
        ("OR(a >= 0, [Unit price] > 2)", [True, _, True]),
        ("Left - Joined", [365, 1461, _]),
        ('DATEDIF(Joined, Left, "Y")', [0, 4, _]),
        ('DATEDIF(Joined, Left, "m")', [11, 48, _]),
        ("YEAR(Joined + 335) * 100 + MONTH(Joined + 335)", [202012, 202101, _]),
        ("WEEKDAY(Left)", [7, 5, 4]),
        ("DAYS(DATE(2020, 14, 0), Joined)", [366, 337, _]),
        ('Joined > "2020-02-01"', [False, True, _]),
        ("Left + 1e300", [_, _, _]),
        ('LEFT(Name, FIND(",", Name) - 1)', ["Braund", "Smith", _]),
        ('TEXTBEFORE(TEXTAFTER(Name, ", "), ".")', ["Mr", "Mrs", _]),
        ('UPPER(MID(Name, 2, 2)) & "-" & a & RIGHT(Name)', ["RA-1n", "MI--4n", "-0"]),
        ('ISNUMBER(SEARCH("MRS", Name))', [False, True, False]),
        ('LEN(SUBSTITUTE(Name, " ", ""))', [14, 13, 0]),
        ('VALUE(a & "0")', [10, -40, 0]),
        ('"" & Joined', ["2020-01-31", "2020-02-29", _]),
    ],
)
def test_answers(formula, expected):
    assert column(formula) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "is empty"),
        ("a +", "stops too soon"),
        ("ROUND(a", "closing bracket “)” is missing"),
        ("a)", "too many"),
        ('a & "x', "no closing quotation mark"),
        ("a * 1,5", "decimal point"),
        ("Unit prise * 2", "Did you mean [Unit price]?"),
        ("IF(Member = Maybe, 1, 0)", "quotation marks"),
        ("RUOND(a)", "Did you mean ROUND?"),
        ("MID(Name, 1)", "Write it as MID(text, start, count)"),
        ("Name * 2", "needs a number, but “Name” is text"),
        ("YEAR(a)", "needs a date"),
        ("a > 1 AND a < 5", "AND(first, second)"),
        ("1 < a < 5", "AND(first, second)"),
        ("TODAY() - Joined", "from day to day"),
        ("1 + 1", "uses no column"),
        ("__import__('os')", "There is no function"),
        ("open(Name)", "There is no function"),
        ("a.real", "There is no column"),
        ("-" * 3000 + "a", "too many steps"),
        ("SUM(" + "a," * 500 + "a)", "at most 400 parts"),
        ("a" * 5000, "at most 4,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_get_plain_messages(formula, message):
    with pytest.raises(StepError) as caught:
        column(formula)
    assert message in caught.value.reason


def test_huge_results_are_blank():
    assert column("9^9^9^9^9^9 + a") == [_, _, _]
    assert column("(" * 1500 + "a" + ")" * 1500) == [1, -4, 0]
    growing = "SUBSTITUTE(" * 12 + "Name" + f', "n", "{"n" * 200}")' * 12
    assert column(growing) == [_, _, _]


def test_work_on_text_is_bounded(monkeypatch):
    monkeypatch.setattr(values, "_ALLOWANCE", 2_000)
    with pytest.raises(StepError, match="too much text"):
        column("&".join(["Name"] * 30))


def test_blocks_of_rows_join_up(monkeypatch):
    formulas = ['IF(a > 0, Name, "other")', "Left - Joined", "a > 0"]
    whole = list(map(column, formulas))
    monkeypatch.setattr(evaluate, "_BLOCK_ROWS", 2)
    assert list(map(column, formulas)) == whole


_ATOMS = ["a", "[Unit price]", "Name", "Joined", "Member", '""', '"Y"', "TRUE", "-1e308", "2"]
_FORMULAS = st.recursive(
    st.sampled_from(_ATOMS),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(list(OPERATORS)), inner)
        | st.builds(
            "{}({})".format,
            st.sampled_from(list(FUNCTIONS)),
            st.lists(inner, min_size=1, max_size=3).map(", ".join),
        )
    ),
    max_leaves=6,
)


@settings(max_examples=400, deadline=None, derandomize=True)
@given(_FORMULAS | st.text('a1 +-*(),"[]<=&%.', max_size=8))
@pytest.mark.filterwarnings("error")
def test_any_formula_gives_a_column_or_a_message(formula):
    try:
        assert len(column(formula)) == 3
    except TableError as error:
        assert str(error).endswith((".", "?"))
