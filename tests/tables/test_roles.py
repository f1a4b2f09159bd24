import numpy as np
import pandas as pd
import pytest

from forest_core.tables import read_table, suggest_plan
from forest_core.tables.roles.contents import content_of
from forest_core.tables.roles.unusable import identifying_column, survey_weight, unusable_columns
from forest_core.tables.scales import Scale, scale_of

RNG = np.random.default_rng(0)


def read(frame, **options):
    return read_table(frame.to_csv(index=False, **options).encode(), name="table.csv")


def pairs(firsts, seconds, joint=" ", n=300):
    rng = np.random.default_rng(1)
    return [f"{rng.choice(firsts.split())}{joint}{rng.choice(seconds.split())}" for _ in range(n)]


@pytest.mark.parametrize(
    "steps",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
        "Very dissatisfied|Somewhat dissatisfied|Neutral|Somewhat satisfied|Very satisfied",
        "Not at all important|Not very important|Slightly important|Very important",
        "Strongly oppose|Oppose|Support|Strongly support",
        "Much worse|Worse|About the same|Better",
        "LOW|MEDIUM|HIGH",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "Under 18|18–24|25–34|55+",
        "Less than $25,000|$25,000 to $49,999|$50,000 - $99,999|$100,000 or more",
        "<10k|10-20k|20k-100k|>100k",
        "None|Less than 6 months|6-12 months|1-2 years|More than 2 years",
        "0|1|2|3+",
        "1 - Hated it|2|3|10 - Loved it",
        "Mon|Tues|Thursday|Sun",
        "jan|feb|sept|dec",
    ],
)
def test_scales_are_put_in_order(steps):
    column = pd.Series([*steps.split("|"), "Don’t know"], dtype="category")
    assert scale_of(column) == Scale(tuple(steps.split("|")), ("Don’t know",))


@pytest.mark.parametrize(
    "levels",
    [
        "North|South|East",
        "Low|High|Blue",
        "Agree|Satisfied|Likely",
        "2.1|2.10|2.2",
        "1-0|2-1|0-0",
        "1-10|5-15|8-20",
        "1 - North|2 - South|3 - East",
        "S|C|Q",
        "Yes|No|Don't know",
    ],
)
def test_other_words_have_no_order(levels):
    assert scale_of(pd.Series(levels.split("|"), dtype="category")) is None


@pytest.mark.parametrize(
    ("name", "cells", "content"),
    [
        ("Ways", ["App", "App, Web", "Web, Shop", "Shop", "App, Web, Shop"] * 9, "answers"),
        ("Place", pairs("Leeds York Bath", "UK US", ", "), "categories"),
        ("Pay", ["$1,000-$2,000", "$2,000-$3,000", "$3,000-$4,000"] * 9, "categories"),
        ("name", pairs("Skoda Ford Audi Fiat", "1.2 1.5 2.0 X3 A4 GT RS Van"), "names"),
        ("name", pairs("Anna John Wei Omar Maria", "Berg Diaz Okafor Li Novak"), "people"),
        ("Who", pairs("Berg Diaz Okafor Li Novak", "Aki Bo Cy Di Ed", ", Mr. "), "people"),
        ("Surname", ["Berg", "Diaz", "Okafor", "Li", "Novak"] * 30, "people"),
        ("Contact", pairs("a b c", "example.org example.com", "@"), "people"),
        ("Sales rep", pairs("Anna John", "Berg Diaz"), "categories"),
        ("Why", [f"it was {i} days late again" for i in range(40)], "text"),
        (
            "Comment",
            ["it was late again", "all was very good", "no more to say"] * 50,
            "categories",
        ),
    ],
)
def test_what_a_column_of_words_holds(name, cells, content):
    assert content_of(name, pd.Series(cells, dtype="category")) == content


@pytest.mark.parametrize(
    ("name", "mean", "scales", "is_weight"),
    [
        ("weight", 1.1, True, True),
        ("weight", 1.0, False, True),
        ("Sampling_Weight", 900, False, True),
        ("weight", 72, True, False),
        ("weight", 0.8, False, False),
    ],
)
def test_a_survey_weight_is_told_from_a_body_weight(name, mean, scales, is_weight):
    weights, words = RNG.lognormal(0, 0.3, 90), ["Low", "Medium", "High"] if scales else [*"abc"]
    frame = pd.DataFrame(
        {name: weights * mean / weights.mean(), "Q1": words * 30, "Q2": words * 30}
    )
    assert (survey_weight(read(frame)) == name) == is_weight
    assert (name in suggest_plan(read(frame)).excluded) == is_weight


def test_an_unnamed_id_is_left_out_and_the_class_beside_it_is_the_target():
    frame = pd.DataFrame({"id": RNG.integers(10**5, 10**7, 60), "class": [*"MB"] * 30})
    frame[[*"abcde"]] = RNG.normal(size=(60, 5))
    plan = suggest_plan(read(frame, header=False))
    assert (plan.target, plan.excluded) == ("Column 2", ("Column 1",))
    assert not unusable_columns(read(frame.assign(id=frame.id // 100 * 100), header=False))


def test_repeated_rows_do_not_hide_an_id():
    frame = pd.DataFrame({"Customer ID": [f"C{i}" for i in range(40)], "x": RNG.normal(size=40)})
    table = read(pd.concat([frame, frame[:15]]).assign(y=lambda rows: rows.x > 0))
    assert unusable_columns(table) == {"Customer ID": "identifier"}
    assert identifying_column(table) == "Customer ID"


def test_a_constant_last_column_is_not_the_guess():
    frame = pd.DataFrame({"x": RNG.normal(size=30), "Churn": ["Yes", "No"] * 15, "Cancelled": "No"})
    assert suggest_plan(read(frame)).target == "Churn"
    assert identifying_column(read(frame)) is None
