import errno
import os
import random
import stat
import sys
from pathlib import Path

import numpy as np
import pytest

from forest_core.evaluation.decisions import Threshold
from forest_core.evaluation.profit import Action
from forest_core.export import load_work, save_work
from forest_core.study.decisions import Content, Cover, File, Pin
from forest_core.tables import ReadChoices
from forest_core.tables.shaping import Bands, Condition, Filter, Formula
from forest_ui.session.stores import MemoryStore
from forest_ui.session.view import TypedRow
from tests.export.conftest import orders_csv
from tests.session.helpers import GAPPY, link_of, loaded, reloaded, visit, with_upload

FIXTURES = Path(__file__).parents[1] / "export" / "fixtures"
STEPS = (
    Filter((Condition("days", "is not blank"),)),
    Formula("Late", "days > 3"),
    Bands("weight", (2.5,)),
)


def figures(study):
    return repr(study.score), study.forest.answers(study.dataset.X).tobytes(), study.threshold


def change_at_random(space, rng):
    study, column = space.study, rng.choice(["shop", "région", "weight", "gift", "items"])
    edits = [
        lambda s: s.with_trees(rng.randint(3, 9)),
        lambda s: s.with_settings(max_features=rng.randint(1, 4), seed=rng.randint(0, 3)),
        lambda s: s.with_settings(ccp_alpha=rng.choice([0.0, 0.01]), bootstrap=True),
        lambda s: s.with_settings(class_weight=rng.choice([None, "balanced"])),
        lambda s: s.with_column(column, used=rng.random() < 0.5),
        lambda s: s.with_target(rng.choice(["outcome", "days", "insured"])),
        lambda s: s.with_reading(ReadChoices(kinds=(("items", rng.choice(["text", "number"])),))),
        lambda s: s.with_action(Action(rng.random(), 20.0, 0.5, rng.choice([None, 3]))),
        lambda s: s.changed(cover=Cover(f"Week {rng.randint(1, 9)}", "Two\nlines")),
        lambda s: s.with_tuning(pin=Pin(s.settings, s.n_trees), picked=s.settings),
        lambda s: s.changed(new_rows=File("new.csv", Content.of(orders_csv(5, rng.randint(0, 9))))),
    ]
    if study.steps:
        edits.append(lambda s: s.without_step(-1))
    if len(study.steps) < len(STEPS):
        edits += [lambda s: s.with_step(STEPS[len(s.steps)])] * 2
    if study.dataset.is_classification:
        edits.append(lambda s: s.with_threshold(Threshold(rng.randint(0, 1), rng.random())))
        edits.append(lambda s: s.looking_for(rng.randint(0, 1)))
    space.change("something", rng.choice(edits), slow=True)
    assert loaded(space).changes.refusal is None


@pytest.mark.parametrize("seed", range(5))
def test_undo_autosave_and_a_saved_file_each_give_back_the_same_study(disk, seed):
    rng, space = random.Random(seed), with_upload(disk, "orders.csv", orders_csv())
    space.set_trees(5)
    trail = [(space.study, figures(space.study))]
    for _ in range(10):
        change_at_random(space, rng)
        if space.study != trail[-1][0]:
            trail.append((space.study, figures(space.study)))
        for again in (reloaded(space).study, load_work(save_work(space.study))):
            assert (again, figures(again)) == trail[-1]
    space = reloaded(space)
    for step, expected in [(space.undo, trail[-2::-1]), (space.redo, trail[1:])]:
        for earlier in expected:
            step()
            assert (loaded(space).study, figures(space.study)) == earlier


@pytest.mark.parametrize("in_memory", [False, True])
def test_a_closed_tab_comes_back_with_what_it_was_looking_at(disk, in_memory):
    space = with_upload(MemoryStore(10**7) if in_memory else disk)
    space.select(tree=41, row=2)
    space.view.typed_row = TypedRow("row 1", (1.0, 5.0), (2.0, 5.0), 0, ())
    space.view.tabs["votes_tab"] = "Table of votes"
    reloaded(space)
    again = visit(space.library.store)
    assert (again.table.name, again.view) == ("mine.csv", space.view)
    assert disk.folder.exists() != in_memory


def test_reopened_work_keeps_its_own_trees_across_a_restart(disk):
    space = with_upload(disk, "old.forest", (FIXTURES / "version-1-classes.forest").read_bytes())
    again = reloaded(space).study
    assert again.grower.n_grown == 7
    X = again.dataset.X
    assert np.array_equal(again.forest.answers(X), space.study.forest.answers(X))


def test_uploading_its_table_does_not_replace_reopened_work(disk):
    saved = with_upload(disk).study.with_column("a", used=False).with_trees(3)
    space = visit(disk, browser="other")
    space.open_file("mine.forest", save_work(saved))
    loaded(space).open_file("mine.csv", GAPPY)
    assert sum(listed.name == "mine.csv" for listed in loaded(space).library.recent) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps the profile private itself")
def test_only_the_user_can_read_what_is_kept(disk):
    with_upload(disk)
    modes = {stat.S_IMODE(path.stat().st_mode) for path in [disk.folder, *disk.folder.rglob("*")]}
    assert modes == {0o700, 0o600}


def test_the_same_file_again_replaces_only_an_untouched_study(disk):
    space = with_upload(disk)
    for expected in (1, 2):
        space.open_file("mine.csv", GAPPY)
        assert loaded(space).settings.seed == 0
        assert sum(listed.name == "mine.csv" for listed in space.library.recent) == expected
        space.change_settings(seed=7)


def test_a_full_disk_is_named_harms_nothing_and_is_tried_again(disk, monkeypatch):
    space = with_upload(disk)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        space.set_trees(7)
        assert reloaded(space).n_trees == 100
        assert space.library.failure == "No space left on device"
        assert not list(disk.folder.rglob(".writing*"))
    assert reloaded(space).n_trees == 7 and space.library.failure is None


def test_no_number_of_tables_and_no_age_removes_one_from_the_disk(disk):
    space = with_upload(disk)
    first = link_of(space)
    for file in disk.folder.rglob("*"):
        os.utime(file, (0, 0))
    for n in range(25):
        space.open_file("Your drawing.csv", GAPPY + b"%d,7,no\n" % n)
        loaded(space).library.save()
    space.open_kept("penguins")
    loaded(space).library.save()
    again = visit(disk, first)
    assert again.table.name == "mine.csv" and len(again.library.recent) == 28


def test_a_full_server_says_so_and_pushes_nobody_s_table_out():
    store = MemoryStore(10**7)
    first = with_upload(store)
    store.most_bytes = sum(usage.n_bytes for usage in store.usage()) + 100
    other = visit(store, browser="other")
    other.open_file("theirs.csv", GAPPY)
    loaded(other).library.save()
    assert other.library.failure == "This server has no room left"
    assert visit(store, link_of(first)).table.name == "mine.csv"


def test_a_server_lets_unused_work_go_and_a_tab_that_is_still_open_keeps_it_again():
    store = MemoryStore(10**7)
    space = with_upload(store)
    store.drop_expired()
    assert store.usage()
    store.most_seconds = -1
    store.drop_expired()
    assert not store.usage()
    space.set_trees(7)
    assert (reloaded(space).table.name, reloaded(space).n_trees) == ("mine.csv", 7)


def test_a_change_made_during_a_save_is_saved_next(disk, monkeypatch):
    space, write = with_upload(disk), disk.write
    space.set_trees(7)

    def write_and_change(*arguments):
        write(*arguments)
        space.set_trees(8)

    with monkeypatch.context() as patch:
        patch.setattr(disk, "write", write_and_change)
        space.library.save()
    space.library.save()
    assert visit(disk, link_of(space)).n_trees == 8


def test_rows_to_score_leave_the_disk_when_no_step_of_the_history_needs_them(disk):
    space, rows = with_upload(disk), Content.of(b"a,b\n1,2\n")
    space.change("rows", lambda study: study.changed(new_rows=File("new.csv", rows)))
    space.undo()
    space.library.save()
    assert list(disk.folder.rglob(rows.digest))
    space.set_trees(7)
    space.library.save()
    assert not list(disk.folder.rglob(rows.digest))
