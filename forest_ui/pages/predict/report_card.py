"""The report and the saved work."""

from __future__ import annotations

from functools import partial

import streamlit as st

from forest_core.engine import Forest
from forest_core.evaluation.decisions import Threshold
from forest_core.export import SUFFIX, Work, save_work
from forest_core.study.predictions import Scored
from forest_core.tables.limits import MAX_BYTES
from forest_ui.page import note, workspace
from forest_ui.pages.predict.results import current_order
from forest_ui.present import text
from forest_ui.present.report import LISTED_ROWS, Listing, ReportSubject, write_report
from forest_ui.present.text import file_name
from forest_ui.widgets.choices import choice
from forest_ui.widgets.downloads import download
from forest_ui.widgets.scheme_choices import current_positive, tuning_caution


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
            "predict.report_rows",
            False,
            disabled=scored is None,
            help=f"Adds the first {LISTED_ROWS} rows shown here. Without them, the report still "
            "names columns, categories and the values at which trees split.",
        )
        listing = Listing(scored, noun, current_order(scored)) if with_rows and scored else None
        positive = current_positive()
        tuned = tuning_caution(forest.settings)
        subject = ReportSubject(
            space.table, space.plan, forest, space.tree, threshold, positive, tuned
        )
        button, status = st.container(), st.container()
        with button:
            download(
                "Download report",
                file_name(space.table.name, "-report.html"),
                partial(write_report, subject, listing),
                owner=(forest, listing and listing.scored),
                inputs=(space.tree, threshold, positive, tuned, listing and listing.order),
                doing="Writing",
                status=status,
                width="stretch",
            )


def save_card(forest: Forest, threshold: Threshold | None) -> None:
    space = workspace()
    work = Work(space.table, space.plan, forest.dataset, forest.settings, forest.trees, threshold)
    with st.container(border=True, gap="xsmall"):
        st.header("Save your work", anchor=False)
        note(
            "One file with the trees, your choices and the whole of your original file. "
            "Upload it in the sidebar to carry on."
        )
        button, status = st.container(), st.container()
        with button:
            size = download(
                "Save work",
                file_name(space.table.name, SUFFIX),
                partial(save_work, work),
                owner=forest,
                inputs=threshold,
                doing="Saving",
                status=status,
                width="stretch",
            )
        if size > MAX_BYTES:
            how = "Open it with the command forest-explorer FILE."
            note(f"At {text.size(size)}, this file is too large to upload. {how}", "info")
