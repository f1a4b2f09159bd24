import re
from pathlib import Path

import pytest

from forest_ui.pages.learn import quiz, script
from forest_ui.pages.learn.quiz import highest
from forest_ui.present import glossary

ROOT = Path(__file__).parents[3]


def sentences(words):
    for name, value in words.items():
        if isinstance(value, dict):
            yield from sentences(value)
        elif isinstance(value, str) and name != "source":
            yield value


def test_there_are_ten_steps_and_each_part_has_all_its_words():
    assert sorted({part.step for part in script.parts()}) == list(range(1, 11))
    for part in script.parts():
        assert {"story", "try", "result", "question", "answer"} <= part.words.keys()


def test_no_number_is_typed_into_the_text():
    names_and_formulas = r"\{\w+\}|Expert \d|game 1|1&nbsp;−&nbsp;1/n"
    for part in script.parts():
        for sentence in sentences(part.words):
            assert not re.search(r"\d", re.sub(names_and_formulas, "", sentence)), sentence


def test_every_term_that_a_lesson_or_a_page_asks_for_is_defined():
    lessons = " ".join(s for part in script.parts() for s in sentences(part.words))
    asked = [term or words for words, term in re.findall(r"\[(.+?)\]\((.*?)\)", lessons)]
    for source in [*ROOT.glob("forest_ui/**/*.py"), *ROOT.glob("pages/*.py")]:
        asked += re.findall(r'help_for\("(.+?)"\)', source.read_text(encoding="utf-8"))
    assert len(asked) > 20
    assert all(glossary.help_for(term) for term in asked)
    with pytest.raises(KeyError):
        glossary.help_for("no such term")


def test_no_name_belongs_to_two_terms():
    for term in glossary.terms():
        assert all(glossary.find(name) is term for name in (term.name, *term.also))


def test_facts_stay_text():
    shown = script.fill("<b>{name}</b>", {"name": "<img src=x> [a](Gini) {name}"})
    assert shown == "<b>&lt;img src=x&gt; [a](Gini) {name}</b>"


def test_a_quiz_offers_the_winners_among_many_and_accepts_each_of_a_tie():
    asked = quiz.highest(list("abcdefgh"), [1, 2, 3, 4, 5, 0, 9, 9])
    assert [asked.choices[i].strip("` ") for i in sorted(asked.right)] == ["g", "h"]
    assert len(asked.choices) == 5


def test_guesses_whose_names_begin_alike_stay_apart():
    quiz = highest([f"How satisfied were you with the {thing}?" for thing in "AB"], [1, 0])
    assert len(set(quiz.choices)) == 2
