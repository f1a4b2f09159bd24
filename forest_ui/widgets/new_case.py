"""The one plain question: what will the forest be asked about?"""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.candidates import group_choices, group_in, time_choices
from forest_core.evaluation.new_cases import find_new_case
from forest_core.tables import NewCase
from forest_core.tables.roles.nouns import group_noun
from forest_core.tables.words import listing, name_words, quote, quoted
from forest_ui.page import background, controlled, memo, note, workspace
from forest_ui.present import text
from forest_ui.present.quality.headline import score_phrase
from forest_ui.session.scores import score_if

_OCCASIONS = ("visit", "session", "trial", "order", "reading", "recording", "purchase")
_OPEN_QUESTION = "Will you predict for new people, or for later dates?"


class _Question(NamedTuple):
    """Only `reason` holds the user's text."""

    key: str
    words: str
    reason: str
    answers: dict[str, NewCase]  # the cautious one first


def new_case_button(forest: Forest, *, always: bool = False) -> None:
    """The question, which opens on both scores. It is asked only where it matters, or `always`."""
    offered = _offered()
    if not (offered.columns or always):
        return
    asked = _questions(offered)
    box = st.popover(
        asked[0].words if asked else _OPEN_QUESTION,
        key="new_case",
        on_change="rerun",
        type="secondary" if asked else "tertiary",
    )
    if not box.open:
        return
    with box:
        for question in asked:
            _ask(forest, question, is_first=question is asked[0])
        if not asked:
            note("Nothing in this table calls for it, so each row counts as a new case.", "text")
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


def _questions(offered: NewCase) -> list[_Question]:
    case, asked = workspace().plan.new_case, []
    if offered.group:
        names = (str(name) for name in workspace().table.frame if name != offered.group)
        words = {word for name in names for word in name_words(name)}
        more = next((f"more {word}s by" for word in _OCCASIONS if word in words), "more rows of")
        groups = group_noun(offered.group, quoting=False)
        answers = {
            f"New {groups}": replace(case, group=offered.group, by_stem=offered.by_stem),
            f"{text.capital(more)} these {groups}": replace(case, group=None, by_stem=False),
        }
        question = f"Will you predict for new {groups}, or for {more} these?"
        reason = f"Rows with the same {quote(offered.group)} belong together."
        asked.append(_Question("group", question, reason, answers))
    if offered.time:
        answers = {
            "Later times": replace(case, time=offered.time),
            "Gaps within this period": replace(case, time=()),
        }
        question = "Will you predict for later times, or fill gaps within this period?"
        asked.append(
            _Question("time", question, f"The time is in {quoted(offered.time)}.", answers)
        )
    return asked


def _ask(forest: Forest, question: _Question, is_first: bool) -> None:
    plan, answers = workspace().plan, question.answers

    def caption(case: NewCase) -> str:
        score = score_if(forest, replace(plan, new_case=case))
        return text.capital(score_phrase(forest.dataset, score)) if score else "No score yet"

    controlled(
        st.radio,
        question.words,
        current=next(answer for answer, case in answers.items() if case == plan.new_case),
        on_change=lambda answer: _choose(answers[answer]),
        key=f"new_case_{question.key}",
        options=list(answers),
        captions=list(map(caption, answers.values())),
        label_visibility="collapsed" if is_first else "visible",
    )
    note(question.reason)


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
