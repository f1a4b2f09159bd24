"""The one-file HTML report. Needs no Streamlit."""

from forest_ui.report.document import write_report
from forest_ui.report.parts import LISTED_ROWS, Listing, ReportSubject

__all__ = ["LISTED_ROWS", "Listing", "ReportSubject", "write_report"]
