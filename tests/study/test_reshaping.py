"""A study with shaping steps: replayed, saved, and followed by what was decided."""

import io
import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core import open_study
from forest_core.evaluation.decisions import Threshold
from forest_core.export import load_work, save_work
from forest_core.export.spreadsheets import to_csv
from forest_core.study.decisions import ListChoices
from forest_core.study.files import as_file
from forest_core.study.predictions import (
    OUTSIDE_FILTER,
    blank_target_rows,
    chance_column,
    score_out_of_bag,
    score_rows,
)
from forest_core.tables import NewCase, TableError
from forest_core.tables.shaping import (
    Bands,
    BlankCodes,
    Condition,
    Filter,
    Formula,
    Recode,
    Rename,
    even_edges,
    every_row,
)
from forest_core.tables.shaping.formulas.syntax import as_reference
from forest_core.tables.shaping.rows import tests_for as suitable_tests
from forest_core.tables.words import label_of
from tests.study.lists import scored_sheet


def members(n=60):
    rng = np.random.default_rng(0)
    age = rng.integers(10, 80, n)
    frame = pd.DataFrame(
        {
            "Member ID": rng.permutation(n) * 7 + 1000,
            "age": age,
            "fee paid": (age * 1.5 + rng.normal(0, 9, n)).round(2),
            "town": rng.choice(["Leeds", "York", "Hull", "Bath"], n),
            "rating": rng.choice([1, 2, 3, 99], n),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
            "online": rng.choice(["Yes", "No"], n),
            "renewed": (age + rng.normal(0, 15, n) > 45).astype(int),
        }
    )
    gappy = ["fee paid", "town", "joined", "online"]
    frame[gappy] = frame[gappy].mask(rng.random((n, 4)) < 0.1)
    return frame


def csv(frame):
    return frame.to_csv(index=False).encode()


FRAME = members()
ADULTS = Filter((Condition("age", "is at least", ("18",)),))
FORMULAS = [
    "{0} * 2 - {1}",
    "{0} - {1}",
    "ROUND({0} / {1}, 1)",
    "IF({0} > {1}, {1}, {0})",
    'IF({0} = "", "none", LEFT({1}, 2))',
    '{0} & "/" & {1}',
    "OR({0}, ISBLANK({1}))",
    "MONTH({0} + 20)",
    "LEN({0})",
]


@pytest.fixture(scope="module")
def study():
    return open_study(csv(FRAME), target="renewed").with_trees(4)


def random_step(table, rng):
    name, other = rng.sample(list(table.frame.columns), 2)
    column = table.frame[name]
    values = [label_of(cell) for cell in column.dropna()] or ["1"]
    distinct, test = sorted(set(values)), rng.choice(suitable_tests(column))
    needed = 0 if "blank" in test else 1 + (test == "is between")
    condition = Condition(name, test, tuple(rng.choices(values, k=needed)))
    formula = rng.choice(FORMULAS).format(as_reference(name), as_reference(other))
    steps = [
        Filter((condition,), rng.choice(["keep", "drop"])),
        *[Formula(f"made {rng.random():.3f}", formula)] * 3,
        Recode(name, tuple((v, rng.choice(["p", "q", ""])) for v in distinct[:3])),
        Recode(name, order=tuple(rng.sample(distinct, len(distinct))[:5])),
        BlankCodes((name, other), (rng.choice(values),)),
        Rename(name, rng.choice(["age", "town", f"{name} [2]"])),
    ]
    if column.dtype.kind in "if":
        steps.append(Bands(name, even_edges(column, 3)))
    return rng.choice(steps)


def plain(frame):
    return frame.astype(object).map(lambda c: "" if pd.isna(c) else label_of(c)).to_dict("split")


@pytest.mark.parametrize("seed", range(15))
def test_any_steps_give_the_same_replayed_reopened_and_row_by_row(study, seed):
    rng = random.Random(seed)
    while len(study.steps) < 6:
        with suppress(TableError):
            shaped = study.with_step(random_step(study.table, rng))
            study = shaped if shaped.dataset.n_rows >= 10 else study
    table, expected = study.table.frame, study.predict(csv(FRAME))
    replayed = study.read_like(as_file(csv(FRAME)))
    assert len(expected) == len(replayed.frame) == len(FRAME)
    assert plain(replayed.frame.loc[table.index]) == plain(table)
    assert plain(every_row(study.table).frame) == plain(replayed.frame)
    assert np.flatnonzero(~replayed.filtered_out).tolist() == table.index.tolist()

    reopened = load_work(save_work(study))
    assert reopened == study
    pd.testing.assert_frame_equal(reopened.table.frame, table)
    pd.testing.assert_frame_equal(reopened.predict(csv(FRAME)), expected)

    for row in rng.sample(range(len(FRAME)), 4):
        alone = csv(FRAME.iloc[[row]])
        cells = study.read_like(as_file(alone)).frame
        assert plain(cells)["data"] == plain(replayed.frame.iloc[[row]])["data"]
        assert study.predict(alone).iloc[0].tolist() == pytest.approx(expected.iloc[row].tolist())


def test_a_filter_trains_as_if_the_rows_were_deleted_and_keeps_their_numbers(study):
    adults, kept = study.with_step(ADULTS), FRAME[FRAME["age"] >= 18]
    assert adults.dataset.row_numbers.tolist() == kept.index.tolist()
    assert adults.dataset.labels_of([0, -1]) == kept["Member ID"].iloc[[0, -1]].astype(str).tolist()
    deleted = open_study(csv(kept), target="renewed").with_trees(4)
    pd.testing.assert_frame_equal(adults.predict(FRAME), deleted.predict(FRAME))


def test_filtered_rows_are_scored_and_downloads_keep_the_files_cells(study):
    for step in (ADULTS, Bands("age", (40,)), Rename("town", "Place"), Formula("x", "rating * 2")):
        study = study.with_step(step)
    for scored in (
        score_out_of_bag(study.forest, study.table),
        score_rows(study.forest, study.read_like(as_file(csv(FRAME)))),
    ):
        saved = pd.read_csv(io.BytesIO(to_csv(scored_sheet(scored))), dtype=str)
        own = pd.read_csv(io.BytesIO(csv(FRAME)), dtype=str)
        pd.testing.assert_frame_equal(saved[own.columns], own)
        young = FRAME["age"] < 18
        assert saved["Prediction notes"].str.contains(OUTSIDE_FILTER).equals(young)
        assert set(saved["Predicted renewed"][young]) <= {"0", "1"}


def test_rows_with_no_answer_survive_a_filter_on_the_answer():
    study = open_study(csv(FRAME), target="fee paid")
    study = study.with_step(Filter((Condition("fee paid", "is more than", ("0",)),)))
    unanswered = np.flatnonzero(FRAME["fee paid"].isna())
    assert blank_target_rows(study.table, study.dataset).tolist() == unanswered.tolist()


def test_a_column_made_from_the_target_is_never_used_or_asked_for(study):
    for step in (Formula("a", "renewed + age"), Formula("b", "a * 2"), Rename("renewed", "Stays")):
        study = study.with_step(step)
    study = study.with_column("b", used=True)
    assert {"a", "b"}.isdisjoint(study.dataset.encoder.names)
    assert any("“a” and “b” are worked out from “Stays”" in f.message for f in study.findings)
    assert len(study.predict(FRAME.drop(columns="renewed"))) == len(FRAME)
    assert "b" in study.with_target("town").dataset.encoder.names


def test_what_the_target_is_made_from_starts_left_out(study):
    study = study.with_step(Formula("Senior", "age >= 60")).with_target("Senior")
    study = study.with_step(Formula("Months", "age * 12"))
    assert {"age", "Months"} <= set(study.plan.excluded)
    brought_back = study.with_column("age", used=True)
    assert any(f.serious and "“age” holds part" in f.message for f in brought_back.findings)
    assert study.without_step(0).plan.target == "renewed"


def test_new_rows_are_asked_for_the_files_columns(study):
    study = study.with_step(Formula("Months", "age * 12")).with_column("age", used=False)
    with pytest.raises(TableError, match="no column named “age”"):
        study.predict(FRAME.drop(columns="age"))


def test_new_rows_whose_identifiers_are_text_pass_a_filter_but_not_a_formula(study):
    lettered = FRAME.assign(**{"Member ID": [f"N-{row}" for row in FRAME.index]})
    study = study.with_step(Filter((Condition("Member ID", "is at least", ("1100",)),)))
    assert len(study.predict(lettered)) == len(FRAME)
    with pytest.raises(TableError, match="another kind of value"):
        study.with_step(Formula("Odd", "MOD([Member ID], 2)")).predict(lettered)


def test_decisions_follow_renames_there_and_back(study):
    study = study.with_column("rating", used=False).with_threshold(Threshold(1, 0.3))
    study = study.with_plan(replace(study.plan, new_case=NewCase("town", chosen=True)))
    renamed = study
    for old, new in {"renewed": "Y", "rating": "R", "town": "T", "Member ID": "Who"}.items():
        renamed = renamed.with_step(Rename(old, new))
    assert (renamed.plan.target, renamed.plan.excluded) == ("Y", ("R", "Who"))
    assert (renamed.plan.new_case.group, renamed.dataset.row_labels.name) == ("T", "Who")
    assert renamed.plan.id_columns == ("Who",)
    pd.testing.assert_frame_equal(renamed.predict(FRAME), study.predict(FRAME))

    worded = renamed.with_step(Recode("Y", (("1", "Back"), ("0", "Gone"))))
    assert worded.threshold == Threshold(worded.dataset.target.written.index("Back"), 0.3)
    for _ in worded.steps:
        worded = worded.without_step(-1)
    assert worded == study


def test_a_long_scale_reopens(study):
    study = study.with_step(Recode("age", order=tuple(map(str, sorted(set(FRAME["age"]))))))
    assert study.table.frame["age"].nunique() > 32
    pd.testing.assert_frame_equal(load_work(save_work(study)).predict(FRAME), study.predict(FRAME))


def test_a_target_in_bands_is_classes_in_order():
    study = open_study(csv(FRAME), target="age").with_step(Bands("age", (30, 60)))
    assert study.dataset.target.labels == ("under 30", "30 to under 60", "60 or more")
    assert study.without_step(0).plan.task == "regression"


@pytest.mark.parametrize(
    "steps",
    [
        (Formula("Months", "age * 12"), Bands("Months", (300,))),
        (Rename("age", "Years"), Formula("Months", "Years * 12")),
        (Recode("town", (("York", "North"),)), Filter((Condition("town", "is not", ("North",)),))),
    ],
)
def test_a_step_that_a_later_one_needs_stays(study, steps):
    study = study.with_step(steps[0]).with_step(steps[1])
    with pytest.raises(TableError, match="Step 1 cannot be removed, because step 2 needs it"):
        study.without_step(0)


def test_classes_are_named_on_screen_and_not_in_python(study):
    assert study.dataset.target.labels == ("Not renewed", "Renewed")
    named = study.with_plan(replace(study.plan, class_names=(("0", "Left"),)))
    assert load_work(save_work(named)).dataset.target.labels == ("Left", "Renewed")
    answers = named.predict(FRAME)
    assert answers.columns.tolist() == ["prediction", "chance of 0", "chance of 1"]
    pd.testing.assert_frame_equal(answers, study.predict(FRAME))


def test_a_target_is_a_guess_until_it_is_chosen(study):
    guessed = open_study(csv(FRAME)).with_trees(2).with_step(ADULTS)
    assert guessed.target_is_guess and load_work(save_work(guessed)).target_is_guess
    assert not study.target_is_guess
    assert not guessed.with_target(guessed.plan.target).target_is_guess
    assert not guessed.with_target("town").target_is_guess


def test_names_for_classes_follow_a_recoding(study):
    study = study.with_target("online")
    names = (("No", "By post"), ("Yes", "On the web"))
    study = study.with_plan(replace(study.plan, class_names=names))
    target = study.with_step(Recode("online", (("No", "Yes"), ("Yes", "Y")))).dataset.target
    shown = dict(zip(target.written, target.labels, strict=True))
    assert shown == {"Yes": "By post", "Y": "On the web"}


def test_the_list_follows_a_class_that_is_shown_under_another_name(study):
    def choices(label, target="renewed"):
        chance, answer = chance_column(label), f"Predicted {target}"
        where = (Condition(chance, "is at least", ("0.7",)), Condition(answer, "is", (label,)))
        return ListChoices(where, chance, columns=("age", chance))

    study = study.changed(listing=choices("Renewed"))
    named = study.with_plan(replace(study.plan, class_names=(("1", "Stayed"),)))
    assert named.listing == choices("Stayed")
    assert study.with_step(Rename("renewed", "stayed")).listing == choices("Stayed", "stayed")


def test_a_reading_that_loses_the_target_can_be_changed_back():
    study = open_study(members().to_csv(index=False).encode(), "renewed")
    study = study.with_column("age", used=False)
    choices = study.file.choices
    headless = study.with_reading(replace(choices, header_row=0))
    assert set(headless.plan.id_columns) <= set(headless.table.frame.columns)
    assert headless.with_reading(choices).with_target("renewed").plan == study.plan
