"""The one-file HTML report. Needs no Streamlit."""

from forest_ui.render.report.document import usual_title, write_report
from forest_ui.render.report.listing import LISTED_ROWS, Listing

__all__ = ["LISTED_ROWS", "Listing", "usual_title", "write_report"]
