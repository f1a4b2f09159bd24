"""The report."""

from __future__ import annotations

from functools import partial

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.decisions import Threshold
from forest_core.study.predictions import Scored
from forest_ui.page import note, page_view, workspace
from forest_ui.pages.predict.results import current_order
from forest_ui.pages.predict.view import PredictView
from forest_ui.present.report import LISTED_ROWS, Listing, ReportSubject, write_report
from forest_ui.present.text import file_name
from forest_ui.widgets.choices import choice
from forest_ui.widgets.downloads import download


def report_card(
    forest: Forest, threshold: Threshold | None, scored: Scored | None, noun: str
) -> None:
    space = workspace()
    with st.container(border=True, gap="xsmall"):
        st.header("Send a report", anchor=False)
        note("The verdict, data notes, quality, drivers, a tree and settings, in one web page.")
        with_rows = choice(
            st.checkbox,
            "Include rows of data",
            page_view(PredictView),
            "report_rows",
            disabled=scored is None,
            help=f"Adds the first {LISTED_ROWS} rows shown here. Without them, the report still "
            "names columns, categories and the values at which trees split.",
        )
        listing = Listing(scored, noun, current_order(scored)) if with_rows and scored else None
        positive = workspace().study.positive
        tuned = workspace().study.tuning.caution(forest.settings)
        subject = ReportSubject(
            space.table, space.plan, forest, space.view.tree, threshold, positive, tuned
        )
        button, status = st.container(), st.container()
        with button:
            download(
                "Download report",
                file_name(space.table.name, "-report.html"),
                partial(write_report, subject, listing),
                owner=(forest, listing and listing.scored),
                inputs=(space.view.tree, threshold, positive, tuned, listing and listing.order),
                doing="Writing",
                status=status,
                width="stretch",
            )
