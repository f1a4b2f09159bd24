"""Putting the report together as one file that needs no network."""

import datetime as dt
from functools import cache
from typing import Any

from plotly.io.json import to_json_plotly

from forest_core.progress import OnProgress, unreported
from forest_core.sections import text, theme
from forest_core.sections.summary import wording
from forest_core.study.study import Study
from forest_ui.paths import ASSETS, plotly_script
from forest_ui.present.report import quality, sections, summary
from forest_ui.present.report.parts import Listing


def usual_title(study: Study) -> str:
    return f"What drives {text.target(study.dataset, 80)}"


def write_report(
    study: Study, tree: int = 0, listing: Listing | None = None, progress: OnProgress = unreported
) -> bytes:
    """It holds no row of any table unless there is a `listing`. `progress` may raise to stop."""
    has_rows = listing is not None
    main = {wording.TRUST: summary.trust(study, has_rows)}
    progress(0.2)
    main[wording.DRIVERS] = summary.drivers(study, lambda share: progress(0.2 + 0.6 * share))
    main[wording.SEGMENTS] = summary.segments(study)
    progress(0.9)
    main[wording.ACTION] = summary.action(study)
    if listing is not None:
        main["Predictions"] = sections.predictions(study, listing)
    appendix = {
        "The data": sections.data(study, has_rows),
        "The score in detail": quality.scores(study, has_rows),
        "One of the trees": sections.tree(study, tree),
        "Settings": sections.settings(study),
    }
    page = _template().render(
        title=study.cover.title.strip() or usual_title(study),
        notes=study.cover.notes.strip(),
        table=study.table.name,
        today=dt.date.today(),
        main=main,
        appendix=appendix,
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
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["plotly_json"] = lambda figure: to_json_plotly(figure, engine="json")
    return environment.get_template("report.html")
