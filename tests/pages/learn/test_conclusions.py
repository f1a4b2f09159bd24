"""A lesson's words agree with the numbers beside them, whichever way those come out."""

import re

import numpy as np
import pandas as pd
import pytest

from forest_core import open_study
from forest_core.features.dataset import build_dataset
from forest_core.lessons.trial import hold_out
from forest_ui.pages.learn.lesson import lacking
from tests.pages.learn.rehearsal import part_named, perform


def trial_of(y, **columns):
    return hold_out(build_dataset(pd.DataFrame(columns), pd.Series(y), "classification"))


def shares(words):
    return [float(share) for share in re.findall(r"([\d.]+)%", words)]


@pytest.fixture(scope="module")
def one_column():
    x = np.arange(90) % 2
    return trial_of(x, x=x)


def test_one_column_has_no_hand_to_deal(one_column):
    assert lacking(part_named("the_root"), one_column)
    assert lacking(part_named("per_split_or_tree"), one_column)


@pytest.mark.parametrize(
    ("part", "words", "n_right"),
    [
        ("prune", "Pruning does not help", 1),
        ("copies", "leaves the error at 0.0%", 1),
        ("five_ways", "Every way ties", 5),
        ("other_learners", "None falls", 1),
        ("against_a_test", "equally near both", 2),
        ("enough_trees", "from 0.0% to 0.0%. More trees do not overfit", 1),
    ],
)
def test_a_table_that_every_method_solves(one_column, part, words, n_right):
    screen = perform(part_named(part), one_column, MOST_MODELS=2)
    assert words in screen.text("answer") and len(screen.right) == n_right


def test_a_split_that_changes_no_answer_makes_pruning_a_tie():
    x = np.arange(150) % 3
    y = (x == 0) | ((x == 1) & (np.arange(150) % 5 == 0))
    screen = perform(part_named("prune"), trial_of(y, x=x))
    assert screen.right == ["A tie"] and "It is a tie: 2 leaves" in screen.text("answer")


def test_twin_columns_tie_and_share_the_root():
    x, noise = np.random.default_rng(0).normal(size=(2, 90))
    trial = trial_of(x > 0, a=x, b=2 * x, c=noise)
    assert len(perform(part_named("choose_a_split"), trial).right) == 2
    answer = perform(part_named("the_root"), trial).text("answer")
    assert shares(answer) == [50, 67] and "ties with it" in answer


def test_bagging_does_not_help_a_tree_on_titanic(shared_data):
    trial = hold_out(open_study(shared_data / "tables" / "titanic.csv").dataset)
    screen = perform(part_named("other_learners"), trial)
    before, after, tree_before, tree_after = shares(screen.text("answer"))
    assert before - after > max(tree_before - tree_after, 0)
    assert screen.right != ["Full tree"] and "jumpy" not in screen.text("answer")


def test_copies_do_help_on_vowel(shared_data):
    trial = hold_out(open_study(shared_data / "breiman" / "vowel.csv").dataset)
    screen = perform(part_named("copies"), trial)
    _, one, many = shares(answer := screen.text("answer"))
    assert many < one and "cuts the error" in answer and "thinks alike" not in answer
    assert screen.words["title"] == "Do copies help?"


def test_diamonds_are_said_to_be_a_sample(shared_data):
    trial = hold_out(open_study(shared_data / "tables" / "diamonds.csv", target="price").dataset)
    asked = perform(part_named("averaging"), trial).text("question")
    assert asked.startswith("In the 300 diamonds")
    assert f"it learned from, carat goes up to {trial.train.X[:, 0].max():g}." in asked
    root = perform(part_named("the_root"), trial)
    assert root.right == ["About 60%"] and shares(root.text("answer")) == [round(100 * 5 / 9)]
