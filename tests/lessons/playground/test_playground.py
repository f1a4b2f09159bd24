import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forest_core import open_study
from forest_core.engine import Settings, grow_forest
from forest_core.lessons.playground.drawing import ERASER_REACH, MOST_POINTS
from forest_core.lessons.playground.picture import Dials, grow, paint, plane
from forest_core.lessons.playground.samples import draw_points, free_slots
from forest_core.lessons.playground.shapes import N_POINTS, SHAPES, shape, with_noise
from forest_core.lessons.playground.stray import bend, with_stray
from forest_ui.pages.playground.changes import TableInUse, after
from forest_ui.pages.playground.scene import scene_of
from forest_ui.session.examples import EXAMPLES, load_example
from forest_ui.session.library import Library
from forest_ui.session.sheet import Sheet
from forest_ui.session.stores import DiskStore, MemoryStore
from forest_ui.widgets.component import packed

STROKE = {"do": "stroke", "path": [[0.1, 0.9], [0.13, 0.9]], "answer": 1}


def table(key):
    return TableInUse(key, key, load_example(key).dataset)


def changed(*changes, sheet=None, source="saints"):
    return after(sheet or Sheet(), changes, table(source))


@pytest.mark.parametrize("key", ["moons", "curve"])
def test_the_picture_is_that_of_the_engines_own_forest_on_the_same_samples(key):
    drawing, dials = shape(key), Dials(n_trees=15, fraction=0.7, tree=4)
    counts, picture = grow(drawing, dials, range(15))[1], paint(drawing, dials)
    samples = tuple(tuple(np.repeat(np.arange(N_POINTS), drawn).tolist()) for drawn in counts)
    forest = grow_forest(drawing.dataset, Settings(1, samples=samples), 15)
    cells = plane(drawing, 160)[0]
    np.testing.assert_allclose(picture.forest.ravel(), forest.predict(cells))
    np.testing.assert_allclose(picture.tree.ravel(), forest.trees[4].answers(cells))
    assert picture.forest_error == pytest.approx(forest.oob_curve.error[-1])
    misses = (forest.answers(drawing.dataset.X).T - drawing.dataset.y)[counts == 0]
    assert picture.tree_error == pytest.approx(np.mean(misses**2))


@pytest.mark.parametrize("n", [1, 3, 160, MOST_POINTS])
def test_samples_are_true_bootstraps(n):
    counts = draw_points(np.random.default_rng(n).permutation(MOST_POINTS)[:n], n, range(1000))
    assert (counts.sum(axis=1) == n).all()
    assert np.mean(counts == 0) == pytest.approx((1 - 1 / n) ** n, abs=0.02)
    assert np.abs(counts.mean(axis=0) - 1).max() < 0.15


def test_one_more_point_leaves_the_rest_of_each_sample_in_place():
    before, now = (draw_points(np.arange(n), 80, range(200)) for n in (160, 161))
    assert (now[:, :160] <= before).all()
    assert ((before - now[:, :160]).sum(axis=1) == now[:, 160]).all()


@pytest.mark.parametrize("key", SHAPES)
def test_the_forest_beats_a_tree_and_a_stray_point_bends_it_less(key):
    drawing, dials = shape(key), Dials()
    picture, stray = paint(drawing, dials), with_stray(drawing, dials)
    assert picture.forest_error < picture.tree_error
    assert stray.points[:-1] == drawing.points and paint(stray, dials).sample[-1]
    bent = bend(drawing, stray, dials)
    assert bent.tree > 4 * bent.forest


def test_noise_moves_the_shape_but_not_what_was_drawn_or_erased():
    drawing = shape("rings")
    erased = drawing.erased(drawing.shares[:1])
    far = np.hypot(*(drawing.shares - drawing.shares[0]).T) > ERASER_REACH
    assert erased.slots.tolist() == np.flatnonzero(far).tolist()
    drawn = erased.brushed(np.array([[0.5, 0.25]]), 1, free_slots(erased, 0))
    noisy = with_noise(drawn, 1)
    assert noisy.slots.tolist() == drawn.slots.tolist() and noisy.points[0] != drawn.points[0]
    assert noisy.points[-1][:3] == (5, 2.5, 1)


def test_a_full_canvas_takes_no_more_points_and_says_so():
    path = np.random.default_rng(0).random((1500, 2)).tolist()
    full = changed({"do": "clear"}, STROKE | {"path": path})
    assert sorted(full.drawing.slots) == list(range(MOST_POINTS))
    assert changed(STROKE, {"do": "stray"}, sheet=full) == full
    assert "up to 1,000 points" in scene_of(full)["headline"][1]


def test_every_change_to_the_drawing_is_taken_back_and_brought_back_in_turn():
    changes = [
        STROKE, {"do": "stray"}, {"do": "dial", "name": "noise", "value": 0.9},
        {"do": "stroke", "path": [[0.1, 0.9]], "answer": None}, {"do": "shape", "key": "curve"},
        {"do": "shape", "key": "table"}, {"do": "clear"}, STROKE,
    ]  # fmt: skip
    drawings = [changed(*changes[:n]).drawing for n in range(len(changes) + 1)]
    sheet = changed(*changes)
    for verb, expected in (("undo", drawings[-2::-1]), ("redo", drawings[1:])):
        for drawing in expected:
            sheet = changed({"do": verb}, sheet=sheet)
            assert sheet.drawing == drawing and packed(scene_of(sheet, in_motion=True))


def test_a_kept_sheet_comes_back_whole_and_another_server_follows_it(tmp_path):
    store, sheet = DiskStore(tmp_path), changed(STROKE, {"do": "shape", "key": "table"})
    elsewhere = Library(store, "one").playground
    assert elsewhere.sheet == Sheet()
    Library(store, "one").playground.keep(sheet)
    assert elsewhere.sheet == Library(store, "one").playground.sheet == sheet
    assert Library(store, "another").playground.sheet == Sheet()


def test_a_sheet_that_cannot_be_written_is_held_in_memory():
    kept, sheet = Library(MemoryStore(10), "one").playground, changed(STROKE)
    kept.keep(sheet)
    assert kept.sheet == sheet and "too large" in kept.failure


def awkward_table(target):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "day": pd.date_range("2020-01-01", periods=700, freq="7h"),
            "town": rng.choice([f"town {i}" for i in range(30)], 700),
            "member": rng.random(700) < 0.5,
            "mood": rng.choice(["Agree", "Disagree", "Strongly agree", "Strongly disagree"], 700),
            "tiny": np.where(rng.random(700) < 0.2, np.nan, rng.random(700) * 1e-9),
            "spend": rng.lognormal(10, 3, 700),
        }
    )
    return TableInUse("key", "awkward", open_study(frame, target=target).dataset)


@pytest.mark.parametrize("source", [*EXAMPLES, "spend", "town"])
def test_any_two_columns_can_be_drawn_on(source):
    used = table(source) if source in EXAMPLES else awkward_table(source)
    dataset, names = used.dataset, list(used.features)[: 3 if source in EXAMPLES else 5]
    pairs = [*zip(names, [*names[1:], names[0]], strict=True), (None, None)]
    for across, up in pairs:
        choice = {"do": "shape", "key": "table", "across": across, "up": up}
        sheet = after(Sheet(dials=Dials(n_trees=5)), [choice], used)
        drawing = sheet.drawing
        assert across is None or (drawing.across.name, drawing.up.name) == (across, up)
        assert ((drawing.shares >= 0) & (drawing.shares <= 1)).all()
        # Each point is a row of the table.
        own = [dataset.features[used.features[side.name]] for side in drawing.inputs]
        rows = {
            (*(f.show(x[used.features[f.name]]) for f in own), y)
            for x, y in zip(dataset.X, dataset.y, strict=True)
        }
        drawn = drawing.dataset.subset(np.arange(0, len(drawing.points), 5))
        for x, y in zip(drawn.X, drawn.y, strict=True):
            assert (*(f.show(v) for f, v in zip(drawn.features, x, strict=True)), y) in rows
        sheet = after(sheet, [STROKE, {"do": "stray"}], used)
        assert len(scene_of(sheet)["points"]) == len(drawing.points) + 3
        assert len(pd.read_csv(io.BytesIO(sheet.drawing.as_csv()))) == len(drawing.points) + 3


@pytest.mark.parametrize("key", SHAPES)
def test_a_drawing_opens_as_a_table_with_its_own_values_and_colours(key):
    drawing = shape(key)
    study = open_study(drawing.as_csv(), target=drawing.target.name)
    np.testing.assert_allclose(study.dataset.X, drawing.dataset.X)
    np.testing.assert_allclose(study.dataset.y, drawing.dataset.y)


def test_one_point_and_one_tree_still_make_a_picture():
    dab = STROKE | {"path": [[0.5, 0.5]]}
    sheet = replace(changed({"do": "clear"}, dab), dials=Dials(1, 2, 0.01, tree=7))
    assert "No point was left out" in scene_of(sheet)["captions"]["forest"]
    assert len(scene_of(changed({"do": "stray"}, sheet=sheet))["points"]) == 2
