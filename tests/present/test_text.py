import numpy as np
import pandas as pd
import pytest

from forest_core.engine import Settings, grow_forest, node_stats
from forest_core.features.dataset import build_dataset
from forest_core.sections import text
from forest_core.sections.figures.parts import name_axis
from forest_ui.pages.trees.wording import headline
from forest_ui.present.diagrams import PAGE, draw_tree

QUESTION = "How satisfied are you with the following aspects? "
ASPECTS = ["Price", "Service", "Delivery", "Website"]
REASONS = [f"Customer cancelled - {why}" for why in ("price", "service", "moved")]


@pytest.mark.parametrize("length", [14, 16, 22, 32])
def test_long_names_keep_the_words_in_which_they_differ(length):
    names = [QUESTION + aspect for aspect in ASPECTS] + REASONS + ["plan"]
    for name, short in zip(names, text.short_names(names, length), strict=True):
        assert len(short) <= length and short.endswith(name.split()[-1])
        assert text.shorten(name, length, among=names) == short
    assert len(set(name_axis(names, length=length)["ticktext"])) == len(names)


def test_any_different_names_stay_short_and_different():
    rng = np.random.default_rng(0)
    words = ["a", "b", "total ", "spend_", "x" * 40, "2024 ", "the last quarter "]
    for _ in range(300):
        names = sorted({"".join(rng.choice(words, rng.integers(1, 7))) for _ in range(12)})
        length = int(rng.integers(10, 40))
        short = text.short_names(names, length)
        assert len(set(short)) == len(names) and max(map(len, short)) <= length


def test_a_headline_and_a_drawn_tree_name_the_aspect():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"{QUESTION * 10}{a} (1 to 5)": rng.normal(size=80) for a in ASPECTS})
    target = pd.Series(np.where(frame.iloc[:, 2] > 0, *REASONS[:2]), name="why " * 125)
    dataset = build_dataset(frame, target, "classification")
    (tree,) = grow_forest(dataset, Settings(max_features=4), 1).trees
    sentence = headline(tree, node_stats(tree))
    assert "Delivery" in sentence and len(sentence) < 80
    drawn = draw_tree(tree, node_stats(tree), form=PAGE).svg
    assert any("Delivery" in part.split("</text>")[0] for part in drawn.split("<text")[1:])


def test_numbers_get_the_digits_that_tell_them_apart():
    assert text.numbers([25.0004, 24.9996]) == ["25.0004", "24.9996"]
    assert text.numbers([1.234, 56.78, 1.234]) == ["1.23", "56.8", "1.23"]
    assert text.number(24.99853, spread=0.002) == "24.9985"
    assert text.number(399_123.4, spread=80_000) == "399,123"


def test_a_target_with_a_narrow_spread_shows_it():
    diameters = pd.Series([24.9985, 24.998, 25.0021, 25.0004], name="Diameter")
    dataset = build_dataset(pd.DataFrame({"speed": range(4)}), diameters, "regression")
    assert [text.answer(dataset, y) for y in dataset.y] == list(map(str, diameters))
    assert len(set(text.answers(dataset, [25.00041, 25.00043]))) == 2
