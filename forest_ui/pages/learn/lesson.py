"""The frame of a lesson: the way through the steps, and the text beside each picture."""

import threading
from dataclasses import dataclass, field
from functools import cache
from html import escape
from importlib import import_module
from typing import Any

import streamlit as st

from forest_core.lessons.smoothing import curve_feature
from forest_core.lessons.trial import FEWEST_ROWS, Trial, hold_out
from forest_ui.page import component, controlled, link_to, memo, note, workspace
from forest_ui.pages.learn import pictures, script, tables
from forest_ui.pages.learn.quiz import Outcome
from forest_ui.pages.learn.script import Part
from forest_ui.pages.learn.stage import Stage
from forest_ui.present import glossary, text
from forest_ui.session.cache import identity
from forest_ui.widgets.presenter import is_presenting


@dataclass
class Place:
    """Where one user is in the lessons."""

    index: int  # into script.parts()
    wants_own: bool
    values: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def part(self) -> Part:
        return script.parts()[self.index]

    def go(self, step: int, number: int = 1) -> None:
        self.index = script.parts().index(script.parts_of(step)[number - 1])

    def move(self, by: int) -> None:
        self.index = min(max(self.index + by, 0), len(script.parts()) - 1)


def current_place() -> Place:
    if "lesson_place" not in st.session_state:
        query, parts = st.query_params, script.parts()
        in_step = [i for i, part in enumerate(parts) if str(part.step) == query.get("step")] or [0]
        index = next((i for i in in_step if str(parts[i].number) == query.get("part")), in_step[0])
        st.session_state["lesson_place"] = Place(index, query.get("own") == "true")
    place: Place = st.session_state["lesson_place"]
    return place


def toolbar(place: Place) -> None:
    parts, part = script.parts(), place.part
    with st.container(key="lesson-bar", horizontal=True, vertical_alignment="center"):
        st.button("Back", "lesson-back", on_click=place.move, args=(-1,), disabled=part is parts[0])
        controlled(
            st.segmented_control,
            "Step",
            current=part.step,
            on_change=place.go,
            key="lesson-step",
            options=range(1, parts[-1].step + 1),
            required=True,
            label_visibility="collapsed",
        )
        last = part is parts[-1]
        st.button(
            "Next", "lesson-next", on_click=place.move, args=(1,), disabled=last, type="primary"
        )
        st.space("stretch")
        with st.popover("Glossary", key="lesson-glossary", on_change="rerun") as popover:
            if popover.open:
                st.html(_glossary())
        query = {
            "step": part.step,
            "part": part.number if part.number > 1 else None,
            "own": "true" if place.wants_own else None,
        }
        component("lessons/keys.js", query, key="lesson-keys", css="lessons/lessons.css")


def heading(place: Place) -> None:
    part, siblings = place.part, script.parts_of(place.part.step)
    names = [sibling.words.get("name") for sibling in siblings]
    with st.container(key="lesson-heading", horizontal=True, vertical_alignment="center"):
        st.html(f'<h1 class="lx-title">{part.step}. {part.step_title}</h1>', width="content")
        if len(siblings) > 1:
            controlled(
                st.pills,
                "Part",
                current=part.words["name"],
                on_change=lambda name: place.go(part.step, names.index(name) + 1),
                key=f"lesson-part-{part.step}",
                options=names,
                required=True,
                label_visibility="collapsed",
            )


def lesson(place: Place) -> None:
    part = place.part
    own, source = _own_table(place)
    key = f"{part.function}{identity(workspace().dataset) if own else ''}"
    words = part.wording(own is not None, own is not None and not own.train.is_classification)
    left, right = st.columns([35, 65], gap="medium")
    with right, st.container(key="panel_lesson"):
        prompt = st.container(key="lesson-try")
        controls = st.container(key="lesson-controls", horizontal=True, vertical_alignment="center")
        stage = Stage(key, place.values.setdefault(key, {}), own, is_presenting(), controls)
        prompt.html(f'<p class="lx-try"><b>Try it</b> {words["try"]}</p>')
        with st.container(key="lesson-picture"):
            steps = import_module(f"forest_ui.pages.learn.steps.{part.module}")
            outcome: Outcome = getattr(steps, part.function)(stage)
        result = script.fill(words[outcome.result], outcome.facts)
        st.html(f'<p class="lx-result" role="status">{result}</p>')
    with left, st.container(key="lesson-text"):
        st.html(f'<p class="lx-story">{script.fill(words["story"], outcome.facts)}</p>')
        _ask(stage, words, outcome)
        _footer(place, source or ("" if own else words.get("source", "")), own is None)
    if not is_presenting():
        with st.sidebar:
            note("The lessons ignore these sliders and use their own.")
    _train_learners_soon()


def _ask(stage: Stage, words: dict[str, Any], outcome: Outcome) -> None:
    if (quiz := outcome.quiz) is None:
        return
    choices = quiz.choices or words["choices"]
    stage.controls = box = st.container(key="lesson-quiz")
    question = script.fill(words["question"], outcome.facts)
    box.html(f'<p class="lx-question"><b>Guess first</b> {question}</p>')
    guess = stage.widget(
        st.pills,
        "guess",
        "Your guess",
        None,
        options=range(len(choices)),
        format_func=choices.__getitem__,
        label_visibility="collapsed",
        wrap=True,
    )
    if guess is not None:
        mood, verdict = ("right", "✓ Yes.") if guess in quiz.right else ("wrong", "✗ Not quite.")
        answer = script.fill(words["answer"], outcome.facts)
        box.html(f'<p class="lx-answer lx-{mood}" role="status"><b>{verdict}</b> {answer}</p>')


def _footer(place: Place, source: str, built_in: bool) -> None:
    part = place.part
    with st.container(horizontal=True, vertical_alignment="center"):
        if part.takes_own_table and workspace().example != "saints":
            _switch(place, "wants_own", "Use my table")
        elif part.takes_own_table and not is_presenting():
            st.toggle(
                "Use my table", disabled=True, help="Load another table in the sidebar first."
            )
        if built_in and part.words.get("shows_games"):
            with st.popover("The games", type="tertiary"):
                st.html(f'<div class="lx-picture">{pictures.rows_table(tables.saints())}</div>')
        if part is script.parts()[-1]:
            link_to("forest", "Now grow a forest of your own →")
    if source:
        note(source)


def _switch(place: Place, name: str, label: str) -> None:
    def change(value: bool) -> None:
        setattr(place, name, value)

    controlled(
        st.toggle, label, current=getattr(place, name), on_change=change, key=f"lesson-{name}"
    )


def _own_table(place: Place) -> tuple[Trial | None, str]:
    """The user's table, if they asked for it and it suits this part, and a line that says so."""
    space, part = workspace(), place.part
    if not place.wants_own or space.example == "saints":
        return None, ""
    dataset, name = space.dataset, text.shorten(space.table.name)
    if not part.takes_own_table:
        return None, f"This part has its own example, and does not use {name}."
    if dataset.n_rows < FEWEST_ROWS:
        return (
            None,
            f"{name} has under {FEWEST_ROWS} rows, too few to test on, so this is our example.",
        )
    trial = memo(dataset, "lesson trial", lambda: hold_out(dataset))
    if part.words.get("needs_curve") and memo(trial, "curve", lambda: curve_feature(trial)) is None:
        return (
            None,
            f"{name} needs a number to predict and a numeric column, so this is our example.",
        )
    train, columns = trial.train, ""
    if len(train.columns) < len(dataset.columns):
        columns = f" and {len(train.columns)} of its {len(dataset.columns):,} columns"
    return trial, (
        f"{name}: learning from a random {train.n_rows} of its {dataset.n_rows:,} rows{columns}, "
        f"with {trial.test.n_rows:,} other rows to test on."
    )


def _glossary() -> str:
    entries = (
        f"<dt>{escape(term.name)}</dt><dd>{escape(term.means)}</dd>"
        for term in sorted(glossary.terms(), key=lambda term: term.name.casefold())
    )
    return f'<dl class="lx-glossary" tabindex="0">{"".join(entries)}</dl>'


@cache
def _train_learners_soon() -> None:
    """Once, while the first lesson is being read: importing scikit-learn takes a second."""
    timer = threading.Timer(2, tables.league_learners)
    timer.daemon = True
    timer.start()
