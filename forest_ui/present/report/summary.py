"""The report's opening: the Summary page, in the same sentences and figures."""

from forest_core.evaluation.profit import plan_action
from forest_core.explain.contrasts import top_contrasts
from forest_core.explain.importance import column_importance
from forest_core.explain.segments import find_segments
from forest_core.progress import OnProgress
from forest_core.sections.cautions import cautions, guessed_target
from forest_core.sections.drivers.figures import importance_bars
from forest_core.sections.drivers.wording import importance_answer, importance_legend
from forest_core.sections.summary import figures, wording
from forest_core.sections.summary.outcome import shown_outcome
from forest_core.sections.summary.segment import segment_html
from forest_core.sections.summary.trust import trust_sentences
from forest_core.study.alternatives import alternative_score
from forest_core.study.study import Study
from forest_ui.present.report.cells import without_cells
from forest_ui.present.report.parts import Block, Chart, Markup, Text


def trust(study: Study, with_cells: bool) -> list[Block]:
    headline, detail = trust_sentences(study, study.evaluation, alternative_score(study))
    messages = [caution.message for caution in cautions(study, study.findings)]
    shown = messages if with_cells else without_cells(study, messages)
    if study.target_is_guess:
        shown = [guessed_target(study), *shown]
    return [Text(headline, "lead"), Text(detail), *(Text(words, "warning") for words in shown)]


def drivers(study: Study, progress: OnProgress) -> list[Block]:
    forest, dataset, outcome = study.forest, study.dataset, shown_outcome(study)
    found = column_importance(forest, study.evaluation, lambda share: progress(0.6 * share))
    blocks: list[Block] = [Text(importance_answer(dataset, found)[0], "lead")]
    if not found.beyond_chance:
        return blocks
    bars = importance_bars(dataset, found, most=wording.MOST_RANKED)
    blocks.append(Chart("", importance_legend(found, wording.MOST_RANKED), bars))
    for one in top_contrasts(
        forest, study.evaluation, found, study.positive, lambda share: progress(0.6 + 0.4 * share)
    ):
        title, caption = (
            wording.contrast_title(dataset, one),
            wording.contrast_sentence(outcome, one),
        )
        blocks.append(Chart(title, caption, figures.contrast_figure(outcome, one)))
    return [*blocks, Text(wording.contrasts_legend(outcome), "small")]


def segments(study: Study) -> list[Block]:
    outcome, found = shown_outcome(study), find_segments(study.dataset, study.positive)
    lines = (Markup(segment_html(outcome, one), "segment") for one in wording.high_to_low(found))
    return [Text(wording.segments_sentence(outcome, found)), *lines]


def action(study: Study) -> list[Block]:
    """Nothing, unless the user has described an action."""
    if not (study.dataset.is_classification and study.rule.action.is_complete):
        return []
    outcome = shown_outcome(study)
    profit = plan_action(study.evaluation, study.positive, study.rule.action)
    return [
        Text(wording.action_sentence(profit, outcome, "the likeliest"), "lead"),
        Text(wording.action_grounds(outcome, study.evaluation, profit)),
        Chart("", wording.action_terms(profit), figures.profit_figure(profit)),
    ]
