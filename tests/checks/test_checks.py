"""The first guess at a plan, the checks, and their fixes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forest_core.checks.table_checks import IMBALANCE, check_table
from forest_core.engine import default_settings, grow_forest
from forest_core.features.prepare import prepare
from forest_core.tables import Plan, TableError, possible_tasks, read_table, suggest_plan

N = 300
SAINTS = Path(__file__).parents[2] / "assets" / "examples" / "saints.csv"


def table_of(n=N, **columns):
    random = np.random.default_rng(1)
    base = {"u": random.normal(size=n), "v": random.normal(size=n)}
    columns.setdefault("target", np.resize(["no", "yes"], n))
    return read_table(pd.DataFrame(base | columns).to_csv(index=False).encode())


def findings(table, plan=None):
    return {finding.key: finding for finding in check_table(table, plan or suggest_plan(table))}


def fix_and_undo(table, key):
    """The plan after the fix, having checked that the same finding then takes it back."""
    plan = suggest_plan(table)
    before = findings(table)[key]
    after = findings(table, before.plan)[key]
    assert after.fixed != before.fixed and after.plan == plan
    return before.plan


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_the_saints_keep_every_column():
    table = read_table(SAINTS)
    plan = suggest_plan(table)
    assert (plan.target, plan.task, plan.excluded) == ("SaintsWon", "classification", ())
    assert list(findings(table)) == ["few rows"]


def test_ids_and_constants_are_left_out_but_distinct_measurements_are_not(random):
    table = table_of(
        row=np.arange(N),
        customerID=random.permutation(N) + 5000,
        order_number=random.choice(90_000, N, replace=False) + 10_000,
        remark=[f"the customer said thing number {i} today" for i in range(N)],
        same="x",
        salary=random.choice(90_000, N, replace=False) + 10_000,
        amount_paid=random.permutation(N),
        year=np.arange(N) + 1700,
        store_id=random.integers(0, 9, N),
        flag=np.resize(["x", "", ""], N),
    )
    assert suggest_plan(table).excluded == ("customerID", "order_number", "row", "same")
    assert "row" not in fix_and_undo(table, "unusable row").excluded
    assert len(findings(table)) == 4


def test_a_near_unique_text_column_is_left_out_with_the_reason():
    table = table_of(3000, ticket=[f"T-{i % 2900}x" for i in range(3000)])
    assert [feature.name for feature in prepare(table, suggest_plan(table)).features] == ["u", "v"]
    assert "different in most rows" in findings(table)["unusable ticket"].message


def test_an_awkward_name_stays_literal():
    name = 'R&D "spend" <5\\'
    table = table_of(**{name: np.resize([1.5, 2.5], N)})
    assert prepare(table, suggest_plan(table)).features[2].name == name
    assert name in findings(table)[f"leak alone {name}"].message


def test_a_rule_prints_a_date():
    days = pd.date_range("2024-01-01", periods=20, freq="2D")
    frame = pd.DataFrame({"day": days.strftime("%d/%m/%Y"), "late": days > "2024-01-20"})
    table = read_table(frame.to_csv(index=False).encode())
    dataset = prepare(table, suggest_plan(table))
    tree = grow_forest(dataset, replace(default_settings(dataset), bootstrap=False), 1).trees[0]
    assert "2024-01-" in tree.split(0).question()


@pytest.mark.parametrize(
    ("values", "task", "choices"),
    [([0, 1], "classification", 2), (range(3, 10), "regression", 2), (range(N), "regression", 1)],
)
def test_the_task_is_guessed(values, task, choices):
    table = table_of(target=np.resize(values, N))
    assert suggest_plan(table, "target").task == task
    assert len(possible_tasks(table, "target")) == choices


def test_leaks_are_flagged_and_not_removed(random):
    answer = random.random(N) < 0.3
    table = table_of(
        refund=np.where(answer, 5, 0) + random.random(N),
        reason=np.where(answer, random.choice(["a", "b"], N), "c"),
        closed=np.where(answer, random.random(N), np.nan),
        useful=answer + random.normal(0, 0.5, N),
        target=answer,
    )
    assert suggest_plan(table).excluded == ()
    found = findings(table)
    assert list(found) == ["leak alone refund", "leak alone reason", "leak blanks closed"]
    assert all(finding.serious for finding in found.values())
    assert fix_and_undo(table, "leak blanks closed").excluded == ("closed",)


def test_a_sum_is_flagged_but_a_good_noisy_fit_is_not(random):
    net, tax = random.normal(100, 20, (2, N)).round(2)
    exact = table_of(net=net, tax=tax, target=(net + tax).round(1))
    assert "sum of “net” and “tax”" in findings(exact)["leak sum net"].message
    assert not findings(table_of(net=net, tax=tax, target=net + tax + random.normal(0, 3, N)))


def test_noise_in_a_wide_table_is_no_leak(random):
    noise = {f"x{i}": random.normal(size=40) for i in range(100)}
    assert not findings(table_of(40, **noise, target=random.normal(size=40)))


def test_copies_are_flagged_but_chance_matches_are_not(random):
    frame = table_of().frame
    copied = read_table(pd.concat([frame, frame[:60]]).to_csv(index=False).encode())
    assert "60 rows" in findings(copied)["repeats"].message
    assert prepare(copied, fix_and_undo(copied, "repeats")).row_numbers.tolist() == list(range(N))
    assert not findings(table_of(u=random.integers(0, 3, N), v=random.integers(0, 3, N)))


def test_rare_classes_imbalance_and_blank_targets():
    table = table_of(target=["a"] * 275 + ["b"] * 15 + ["c"] * 3 + [""] * 7)
    assert list(findings(table)) == ["blank targets", "rare classes", IMBALANCE]
    without_rare = prepare(table, fix_and_undo(table, "rare classes"))
    assert (without_rare.target.labels, without_rare.n_blank_targets) == (("a", "b"), 7)
    with_blanks = prepare(table, fix_and_undo(table, "blank targets"))
    assert (with_blanks.n_rows, with_blanks.n_classes) == (N, 4)


@pytest.mark.parametrize(
    ("text", "plan", "cause"),
    [
        ("a\n1\n2\n", None, "only one column"),
        ("a,b\n1,2\n", None, "only one row"),
        ("a,b,won\n1,4,yes\n2,3,yes\n", Plan("won", "classification"), "only one class"),
        ("a,b\n1,\n2,\n", Plan("b", "regression"), "blank in every row"),
        ("a,b\n1,x\n2,y\n", Plan("b", "regression"), "holds words"),
        ("a,b\n1,x\n2,y\n", Plan("c", "regression"), "no column “c”"),
        ("a,b\n1,x\n1,y\n", None, "No column is left"),
        ("a,b\n" + "".join(f"{i % 7},{i}\n" for i in range(101)), Plan("b", "classification"),
         "100 classes"),
    ],
)  # fmt: skip
def test_a_table_that_cannot_be_learned_from_names_the_cause(text, plan, cause):
    table = read_table(text.encode())
    with pytest.raises(TableError, match=cause):
        prepare(table, plan or suggest_plan(table))


@pytest.mark.parametrize(("name", "target"), [("Mist.csv", "mist"), ("air.csv", "haze")])
def test_a_column_named_like_its_file_is_the_likely_target(name, target):
    table = read_table(b"gust,mist,haze\n1.5,3.1,20\n2.5,4.2,70\n0.5,9.3,40\n", name=name)
    assert suggest_plan(table).target == target


def test_a_column_that_only_names_the_rows_is_not_the_likely_target():
    rows = "".join(f"{n * 1.5},{n * n},{name}\n" for n, name in enumerate("abcdef"))
    assert suggest_plan(read_table(f"cost,output,sector\n{rows}".encode())).target == "output"
