"""The one-file HTML report. Needs no Streamlit."""

from forest_ui.present.report.document import write_report
from forest_ui.present.report.parts import LISTED_ROWS, Listing, ReportSubject

__all__ = ["LISTED_ROWS", "Listing", "ReportSubject", "write_report"]
