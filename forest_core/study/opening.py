"""From a table or saved work to a study."""

from collections.abc import Iterable

from forest_core.export import is_work_file, load_work
from forest_core.progress import Report, unreported
from forest_core.study.decisions import File
from forest_core.study.files import Rows, as_file
from forest_core.study.plans import first_plan
from forest_core.study.study import Study, start_study
from forest_core.tables import read_table


def open_study(source: Rows, target: str | None = None, exclude: Iterable[str] = ()) -> Study:
    """A study of a path, bytes or DataFrame, with the app's defaults; or a saved one.

    Raises TableError, whose text names the cause.
    """
    study = open_file(as_file(source), target)
    for name in [exclude] if isinstance(exclude, str) else exclude:
        study.table.column(name)
        study = study.with_column(name, used=False)
    _ = study.dataset  # refuse now what cannot be learned from
    return study


def open_file(file: File, target: str | None = None, progress: Report = unreported) -> Study:
    data = file.content.data
    if is_work_file(data, file.name):
        study = load_work(data, lambda share: progress(0.7 * share))
        return study if target is None else study.with_target(target)
    table = read_table(data, file.choices, name=file.name)
    progress(0.6)
    return start_study(file, table, first_plan(table, target), target_is_guess=target is None)
