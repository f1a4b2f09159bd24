"""Files to take away: saved work, and spreadsheets of predictions."""

from forest_core.export.archive import WorkFileError
from forest_core.export.atomic import write_atomically
from forest_core.export.work import SUFFIX, is_work_file, load_work, save_work

__all__ = ["SUFFIX", "WorkFileError", "is_work_file", "load_work", "save_work", "write_atomically"]
