import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest

from forest_core.engine import Grower, Settings, grow_forest
from forest_core.tables import ReadChoices
from forest_ui.session import forest_job as growth_module
from forest_ui.session import machine, url
from forest_ui.session.cache import Cache, identity, weigh
from forest_ui.session.examples import EXAMPLES, load_example
from forest_ui.session.forest_job import ForestJob, TooBigError
from forest_ui.session.jobs import Job
from forest_ui.session.workspace import Workspace

GAPPY = b"a,b,y\n1,5,no\n2,3,\n3,9,\n4,1,yes\n5,5,no\n6,3,yes\n"


@pytest.fixture
def space():
    return Workspace(load_example("penguins"))


def loaded(space):
    space.loading.wait(60)
    space.finish_loading()
    return space


def grown(space):
    growth = space.current_growth()
    growth.aim_for(space.n_trees)
    if growth.job:
        growth.job.wait(60)
    return growth.forest(space.n_trees)


@pytest.mark.parametrize(
    ("key", "rows", "features", "classes"),
    [
        ("saints", 7, 5, 2),
        ("penguins", 344, 7, 3),
        ("diabetes", 442, 10, 0),
        ("subscribers", 6000, 9, 2),
    ],
)
def test_examples_use_every_column(key, rows, features, classes):
    dataset = load_example(key).dataset
    assert (dataset.n_rows, dataset.n_features, dataset.n_classes) == (rows, features, classes)
    assert dataset.target.name == EXAMPLES[key].target


def test_the_cache_stays_within_its_bytes_and_drops_the_least_recently_used():
    cache = Cache(lambda: 3500)
    for key in "abc":
        cache.put(key, np.zeros(1000, dtype=np.uint8))
    cache.get("a")
    cache.put("d", np.zeros(1000, dtype=np.uint8))
    assert [key for key in "abcd" if cache.get(key) is not None] == ["a", "c", "d"]
    assert cache.nbytes == 3000


def test_weighing_counts_nested_arrays_once_and_not_the_table(space):
    array = np.zeros(100_000)
    assert weigh({"a": [array, array], "b": space.dataset}) == pytest.approx(800_000, rel=0.01)


def test_a_partial_forest_is_never_mistaken_for_the_whole(space):
    forest = grow_forest(space.dataset, Settings(), 3)
    assert identity(forest) == identity(grow_forest(space.dataset, Settings(), 3))
    assert identity(forest) != identity(forest.head(2))
    assert identity(forest) != identity(grow_forest(space.dataset, Settings(seed=1), 3))


def test_identities_are_not_reused_after_their_owner_dies():
    assert len({identity(np.zeros(1)) for _ in range(50)}) == 50


def test_a_stopped_job_keeps_its_last_result_and_does_no_more():
    reached, resume, steps = threading.Event(), threading.Event(), []

    def work(_):
        for step in range(9):
            steps.append(step)
            if step == 2:
                reached.set()
                resume.wait()
            yield step

    job = Job(work)
    reached.wait()
    job.stop()
    resume.set()
    job.wait(10)
    assert (job.value, job.done, job.running, steps) == (1, False, False, [0, 1, 2])


def test_going_back_to_earlier_settings_reuses_the_trees(space):
    first = grown(space)
    space.change_settings(seed=1)
    assert grown(space).settings.seed == 1
    space.change_settings(seed=0)
    space.set_trees(110)
    assert grown(space).trees[:100] == first.trees


def test_a_forest_that_cannot_fit_is_refused_before_growing(space, monkeypatch):
    monkeypatch.setattr(growth_module, "estimate_bytes", lambda _, __, n: n * 10**7)
    monkeypatch.setattr(machine, "free_memory", lambda: 10**9)
    growth = ForestJob(Grower(space.dataset, space.settings))
    with pytest.raises(TooBigError, match=r"about 5\.0 GB.*to 80 or fewer"):
        growth.aim_for(500)
    assert growth.job is None and growth.n_grown == 0


@pytest.mark.parametrize("data", [b"", b"only\n1\n2\n3\n", b"a,y\n1,x\n1,x\n1,x\n"])
def test_an_unusable_file_leaves_the_old_table_in_use(space, data):
    space.open_file("bad.csv", data)
    assert loaded(space).example == "penguins"
    assert space.problem.startswith("bad.csv could not be used. ")
    assert space.refused_file.data == data


def test_a_later_upload_overtakes_an_earlier_one(space):
    space.open_file("first.csv", GAPPY)
    space.open_file("second.csv", GAPPY)
    assert loaded(space).table.name == "second.csv"


def test_a_replaced_table_is_freed(space):
    space.open_file("first.csv", GAPPY)
    grown(loaded(space))
    space.change_settings(seed=1)
    grown(space)
    first = weakref.ref(space.dataset)
    space.open_file("second.csv", GAPPY + b"7,7,no\n")
    grown(loaded(space))
    gc.collect()
    assert first() is None


def test_changing_the_target_keeps_columns_switched_off_and_can_be_undone(space):
    space.change_plan(replace(space.plan, excluded=("year",)))
    loaded(space).values["threshold"] = 0.3
    space.change_target("body_mass_g")
    assert (loaded(space).plan.task, space.plan.excluded, space.values) == (
        "regression",
        ("year",),
        {},
    )
    space.undo()
    assert (loaded(space).plan.target, space.plan.excluded) == ("species", ("year",))
    space.undo()
    assert loaded(space).plan.excluded == () and not space.can_undo


def test_reading_choices_can_be_undone(space):
    space.change_choices(ReadChoices(kinds=(("year", "text"),)))
    assert loaded(space).table.frame["year"].dtype == "category"
    space.undo()
    assert loaded(space).table.frame["year"].dtype.kind in "if"


def test_m_never_exceeds_the_columns_left(space):
    space.change_settings(max_features=7)
    space.change_plan(replace(space.plan, excluded=("year", "sex")))
    assert loaded(space).settings.max_features == 5


def test_stepping_through_rows_skips_those_with_no_answer(space):
    space.open_file("gappy.csv", GAPPY, target="y")
    loaded(space).select_row_number(2)
    assert space.dataset.row_numbers[space.row] == 3
    space.select_row_number(3)
    assert space.row == 0


def test_every_setting_survives_a_link(space):
    space.change_target("island")
    loaded(space).set_trees(7)
    space.change_settings(
        max_features=5, max_samples=0.35, bootstrap=False, features_per_tree=True,
        criterion="entropy", max_depth=4, max_leaf_nodes=9, min_samples_leaf=2,
        min_samples_split=6, min_impurity_decrease=1e-5, ccp_alpha=0.01,
        class_weight="balanced", seed=8,
    )  # fmt: skip
    again = url.from_query({key: value for key, value in url.to_query(space).items() if value})
    assert (again.settings, again.plan, again.n_trees) == (space.settings, space.plan, 7)
    assert again.problem is None


def test_a_link_holds_nothing_from_an_uploaded_table(space):
    space.open_file("secret.csv", GAPPY)
    assert {value for value in url.to_query(loaded(space)).values() if value} == {"own"}


@pytest.mark.parametrize(
    "query",
    [{"trees": "0"}, {"trees": "x"}, {"fraction": "nan"}, {"m": "-1"}, {"table": "nope"},
     {"target": "nope"}, {"bootstrap": "maybe"}, {"alpha": "inf"}, {"seed": "9" * 30}],
)  # fmt: skip
def test_nonsense_in_a_link_is_named_and_skipped(query):
    space = url.from_query(query)
    assert next(iter(query)) in space.problem
    assert (space.example, space.n_trees, space.changed_settings) == ("saints", 100, {})


def test_a_change_of_plan_frees_the_old_dataset_and_keeps_what_the_table_owns(space):
    space.open_file("gappy.csv", GAPPY)
    loaded(space)
    old = weakref.ref(space.dataset)
    space.cache.put((identity(space.dataset), "result"), [space.dataset])
    space.cache.put((identity(space.table), "preview"), "kept")
    space.change_plan(replace(space.plan, excluded=("b",)))
    loaded(space)
    gc.collect()
    assert old() is None
    assert space.cache.get((identity(space.table), "preview")) == "kept"


def test_only_the_last_few_forests_are_kept(space):
    growths = []
    for seed in range(30):
        space.change_settings(seed=seed)
        growths.append(weakref.ref(space.current_growth()))
    gc.collect()
    assert growths[-2]() is not None and not any(growth() for growth in growths[:20])
