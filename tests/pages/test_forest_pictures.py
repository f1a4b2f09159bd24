"""The Forest page's pictures, against forests grown and counted by themselves."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core import open_study
from forest_core.engine import Settings, grow_forest, node_stats
from forest_core.explain.trees.outlines import top_splits
from forest_core.explain.votes.asked_row import AskedRow
from forest_core.explain.votes.ballot import Ballot
from forest_core.explain.votes.showing import contested_row, varied_rows
from forest_core.sections.quality.headline import Headline
from forest_core.study.alternatives import WithoutGiveaways
from forest_core.tables import NewCase
from forest_ui.pages.forest.pictures import Pictures
from forest_ui.present.board.panels import ShownRows
from forest_ui.present.board.story import tree_story
from forest_ui.present.board.verdict import game_verdict
from forest_ui.session.entries import Entry
from forest_ui.session.examples import load_example
from forest_ui.session.history import History
from forest_ui.session.library import Library
from forest_ui.session.stores import MemoryStore
from forest_ui.session.view import View
from forest_ui.session.workspace import Workspace
from forest_ui.widgets.component import packed


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    for name in ("_SECONDS_IF_SMALL", "_SECONDS_AHEAD"):
        monkeypatch.setattr(f"forest_ui.pages.forest.pictures.{name}", 60)


def example(name):
    return load_example(name).bare().reusing(load_example(name))


def pictures_of(study, headline=None, without=None):
    space = Workspace(Library(MemoryStore(2**24), "b"), Entry("key", History(study), View()))
    rows = tuple(varied_rows(study.dataset, 10))
    shown = ShownRows(rows, AskedRow.of_row(study.dataset, rows[1]))
    forest = study.forest
    space.forest_job()
    return Pictures(space, study, shown, rows, forest, headline, without)


def now(pictures, **moves):
    return json.loads(packed(pictures.now({"moves": moves, "tree": 0, "room": [500, 200]})))


@pytest.mark.parametrize("name", ["penguins", "diabetes"])
def test_what_is_sent_ahead_is_what_each_size_would_show(name):
    pictures = pictures_of(example(name))
    ahead = json.loads(packed(pictures.ahead({})))
    for n in (1, 2, 19, 100, 1000):
        alone = now(pictures_of(example(name).with_trees(n)))
        assert ahead["frames"][str(n)] == alone["frames"][str(n)]
        assert ahead["curve"]["errors"][:n] == alone["curve"]["errors"]
        assert ahead["votes"]["answers"][:n] == alone["votes"]["answers"]
        assert [line[:n] for line in ahead["samples"]["counts"]] == alone["samples"]["counts"]


def test_a_tried_picture_has_the_score_that_the_study_will_have():
    study = example("penguins")
    frame = now(pictures_of(study), m=6, fraction=0.1, trees=30)["frames"]["30"]
    decided = study.with_settings(max_features=6, max_samples=0.1).with_trees(30)
    assert frame["sentence"] == Headline.of(decided.evaluation).sentence()
    forest = decided.forest
    wrong = forest.dataset.y != forest.answers(forest.dataset.X).T
    alone = [each[out].mean() for each, out in zip(wrong, forest.in_bag() == 0, strict=True)]
    assert frame["lines"][0]["at"] == pytest.approx(np.mean(alone))


def test_no_flattering_figure_leads_while_the_honest_one_is_unknown():
    days = pd.date_range("2020-01-01", periods=200)
    drifting = np.random.default_rng(0).normal(size=(2, 200)).cumsum(axis=1)
    study = open_study(pd.DataFrame({"day": days, "x": drifting[0], "y": drifting[1]}), target="y")
    timed = study.with_plan(replace(study.plan, new_case=NewCase(time=("day",))))
    penguins = example("penguins")
    for each, without in ((timed, None), (penguins, WithoutGiveaways(("sex",), penguins.score))):
        headline = Headline.of(each.evaluation)
        pictures = pictures_of(each, headline, without)
        assert now(pictures)["frames"]["100"]["sentence"] == headline.sentence(without)
        assert now(pictures, fraction=0.5)["frames"]["100"]["sentence"].startswith("Testing")


def test_the_page_opens_on_a_contested_row_among_every_class():
    forest = example("penguins").forest
    dataset, row = forest.dataset, contested_row(forest)
    assert 0.5 < forest.oob.shares[row].max() < 0.75
    assert np.bincount(dataset.y[varied_rows(dataset, 10)].astype(int)).min() == 3


@pytest.mark.parametrize(
    ("votes", "result"),
    [
        ([1], "The one tree votes Win."),
        ([0, 0], "All 2 trees vote Loss."),
        ([0, 1], "The 2 trees are split evenly."),
        ([1, 0, 1], "2 of 3 trees vote Win."),
    ],
)
def test_the_vote_on_a_game_has_words_for_every_result(votes, result):
    games = load_example("saints").dataset
    ballot = Ballot(games, np.array(votes, dtype=float), np.zeros(len(votes), dtype=int))
    assert game_verdict(ballot, AskedRow.of_values(games, "it", games.X[0]))[0].endswith(result)


@pytest.mark.parametrize("n_trees", [1, 2, 3])
def test_a_story_tells_what_its_tree_did(n_trees):
    games = load_example("saints").dataset
    forest = grow_forest(games, Settings(), n_trees)
    tree, asked = forest.trees[-1], AskedRow.of_row(games, 0)
    story = tree_story(forest, node_stats(tree), asked, (900, 600))
    assert [row["draws"] for row in story["rows"]] == tree.counts().tolist()
    for row, answer in zip(story["rows"], tree.answers(games.X), strict=True):
        assert story["boxes"][row["route"][-1]]["lines"] == [games.target.show(answer)]
    marks = [row["right"] for row in story["rows"] if row["out"]]
    assert story["beats"][-1].endswith(f"right on {sum(marks)} of {len(marks)}.")


def test_outlines_count_the_leaves_on_each_side():
    trees = example("penguins").with_settings(max_samples=0.03).forest.trees

    def leaves(left, node):
        return 1 if left[node] < 0 else leaves(left, left[node]) + leaves(left, left[node] + 1)

    for tree, shares in zip(trees, top_splits(trees, 3), strict=True):
        left, nodes, expected = tree.left, {0: 0}, np.zeros(7)
        for place in range(7):
            if place in nodes and (yes := left[nodes[place]]) >= 0:
                expected[place] = leaves(left, yes) / leaves(left, nodes[place])
                nodes |= {2 * place + 1: yes, 2 * place + 2: yes + 1}
        assert shares == pytest.approx(expected)
