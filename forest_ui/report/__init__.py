"""The one-file HTML report. Needs no Streamlit."""

from forest_ui.report.document import write_report
from forest_ui.report.parts import LISTED_ROWS, Listing, Subject

__all__ = ["LISTED_ROWS", "Listing", "Subject", "write_report"]
