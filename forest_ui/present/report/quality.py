"""The report's section on the score."""

import numpy as np

from forest_core.evaluation.decisions import counts_of, decided, rank
from forest_core.evaluation.mistakes import class_scores, confusion, residuals
from forest_core.evaluation.over_time import course_of
from forest_core.evaluation.scores import Evaluation
from forest_core.sections import text
from forest_core.sections.quality import class_figures, number_figures, wording
from forest_core.sections.quality.time_figure import course_caption, course_figure
from forest_core.sections.quality.wording import percent
from forest_core.stats.intervals import Estimate
from forest_core.study.study import Study
from forest_core.tables.words import quote
from forest_ui.present.report.parts import Block, Chart, Text, TextTable

_HEAD = ("Measure", "The forest", "95% interval", "Guessing")
_ROOM_BESIDE = 36  # letters that the class names can take across half a page


def scores(study: Study, with_cells: bool) -> list[Block]:
    evaluation = decided(study.evaluation, study.threshold)
    dataset = evaluation.dataset
    blocks: list[Block] = [Text(wording.headline(evaluation))]
    course = course_of(evaluation, study.positive) if evaluation.on == "time" else None
    # A point that stands for one row is a cell of the table.
    if course and (with_cells or np.median(course.rows) > 2):
        caption = course_caption(dataset, course, study.positive)
        blocks.append(Chart("Over time", caption, course_figure(dataset, course, study.positive)))
    if dataset.is_classification:
        return blocks + _class_scores(evaluation, study.positive)
    return blocks + _number_scores(evaluation)


def _class_scores(evaluation: Evaluation, positive: int) -> list[Block]:
    dataset, ranking = evaluation.dataset, rank(evaluation, positive)
    noun = dataset.noun

    def right_row(name: str, equal: bool) -> tuple[str, ...]:
        error, guessing = evaluation.error(equal), evaluation.baseline.error(equal).value
        interval = wording.score_interval(evaluation, equal)
        return name, percent(1 - error.value), interval, percent(1 - guessing)

    rows = [
        right_row(wording.accuracy_name(dataset), False),
        right_row("With each class counted equally", True),
    ]
    if ranking:
        auc, low, high = map(wording.show_auc, ranking.auc)
        rows.append((f"AUC for {quote(ranking.label)}", auc, f"{low} to {high}", "0.5"))
    by_class = [
        (
            score.label,
            f"{score.scored:,}",
            f"{score.wrong:,}",
            percent(1 - score.error.value) if score.error else "–",
            percent(score.precision),
        )
        for score in class_scores(evaluation)
    ]
    scored = f"{text.capital(noun.many)} scored"
    head = ("Class", scored, "Wrong", "Found (recall)", "Right when answered (precision)")
    blocks: list[Block] = [TextTable(_HEAD, rows), TextTable(head, by_class)]
    figure = class_figures.confusion_figure(confusion(evaluation), dataset.target.labels, noun=noun)
    half = (dataset.n_classes + 1) * max(6, *map(len, dataset.target.labels)) <= _ROOM_BESIDE
    caption = f"What {noun.many} really are, and what it answers."
    blocks.append(Chart("Confusions", caption, figure, half))
    if ranking:
        now, name = counts_of(evaluation, positive), quote(ranking.label)
        lift = (
            f"The tenth of the {noun.many} likeliest to be {name} holds "
            f"{ranking.lift_at(0.1):.1f} times as many of them as a random tenth."
        )
        gap = f"A chance is off by about {text.points(ranking.calibration_gap)}."
        roc = (
            f"How many {name} {noun.many} are found, against false alarms, as the threshold moves."
        )
        blocks += [
            Chart("ROC curve", roc, class_figures.roc_figure(ranking, now, noun), half=True),
            Chart("Lift", lift, class_figures.lift_figure(ranking, now, noun), half=True),
            Chart("Calibration", gap, class_figures.calibration_figure(ranking, noun), half=True),
        ]
    return blocks


def _number_scores(evaluation: Evaluation) -> list[Block]:
    found, target = residuals(evaluation), evaluation.dataset.target.name

    def row(name: str, miss: Estimate, guessing: float) -> tuple[str, ...]:
        value, low, high, guess = map(text.number, (*miss, guessing))
        return name, value, f"{low} to {high}", guess

    rows = [
        row("Typical miss (RMSE)", found.rmse, found.baseline_rmse),
        ("Half of the misses are within", text.number(found.within(0.5)), "", ""),
        ("Variation explained (R²)", text.number(found.r2), "", "0"),
    ]
    noun = evaluation.dataset.noun
    predicted = number_figures.predicted_figure(found, target, points=False, noun=noun)
    misses = number_figures.residual_figure(found, target, points=False, noun=noun)
    return [
        TextTable(_HEAD, rows),
        Chart(
            "Predicted against actual", "Perfect answers lie on the dashes.", predicted, half=True
        ),
        Chart("Residuals", "Above the dashes, the forest answered too low.", misses, half=True),
    ]
