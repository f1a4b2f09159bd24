"""Lets a component ask for pictures faster than the script can run."""

from __future__ import annotations

import streamlit as st

from forest_ui.session.browser import cookie_among
from forest_ui.session.offers import Answer
from forest_ui.session.tab import this_run, workspace


def offer(name: str, answer: Answer) -> dict[str, str]:
    """The address, for a component's data, at which shell/direct.js gets `answer(question)`.

    It holds until a run no longer offers it. `answer` runs on a thread beside the script, so it
    reads only frozen values that it was given, such as the study, and the workspace's `cache` and
    `forests.try_forest`. It decides nothing: an ordinary event does, when the hand stops.
    """
    offers = workspace().offers
    offers.cookie = cookie_among(st.context.cookies)
    offers.answers[name] = answer
    this_run().jobs.add(name)
    return {"name": name, "token": offers.token}
