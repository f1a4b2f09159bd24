"""The one plain question: what will the forest be asked about?"""

from dataclasses import replace

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.candidates import group_choices, group_in, time_choices
from forest_core.evaluation.new_cases import find_new_case
from forest_core.evaluation.scores import Score
from forest_core.tables import NewCase
from forest_core.tables.words import listing, name_words
from forest_ui.page import background, controlled, memo, note, workspace
from forest_ui.present import text
from forest_ui.present.quality.headline import group_question, score_phrase, time_question
from forest_ui.session.scores import score_if

_OCCASIONS = ("visit", "session", "trial", "order", "reading", "recording", "purchase")
_OPEN_QUESTION = "Will you predict for new people, or for later dates?"


def new_case_button(forest: Forest, *, always: bool = False) -> None:
    """The question, which opens on both scores. It is asked only where it matters, or `always`."""
    offered = _offered()
    if not (offered.columns or always):
        return
    asked = _questions(offered)
    label = text.md(asked[0][0]) if asked else _OPEN_QUESTION
    box = st.popover(
        label, key="new_case", on_change="rerun", type="secondary" if asked else "tertiary"
    )
    if box.open:
        with box:
            for place, (question, *answers) in enumerate(asked):
                _ask(
                    forest,
                    offered,
                    "time" if place or not offered.group else "group",
                    question,
                    answers,
                )
            if not asked:
                note("Nothing in this table suggests it, so each row counts as a new case.", "text")
            with st.expander("Choose the columns yourself", expanded=not asked):
                _columns()


def _offered() -> NewCase:
    """The group and time in use, or else those that were found and that the user turned down."""
    table, plan = workspace().table, workspace().plan
    case = plan.new_case
    if case.copies and not case.chosen:
        return case
    found = background(table, ("new case", plan), lambda _: find_new_case(table, plan), label=None)
    grouped = case if case.group or not found else found
    return replace(grouped, time=case.time or (found.time if found else ()))


def _questions(offered: NewCase) -> list[tuple[str, str, str]]:
    words = {word for name in workspace().table.frame for word in name_words(str(name))}
    words -= set(name_words(offered.group or ""))
    rows = next((f"{word}s" for word in _OCCASIONS if word in words), "rows")
    asked = [group_question(offered, rows)] if offered.group else []
    return asked + ([time_question(offered)] if offered.time else [])


def _ask(forest: Forest, offered: NewCase, part: str, question: str, answers: list[str]) -> None:
    plan = workspace().plan
    case = plan.new_case
    if part == "time":
        cases = [replace(case, time=offered.time), replace(case, time=())]
    else:
        cautious = replace(case, group=offered.group, by_stem=offered.by_stem)
        cases = [cautious, replace(case, group=None, by_stem=False)]
    scores = [score_if(forest, replace(plan, new_case=one)) for one in cases]

    def caption(score: Score | None) -> str:
        return text.capital(score_phrase(forest.dataset, score)) if score else "Testing…"

    controlled(
        st.radio,
        text.md(question),
        current=int(not getattr(case, part)),
        on_change=lambda place: _choose(cases[place]),
        key=f"new_case_{part}",
        options=[0, 1],
        format_func=lambda place: text.md(answers[place]),
        captions=list(map(caption, scores)),
    )


def _columns() -> None:
    table, plan = workspace().table, workspace().plan
    case = plan.new_case
    groups, times = memo(
        table,
        ("case columns", plan.target),
        lambda: (group_choices(table, plan.target), time_choices(table, plan.target)),
    )

    def group_by(name: str | None) -> None:
        chosen = group_in(table, name) if name else NewCase()
        _choose(replace(case, group=chosen.group, by_stem=chosen.by_stem))

    controlled(
        st.selectbox,
        "The column that names each person, customer or machine",
        current=case.group or "",
        on_change=group_by,
        key="new_case_group_column",
        options=list(dict.fromkeys(["", *groups, case.group or ""])),
        format_func=lambda name: name or "None",
    )
    controlled(
        st.selectbox,
        "The column that tells the time",
        current=case.time,
        on_change=lambda columns: _choose(replace(case, time=columns)),
        key="new_case_time_column",
        options=list(dict.fromkeys([(), *times, case.time])),
        format_func=lambda columns: listing(columns) or "None",
    )


def _choose(case: NewCase) -> None:
    chosen = replace(case, copies=True, chosen=True)
    workspace().change(
        "what counts as a new case",
        lambda study: study.with_plan(replace(study.plan, new_case=chosen)),
    )
