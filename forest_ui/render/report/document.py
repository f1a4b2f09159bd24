"""Putting the report together as one file that needs no network."""

import datetime as dt
from functools import cache
from typing import Any

from forest_core.progress import OnProgress, unreported
from forest_core.sections import text, theme
from forest_core.sections.summary.sections import whole_summary
from forest_core.study.alternatives import alternative_score
from forest_core.study.study import Study
from forest_ui.paths import ASSETS, plotly_script
from forest_ui.render.html import as_html
from forest_ui.render.report import appendix
from forest_ui.render.report.listing import Listing, predictions


def usual_title(study: Study) -> str:
    return f"What drives {text.target(study.dataset, 80)}"


def write_report(
    study: Study, tree: int = 0, listing: Listing | None = None, progress: OnProgress = unreported
) -> bytes:
    """It holds no row of any table unless there is a `listing`. `progress` may raise to stop."""
    has_rows = listing is not None
    alternative = alternative_score(study, lambda share: progress(0.2 * share))
    main = whole_summary(
        study, alternative, lambda share: progress(0.2 + 0.7 * share), cells=has_rows
    )
    progress(0.9)
    if listing is not None:
        main["Predictions"] = predictions(study, listing)
    details = {
        "The data": appendix.data(study, has_rows),
        "The score in detail": appendix.scores(study, alternative, has_rows),
        "One of the trees": appendix.tree(study, tree),
        "Settings": appendix.settings(study),
    }
    page = _template().render(
        title=study.cover.title.strip() or usual_title(study),
        notes=study.cover.notes.strip(),
        table=study.table.name,
        today=dt.date.today(),
        main=main,
        appendix=details,
        has_rows=has_rows,
        theme=theme,
        plotly=plotly_script().decode(),
    )
    return str(page).encode()


@cache
def _template() -> Any:
    import jinja2

    folder = jinja2.FileSystemLoader([ASSETS / "report", ASSETS / "summary"])
    environment = jinja2.Environment(
        loader=folder, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters["as_html"] = as_html
    return environment.get_template("report.html")
