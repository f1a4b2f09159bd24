"""What to do."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

import streamlit as st

from forest_core.evaluation.profit import LARGEST_AMOUNT, Profit, plan_action
from forest_core.evaluation.scores import Evaluation
from forest_core.sections import text
from forest_core.sections.summary import wording
from forest_core.sections.summary.figures import profit_figure
from forest_core.sections.summary.outcome import ShownOutcome
from forest_core.study.action_list import acting_by
from forest_ui.page import background, chart, controlled, go_to, note, workspace
from forest_ui.pages.summary.shared import heading


def section(evaluation: Evaluation, outcome: ShownOutcome) -> None:
    noun = outcome.noun
    with st.container(key="part-action", gap="xsmall"):
        heading(wording.ACTION, "predict", f"Predict new {text.md(noun.many)}")
        if not outcome.is_rate:
            note(
                f"Upload new {noun.many} on Predict to get each one's {outcome.name}, "
                "with a range.",
                "text",
            )
            return
        note(
            f"Suppose that you can act on {noun.a}, with a call or an offer, and that it can only "
            f"pay if the {noun.one} is {outcome.name}. "
            "Give a cost and a worth to see how many to act on.",
            "text",
        )
        _terms()
        action, positive = workspace().study.rule.action, outcome.positive
        if not action.is_complete:
            return
        profit = background(
            evaluation,
            ("profit", positive, action),
            lambda _: plan_action(evaluation, positive, action),
            label="Working out the profit",
        )
        if profit is not None:
            _advice(evaluation, outcome, profit)


def _terms() -> None:
    action = workspace().study.rule.action

    def box(label: str, name: str, shown: Any, kept: Callable[[Any], Any], **look: Any) -> None:
        def change(new: Any) -> None:
            workspace().change(
                f"“{label}”", lambda s: s.with_action(replace(s.rule.action, **{name: kept(new)}))
            )

        key = f"summary-{name}"
        controlled(st.number_input, label, current=shown, on_change=change, key=key, **look)

    amount = {
        "value": None,
        "min_value": 0.0,
        "max_value": LARGEST_AMOUNT,
        "step": 1.0,
        "format": "%.12g",
    }
    cost, reward, works, most = st.columns(4)
    with cost:
        box("Cost of one action", "cost", action.cost, _same, **amount, placeholder="Such as 10")
    with reward:
        box("Worth of a success", "worth", action.worth, _same, **amount, placeholder="Such as 200")
    with works:
        share = {"min_value": 0.0, "max_value": 100.0, "step": 5.0, "format": "%.12g"}
        shown = round(100 * action.works, 9)
        box("How often it works (%)", "works", shown, lambda new: (new or 0) / 100, **share)
    with most:
        count = {"value": None, "min_value": 0, "max_value": 10**9, "placeholder": "No limit"}
        box("Most you can afford", "most", action.most, _same, **count)


def _same(value: Any) -> Any:
    return value


def _advice(evaluation: Evaluation, outcome: ShownOutcome, profit: Profit) -> None:
    space, noun = workspace(), outcome.noun
    st.html(f"<h3>{escape(wording.action_sentence(profit, outcome))}</h3>")
    note(wording.action_grounds(outcome, evaluation, profit), "text")
    alt = f"Profit by the number of {noun.many} acted on"
    chart(profit_figure(profit, noun), key="summary-profit", alt=alt)
    if not len(profit.rows):
        return
    size, in_force = f"{len(profit.rows):,}", space.study.threshold == profit.threshold
    if in_force:
        note("This is now the study's decision rule: Quality and Predict answer by it.", "info")
    if st.button(
        f"List these {size}" if in_force else f"Act on these {size}",
        type="secondary" if in_force else "primary",
        key="summary-act",
        help=f"Lists them on Predict, where the same rule picks among new {text.md(noun.many)}.",
    ):
        space.change("the decision rule", lambda study: acting_by(study, profit.threshold))
        go_to("predict")
