"""The top of the Quality page: the answer, what qualifies it, and the main figures."""

import streamlit as st

from forest_core.evaluation.decisions import Ranking, rank
from forest_core.evaluation.mistakes import Residuals, residuals
from forest_core.evaluation.scores import Evaluation
from forest_ui.page import answer, memo, note, workspace
from forest_ui.present import text
from forest_ui.present.glossary import help_for
from forest_ui.present.quality import wording

# A name, its figure, a line under it, and the glossary's term.
Tile = tuple[str, str, str, str]


def ranking_of(judged: Evaluation, positive: int) -> Ranking | None:
    return memo(judged, ("ranking", positive), lambda: rank(judged, positive))


def residuals_of(judged: Evaluation) -> Residuals:
    return memo(judged, "residuals", lambda: residuals(judged))


def headline(shown: Evaluation) -> None:
    def words() -> tuple[str, str]:
        return wording.headline(
            shown
        ), f"{wording.interval_sentence(shown)} {wording.source(shown)}"

    sentence, detail = memo(shown, "headline", words)
    answer(sentence, detail + " By majority vote." * (workspace().study.threshold is not None))


def cautions(shown: Evaluation) -> None:
    """Reasons to believe that new rows will fare worse than the headline."""
    if caution := workspace().study.tuning.caution(shown.settings):
        note(caution)


def figures(shown: Evaluation) -> None:
    if shown.dataset.is_classification:
        positive = workspace().study.positive
        tiles = memo(shown, ("tiles", positive), lambda: _class_tiles(shown, positive))
    else:
        tiles = _number_tiles(shown)
    for column, (name, figure, below, term) in zip(st.columns(4), tiles, strict=False):
        column.metric(name, figure, help=help_for(term), delta_description=below)


def _class_tiles(shown: Evaluation, positive: int) -> list[Tile]:
    judged, dataset = shown, shown.dataset
    error, equal = judged.error(), judged.error(equal_classes=True)
    out_of_bag = not shown.fold_forests
    guess = text.md(text.answer(dataset, judged.baseline_answer, 16))
    tiles = [
        (
            "OOB error" if out_of_bag else "Error",
            wording.percent(error.value),
            wording.show_interval(dataset, error),
            "OOB error" if out_of_bag else "Cross-validation",
        ),
        (
            f"Error of always answering {guess}",
            wording.percent(judged.baseline.error().value),
            "the baseline",
            "Baseline",
        ),
        (
            "Error, classes counted equally",
            wording.percent(equal.value),
            f"{wording.show_interval(dataset, equal)}; guessing "
            f"{text.percent(judged.baseline.error(equal_classes=True).value)}",
            "Balanced error",
        ),
    ]
    if (ranking := ranking_of(judged, positive)) is not None:
        auc, low, high = map(wording.show_auc, ranking.auc)
        name = f"AUC for {text.md(text.answer(dataset, positive, 16))}"
        tiles.append((name, auc, f"{low} to {high}; guessing 0.5", "AUC"))
    return tiles


def _number_tiles(judged: Evaluation) -> list[Tile]:
    found = residuals_of(judged)

    def show(value: float) -> str:
        return text.number(value)

    def span(low: float, high: float) -> str:
        return f"{show(low)} to {show(high)}"

    return [
        ("Typical miss (RMSE)", show(found.rmse.value), span(*found.rmse[1:]), "RMSE"),
        ("RMSE of always the average", show(found.baseline_rmse), "the baseline", "Baseline"),
        ("Variation explained (R²)", text.percent(found.r2, 1), "guessing 0%; perfect 100%", "R²"),
    ]
