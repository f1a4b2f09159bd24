"""The top of the Quality page: the answer, what qualifies it, and the main figures."""

from collections.abc import Iterator

import streamlit as st

from forest_core.evaluation.decisions import Ranking, rank
from forest_core.evaluation.mistakes import Residuals, residuals
from forest_core.evaluation.scores import Evaluation
from forest_core.sections import text
from forest_core.sections.quality import wording
from forest_core.sections.quality.headline import Headline, score_figure
from forest_core.study.alternatives import Alternative, WithoutGiveaways
from forest_ui.page import answer, memo, note, workspace
from forest_ui.present.glossary import help_for
from forest_ui.widgets.cautions import data_warning

# A name, its figure, a line under it, and the glossary's term.
Tile = tuple[str, str, str, str]


def ranking_of(evaluation: Evaluation, positive: int) -> Ranking | None:
    return memo(evaluation, ("ranking", positive), lambda: rank(evaluation, positive))


def residuals_of(evaluation: Evaluation) -> Residuals:
    return memo(evaluation, "residuals", lambda: residuals(evaluation))


def headline(shown: Evaluation, alternative: Alternative | None) -> None:
    """With every reason to believe that new rows will fare worse."""
    study = workspace().study

    def words() -> tuple[str, str]:
        return wording.headline(shown, alternative), wording.source(shown)

    sentence, detail = memo(shown, ("headline", alternative), words)
    if not shown.dataset.is_classification:
        half = text.number(residuals_of(shown).within(0.5))
        detail = f"That figure counts large misses most: half are within {half}. {detail}"
    if study.threshold:
        detail += f" Your rule: {wording.threshold_rule(shown.dataset, study.threshold)}."
    answer(sentence, detail)
    data_warning(giveaways=not isinstance(alternative, WithoutGiveaways))
    if caution := study.tuning.caution(shown.settings):
        note(caution)


def figures(shown: Evaluation) -> None:
    positive = workspace().study.positive
    tiles = memo(shown, ("tiles", positive), lambda: _tiles(shown, positive))
    for column, (name, figure, below, term) in zip(st.columns(4), tiles, strict=False):
        column.metric(name, figure, help=help_for(term), delta_description=below)


def _tiles(shown: Evaluation, positive: int) -> list[Tile]:
    dataset, score = shown.dataset, shown.score
    classes, guess = dataset.is_classification, Headline.of(shown).guess()
    return [
        (
            text.md(wording.accuracy_name(dataset)) if classes else "Typical miss (RMSE)",
            score_figure(dataset, score),
            f"95% interval {wording.score_interval(shown)}",
            "Accuracy" if classes else "RMSE",
        ),
        (
            "Guessing" if shown.guessing == "constant" else "A simple rule",
            score_figure(dataset, score._replace(error=score.baseline)),
            text.md(guess.removeprefix("the ")),
            "Baseline",
        ),
        *(_class_tiles(shown, positive) if classes else _number_tiles(shown)),
    ]


def _class_tiles(shown: Evaluation, positive: int) -> Iterator[Tile]:
    right, guessed = (1 - one.error(equal_classes=True).value for one in (shown, shown.baseline))
    yield (
        "Right, classes counted equally",
        wording.percent(right),
        f"{wording.score_interval(shown, equal_classes=True)}; guessing {text.percent(guessed)}",
        "Balanced accuracy",
    )
    if (ranking := ranking_of(shown, positive)) is not None:
        auc, low, high = map(wording.show_auc, ranking.auc)
        name = f"AUC for {text.md(text.answer(shown.dataset, positive, 16))}"
        yield name, auc, f"{low} to {high}; guessing 0.5", "AUC"


def _number_tiles(shown: Evaluation) -> Iterator[Tile]:
    found = residuals_of(shown)
    half, most = (text.number(found.within(share)) for share in (0.5, 0.9))
    yield "Half are within", half, f"nine in ten within {most}", "Median miss"
    yield "Variation explained (R²)", text.percent(found.r2, 1), "guessing 0%; perfect 100%", "R²"
