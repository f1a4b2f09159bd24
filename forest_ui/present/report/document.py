"""Putting the report together as one file that needs no network."""

import datetime as dt
from functools import cache
from typing import Any

from plotly.io.json import to_json_plotly

from forest_core.evaluation.checks import check_table
from forest_core.evaluation.validation import evaluate
from forest_core.progress import Report, unreported
from forest_ui.paths import ASSETS, plotly_script
from forest_ui.present import theme
from forest_ui.present.report import quality, sections
from forest_ui.present.report.parts import Block, Listing, ReportSubject


def write_report(
    subject: ReportSubject, listing: Listing | None = None, progress: Report = unreported
) -> bytes:
    """It holds no row of any table unless there is a `listing`. `progress` may raise to stop."""
    evaluation = evaluate(subject.forest, lambda share: progress(0.2 * share))
    findings = check_table(subject.table, subject.plan)
    progress(0.25)
    drivers = sections.drivers(subject, evaluation, lambda share: progress(0.25 + 0.7 * share))
    parts: dict[str, list[Block]] = {
        "Verdict": [*quality.verdict(subject, evaluation, findings), drivers[0]],
        "The data": sections.data(subject, findings),
        "Quality": quality.scores(subject, evaluation),
        "Drivers": drivers,
        "One of the trees": sections.tree(subject),
        "Settings": sections.settings(subject),
    }
    if listing is not None:
        parts["Predictions"] = sections.predictions(subject, listing)
    page = _template().render(
        target=subject.plan.target,
        table=subject.table.name,
        today=dt.date.today(),
        sections=parts,
        has_rows=listing is not None,
        theme=theme,
        plotly=plotly_script().decode(),
    )
    return str(page).encode()


@cache
def _template() -> Any:
    import jinja2

    folder = jinja2.FileSystemLoader(ASSETS / "report")
    environment = jinja2.Environment(
        loader=folder, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["plotly_json"] = lambda figure: to_json_plotly(figure, engine="json")
    return environment.get_template("report.html")
