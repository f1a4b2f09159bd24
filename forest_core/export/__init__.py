"""Files to take away: saved work, and spreadsheets of predictions."""

from forest_core.export.archive import WorkFileError
from forest_core.export.work import SUFFIX, Work, is_work_file, load_work, save_work

__all__ = ["SUFFIX", "Work", "WorkFileError", "is_work_file", "load_work", "save_work"]
