import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, default_settings, grow_forest
from forest_core.evaluation.decisions import rank
from forest_core.evaluation.folds import Scheme, splitter_for
from forest_core.evaluation.other_models import RIVALS, score_rivals
from forest_core.evaluation.validation import assess, cross_validate, on_equal_terms
from forest_core.features.copies import find_copies
from forest_core.features.dataset import build_dataset
from forest_core.features.prepare import prepare
from forest_core.tables import TableError, read_table, suggest_plan
from forest_ui.pages.forest.verdict import verdict
from forest_ui.present.quality.wording import copies_note, headline, source

BETTER = "That is clearly better than guessing."


def assessed(dataset, n_trees=60, **settings):
    return assess(grow_forest(dataset, Settings(**settings), n_trees))


def classes_of(frame, target="y"):
    return build_dataset(frame.drop(columns=target), frame[target], "classification")


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.8, 0.2), (0.96, 0.04), (0.7, 0.2, 0.1)])
def test_a_coin_flip_is_at_chance(make, shares, class_weight):
    tables = [make(n=500, shares=shares, seed=seed) for seed in range(12)]
    results = [assessed(table, class_weight=class_weight) for table in tables]
    equal = np.mean([1 - r.judged.error(equal_classes=True).value for r in results])
    assert equal == pytest.approx(1 / len(shares), abs=0.03)
    assert np.mean([1 - r.judged.error().value for r in results]) <= max(shares) + 0.015
    assert np.mean([rank(r.judged, 1).auc.value for r in results]) == pytest.approx(0.5, abs=0.05)
    assert sum(BETTER in headline(r) for r in results) <= 1


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.6, 0.3, 0.1), None])
def test_a_real_signal_is_called_one(make, shares):
    assessment = assessed(make(signal=2, shares=shares))
    assert assessment.method == "oob"
    assert BETTER in headline(assessment)


@pytest.mark.parametrize("shares", [(0.5, 0.5), None])
def test_copies_of_noise_do_not_flatter_the_headline(make, shares):
    assessment = assessed(make(shares=shares, repeats=3))
    baseline = assessment.dataset.baseline_error
    assert assessment.oob.error().value < 0.1 * baseline
    assert assessment.method == "copies"
    assert assessment.judged.error().value > 0.85 * baseline
    assert assessment.judged.n_scored == 900
    assert BETTER not in headline(assessment)
    assert "600 rows repeat" in copies_note(assessment)


def test_copies_do_not_narrow_the_interval(make):
    once, thrice = (assessed(make(signal=1, repeats=r)).judged.error() for r in (1, 3))
    assert thrice == pytest.approx(once, abs=0.002)


def test_a_rare_class_that_was_copied_is_caught(make):
    plain = make(n=3000, shares=(0.997, 0.003))
    rare = np.flatnonzero(plain.y == 1)
    assessment = assessed(plain.subset(np.concatenate([np.arange(3000), *[rare] * 4])))
    assert assessment.method == "copies"
    assert assessment.judged.error(equal_classes=True).value > 0.45


def test_rows_alike_by_coincidence_are_not_copies():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(400, 3))).add_prefix("x")
    dataset = classes_of(frame.assign(y=frame.x0 ^ frame.x1))
    assert find_copies(dataset).n_extra == 0
    assert assessed(dataset).judged.error().value == 0


def test_equal_rows_with_unrelated_targets_are_not_copies(make):
    frame = pd.DataFrame(make(repeats=2).X).assign(y=np.random.default_rng(0).integers(2, size=600))
    assert find_copies(classes_of(frame)).n_extra == 0


def test_copies_equal_those_of_pandas_with_blanks_and_text():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 5))).mask(rng.random((200, 5)) < 0.1)
    frame = frame.assign(text=rng.choice(["a", "b", None], 200), y=rng.integers(2, size=200))
    frame = frame.sample(400, replace=True, random_state=0, ignore_index=True)
    copies = find_copies(classes_of(frame))
    assert copies.firsts.tolist() == np.flatnonzero(~frame.duplicated()).tolist()
    assert frame.equals(frame.iloc[copies.firsts[copies.sets]].reset_index(drop=True))


def test_wine_is_scored_with_its_copies_together(shared_data):
    table = read_table(shared_data / "tables" / "winequality-white.csv")
    dataset = prepare(table, suggest_plan(table, "quality", "classification"))
    assessment = assess(grow_forest(dataset, default_settings(dataset), 60))
    assert assessment.method == "copies"
    assert assessment.judged.error().value > assessment.oob.error().value + 0.08


def test_with_no_row_out_of_bag_the_headline_comes_from_folds(make):
    assessment = assessed(make(signal=2), bootstrap=False)
    assert (assessment.method, assessment.oob, assessment.judged.n_scored) == ("folds", None, 300)
    assert "no out-of-bag figure" in source(assessment)


def test_a_flattered_forest_is_never_compared_with_a_fair_one(make):
    dataset = make(repeats=2)
    stumps, full = assessed(dataset, max_depth=0), assessed(dataset)
    assert on_equal_terms(stumps, full) == (stumps.together, full.together)


def test_only_rows_with_a_voter_are_scored(make):
    forest = grow_forest(make(n=7), Settings(), 1)
    left_out = int((forest.in_bag() == 0).sum())
    assert f"{left_out} of 7 rows scored" in source(assess(forest))


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("by", ["random", "group", "time"])
def test_folds_never_divide_copies_groups_or_moments(make, by, seed):
    rng = np.random.default_rng(seed)
    dataset = make(n=int(rng.integers(30, 80)), shares=(0.9, 0.08, 0.02), seed=seed)
    dataset = dataset.subset(np.append(np.arange(dataset.n_rows), [0, 0, 1]))
    keys = pd.Series(rng.integers(25, size=dataset.n_rows)).mask(rng.random(dataset.n_rows) < 0.1)
    dataset = build_dataset(pd.DataFrame(dataset.X), pd.Series(dataset.y), "classification")
    splitter = splitter_for(dataset, Scheme(by, "key"), keys.to_frame("key"))
    folds, copies = splitter.folds(seed), find_copies(dataset)
    tested = np.concatenate([fold.test for fold in folds])
    assert copies.n_extra == 3
    assert len(set(tested)) == len(tested)
    assert by == "time" or len(tested) == dataset.n_rows
    for train, test in [*folds, splitter.held_out(seed)]:
        assert len(train) and len(test)
        assert not set(copies.sets[train]) & set(copies.sets[test])
        if by == "group":
            assert not set(keys.fillna(-1)[train]) & set(keys.fillna(-1)[test])
        if by == "time":
            single = keys[~copies.copied]
            assert not single.reindex(train).max() >= single.reindex(test).min()
            assert not set(single.index[single.isna()]) & {*train, *test}


def test_random_folds_share_out_a_rare_class(make):
    dataset = make(n=1000, shares=(0.96, 0.04))
    assert [dataset.y[fold.test].sum() for fold in splitter_for(dataset).folds(3)] == [8] * 5


def test_the_column_is_matched_to_rows_after_blank_targets_are_left_out():
    frame = pd.DataFrame({"day": [9, 3, 1, 2], "x": [1, 2, 3, 4], "y": [None, "a", "b", "a"]})
    assert splitter_for(classes_of(frame), Scheme("time", "day"), frame).units.tolist() == [2, 0, 1]


@pytest.mark.parametrize("by", ["group", "time"])
def test_a_column_that_cannot_divide_the_rows_is_named(make, by):
    splitter = splitter_for(make(), Scheme(by, "shop"), pd.DataFrame({"shop": [1] * 300}))
    with pytest.raises(TableError, match="shop"):
        splitter.folds(0)


@pytest.mark.parametrize("by", ["group", "time"])
def test_a_second_opinion_exposes_a_forest_that_only_recognises_neighbours(by):
    rng, key = np.random.default_rng(0), np.arange(600) // 10
    X = rng.normal(size=(60, 4))[key] + rng.normal(scale=0.01, size=(600, 4))
    dataset = classes_of(pd.DataFrame(X).assign(y=rng.integers(2, size=60)[key]))
    splitter = splitter_for(dataset, Scheme(by, "key"), pd.DataFrame({"key": key}))
    first = assessed(dataset).judged
    second = cross_validate(splitter, splitter.folds(0), Settings(), 30)
    assert first.error().value < 0.02
    assert second.against(first).clearly_higher
    assert second.error().low < 0.5 < second.error().high


def rivals_on(dataset, settings):
    splitter = splitter_for(dataset)
    folds = [splitter.held_out(0)]
    forest = cross_validate(splitter, folds, settings, 30)
    return forest, score_rivals(forest, folds, settings)


def test_rivals_share_the_forests_rows_and_a_line_wins_on_a_line(make):
    forest, rivals = rivals_on(make(n=600, signal=5, shares=None), Settings())
    assert list(rivals) == list(RIVALS)
    assert all((rival.rows == forest.rows).all() for rival in rivals.values())
    assert rivals["Linear model"].against(forest).clearly_lower
    assert rivals["Linear model"].error().value == pytest.approx(1, abs=0.25)


@pytest.mark.filterwarnings("error")
def test_rivals_take_blanks_infinity_many_levels_and_a_class_of_one():
    rng = np.random.default_rng(0)
    x = rng.normal(size=600)
    frame = pd.DataFrame({"x": x, "empty": np.nan, "name": [f"n{i % 400}" for i in range(600)]})
    frame = frame.assign(
        odd=rng.choice([1, np.inf, np.nan], 600), y=["c", *np.where(x > 0, "a", "b")[1:]]
    )
    _, rivals = rivals_on(classes_of(frame), Settings(class_weight="balanced"))
    assert all(rival.error().value < 0.2 for rival in rivals.values())


def test_a_forest_too_big_to_keep_is_scored_in_instalments(make, monkeypatch):
    splitter = splitter_for(make(signal=2, shares=None))
    whole = cross_validate(splitter, splitter.folds(0), Settings(), 30)
    monkeypatch.setattr("forest_core.evaluation.validation._MOST_TREE_BYTES", 1)
    in_parts = cross_validate(splitter, splitter.folds(0), Settings(), 30)
    assert (in_parts.tally.voters == 30).all()
    assert (in_parts.answers != whole.answers).any()
    assert in_parts.error().value == pytest.approx(whole.error().value, rel=0.1)


def test_the_forest_page_does_not_pass_off_copied_rows_as_unseen():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(300, 4)), columns=list("abcy"))
    rows = pd.concat([rows] * 3, ignore_index=True)
    dataset = build_dataset(rows[list("abc")], rows["y"] > 0, "classification")
    forest = grow_forest(dataset, Settings(), 30)
    assert forest.oob_curve.error[-1] < 0.1
    assert "may have seen copies" in verdict(forest)[0]
    checked = assess(forest)
    right = 1 - checked.judged.error().value
    assert 0.4 < right < 0.6  # the target is a coin flip
    assert verdict(forest, checked)[0].startswith(f"Right on {right:.1%} of rows it had not seen")


def test_the_forest_page_compares_one_tree_with_guessing_on_the_same_rows():
    rows = pd.DataFrame(np.random.default_rng(0).lognormal(size=(200, 2)), columns=["x", "y"])
    forest = grow_forest(build_dataset(rows[["x"]], rows["y"], "regression"), Settings(), 1)
    spread = rows["y"][forest.in_bag()[0] == 0].std(ddof=0)
    assert verdict(forest)[0].endswith(f"off by {spread:.3g}.")
