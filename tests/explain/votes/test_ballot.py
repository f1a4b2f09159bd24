import datetime as dt
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest, node_stats
from forest_core.explain.votes.asked_row import AskedRow, typical_row
from forest_core.explain.votes.ballot import (
    Ballot,
    cast_ballot,
    flipped,
    row_ballot,
    tied_leaves,
    trace_routes,
    vote_table,
)
from forest_core.features.dataset import build_dataset


def test_each_path_ends_in_the_leaf_that_voted(forest):
    stats = [node_stats(tree) for tree in forest.trees]
    for row in range(0, forest.dataset.n_rows, 4):
        table_row = AskedRow.of_row(forest.dataset, row)
        for asked in (table_row, table_row.with_value(2, "new").with_value(1, None)):
            ballot = cast_ballot(forest, asked.x)
            for t, tree in enumerate(forest.trees):
                leaf = tree.path(asked.x)[-1].node
                assert leaf == ballot.leaves[t]
                assert stats[t].prediction[leaf] == ballot.answers[t]


def test_ballots_and_the_table_agree_with_the_forests_own_tallies(forest):
    dataset, rows = forest.dataset, range(forest.dataset.n_rows)
    everyone, table = forest.votes(dataset.X), vote_table(forest, rows, forest.in_bag())
    for mine, theirs in ((table.everyone, everyone), (table.out_of_bag, forest.oob)):
        np.testing.assert_allclose(mine.totals, theirs.totals)
        np.testing.assert_array_equal(mine.voters, theirs.voters)
    for row in rows:
        ballot = row_ballot(forest, row)
        for count, tally in ((ballot.everyone, everyone), (ballot.out_of_bag, forest.oob)):
            np.testing.assert_allclose(count.answer, tally.prediction[row])
            assert (count.voters, count.tied) == (tally.voters[row], tally.tied[row])


def test_the_running_share_is_the_vote_of_each_smaller_forest(forest):
    ballot = row_ballot(forest, 3)
    for n in range(1, forest.n_trees + 1):
        head = forest.head(n)
        np.testing.assert_allclose(ballot.running()[n - 1], head.votes(head.dataset.X).shares[3])
        np.testing.assert_allclose(ballot.running(only_judges=True)[n - 1], head.oob.shares[3])


def test_a_tie_goes_to_the_first_class_and_the_settling_point_follows(games):
    def ballot(*answers):
        return Ballot(games, np.array(answers, dtype=float), np.zeros(len(answers), dtype=int))

    tie = ballot(1, 0).everyone
    assert (tie.answer, tie.leaders, tie.tied) == (0, (0, 1), True)
    assert [ballot(*a).settled_after() for a in [(1, 1), (1, 0), (0, 1, 1, 1)]] == [1, 2, 3]


@pytest.mark.parametrize("forest", [0, 2, 4, 5, 6], indirect=True)
def test_tied_leaves_equal_a_count_by_hand(forest):
    dataset = forest.dataset
    for tree, tied in zip(forest.trees, tied_leaves(forest), strict=True):
        counts, leaves, expected = tree.counts(), tree.leaves(dataset.X), []
        for leaf in np.unique(leaves):
            here = leaves == leaf
            top = Counter(np.repeat(dataset.y[here], counts[here])).most_common(2)
            if len(top) == 2 and top[0][1] == top[1][1]:
                expected.append(leaf)
        assert tied.tolist() == expected


def test_a_tree_flips_only_where_the_paths_part_on_the_changed_feature(forest):
    before = AskedRow.of_row(forest.dataset, 0)
    after = before.with_value(1, 4 if before.x[1] < 2 else 0)
    flips = flipped(cast_ballot(forest, before.x), cast_ballot(forest, after.x))
    assert flips.any()
    for route, flip in zip(trace_routes(forest, after.x, before.x), flips, strict=True):
        assert route.fork.feature.name == "count" if flip else route.fork is None


def test_the_bears_get_a_prediction_and_are_marked_where_they_acted(games):
    forest = grow_forest(games, Settings(max_features=3), 40)
    bears = AskedRow.of_row(games, 0).with_value(0, " Bears ")
    assert (bears.new_levels, bears.show(0), bears.row) == ({0: "Bears"}, "Bears", None)
    assert cast_ballot(forest, bears.x).everyone.voters == 40
    for tree, route in zip(forest.trees, trace_routes(forest, bears.x), strict=True):
        asked = any(tree.feature[step.node] == 0 for step in tree.path(bears.x))
        assert route.special == ([("unseen level", "Opponent")] if asked else [])


def test_a_blank_is_marked_where_it_acted(games):
    forest = grow_forest(games, Settings(max_features="all", bootstrap=False), 1)
    game = AskedRow.of_row(games, 0)
    (asked,), (not_asked,) = (trace_routes(forest, game.with_value(j, "").x) for j in (0, 1))
    assert (asked.special, not_asked.special) == ([("unseen blank", "Opponent")], [])


def test_a_row_changed_back_is_the_table_row_again(games):
    changed = AskedRow.of_row(games, 3).with_value(0, "Bears")
    assert changed.name == "row 4 with your changes"
    for back in (changed.with_value(0, "bucs "), changed.unchanged()):
        assert (back.row, back.name, back.new_levels) == (3, "row 4", {})


def test_a_typed_time_is_a_clock_time_in_the_columns_zone():
    times = pd.Series(pd.date_range("2021-03-01 08:30", periods=4, tz="Asia/Tokyo"))
    dataset = build_dataset(times.to_frame("when"), pd.Series([0, 0, 1, 1]), "classification")
    typed = AskedRow.of_row(dataset, 0).with_value(0, dt.datetime(2021, 3, 3, 8, 30))
    assert typed.x.tolist() == dataset.X[2].tolist()


def test_the_typical_game_and_values_beyond_the_table(games):
    typical = AskedRow.of_values(games, "a new row", typical_row(games))
    assert [typical.show(j) for j in range(3)] == ["Bucs", "16", "TRUE"]
    assert (typical.beyond_range(), typical.with_value(1, 32).beyond_range()) == ([], [1])


def test_at_the_threshold_the_label_the_path_and_the_vote_agree():
    x = pd.DataFrame({"x": range(10)})
    dataset = build_dataset(x, x["x"] >= 5, "classification")
    forest = grow_forest(dataset, Settings(bootstrap=False), 1)
    asked = AskedRow.of_row(dataset, 0).with_value(0, 4.5)
    assert forest.trees[0].split(0).question() == "x ≤ 4.5"
    assert forest.trees[0].path(asked.x)[0].went_left
    assert dataset.target.show(cast_ballot(forest, asked.x).everyone.answer) == "FALSE"


def test_a_sample_with_one_class_votes_for_that_class(games):
    forest = grow_forest(games, Settings(samples=((0, 1, 2), (3, 4))), 2)
    assert list(map(games.target.show, row_ballot(forest, 6).answers)) == ["TRUE", "FALSE"]


def test_a_row_that_every_tree_drew_has_no_out_of_bag_answer(games):
    count = row_ballot(grow_forest(games, Settings(samples=((0, 3),)), 1), 0).out_of_bag
    assert (count.voters, count.leaders) == (0, ())
    assert np.isnan(count.answer)


def test_a_rare_class_keeps_its_judges_when_classes_are_balanced():
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=1000)})
    dataset = build_dataset(frame, pd.Series(np.arange(1000) >= 960), "classification")
    forest = grow_forest(dataset, Settings(class_weight="balanced"), 50)
    judges = [row_ballot(forest, row).out_of_bag.voters for row in range(960, 1000)]
    assert min(judges) > 0
    assert np.mean(judges) == pytest.approx(50 * (1 - 1 / 40) ** 40, abs=1)
