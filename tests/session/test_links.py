import pytest

from forest_core.evaluation.decisions import Threshold
from forest_core.tables.shaping import Formula
from forest_ui.session.browser import secret_among
from forest_ui.session.stores import MemoryStore
from tests.session.helpers import GAPPY, link_of, loaded, reloaded, visit


def test_every_setting_survives_a_link_to_another_browser(space):
    space.change_target("island")
    space.change("year", lambda study: study.with_column("year", used=False))
    loaded(space).set_trees(7)
    space.change_settings(
        max_features=5, max_samples=0.35, bootstrap=False, features_per_tree=True,
        criterion="entropy", max_depth=4, max_leaf_nodes=9, min_samples_leaf=2,
        min_samples_split=6, min_impurity_decrease=1e-5, ccp_alpha=0.01,
        class_weight="balanced", seed=8,
    )  # fmt: skip
    again = visit(space.library.store, link_of(space), browser="other")
    assert (again.settings, again.plan, again.n_trees) == (space.settings, space.plan, 7)
    assert again.changes.refusal is None


def test_a_link_shows_a_stranger_nothing_of_an_uploaded_table(space):
    space.open_file("secret.csv", GAPPY)
    loaded(space).library.save()
    assert link_of(space) == {"table": "own", "work": space.entry.key}
    stranger = visit(space.library.store, link_of(space), browser="other")
    assert stranger.example == "saints" and "only the browser" in stranger.changes.refusal.message
    assert [listed.key for listed in stranger.library.recent] == ["saints"]


def test_a_link_opens_its_example_as_described_and_can_be_undone(space):
    space.change_settings(seed=4)
    space.change("threshold", lambda study: study.with_threshold(Threshold(1, 0.2)))
    space.open_file("mine.csv", GAPPY)
    loaded(space).library.save()
    linked = visit(space.library.store, {"table": "penguins", "trees": "3"})
    assert (linked.example, linked.n_trees, linked.settings.seed) == ("penguins", 3, 0)
    assert linked.study.threshold == Threshold(1, 0.2)
    linked.undo()
    assert (linked.n_trees, linked.settings.seed) == (100, 4)
    assert visit(space.library.store, {"m": "1"}).example == "saints"


def test_reloading_an_example_changes_nothing(space):
    space.change("sex", lambda study: study.with_column("sex", used=False))
    loaded(space).change_settings(max_features=5)
    assert reloaded(space).entry.history == space.entry.history


@pytest.mark.parametrize(
    "query",
    [{"trees": "0"}, {"trees": "x"}, {"fraction": "nan"}, {"m": "-1"}, {"table": "nope"},
     {"target": "nope"}, {"bootstrap": "maybe"}, {"alpha": "inf"}, {"seed": "9" * 30},
     {"without": "nope"}],
)  # fmt: skip
def test_nonsense_in_a_link_is_named_and_skipped(query):
    space = visit(MemoryStore(10**8), query)
    assert next(iter(query)) in space.changes.refusal.message
    assert (space.example, space.n_trees, space.study.chosen.changed) == ("saints", 100, set())


def test_the_name_of_a_column_that_the_user_made_stays_out_of_the_address(space):
    step = Formula("Secret", "body_mass_g > 4000")
    space.change("step", lambda study: study.with_step(step).with_target("Secret"), slow=True)
    assert loaded(space).plan.target == "Secret" and "Secret" not in str(link_of(space))


@pytest.mark.parametrize("given", ["", "guess", "é" * 64])
def test_a_cookie_that_is_no_secret_of_ours_is_replaced(given):
    secret = secret_among({"forest_explorer": given})
    assert secret != given and secret_among({"forest_explorer": secret}) == secret
