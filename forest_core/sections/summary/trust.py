"""How far to trust it: the sentence that opens the Summary, and the line under it."""

import numpy as np

from forest_core.evaluation.decisions import counts_of, decided, rank
from forest_core.evaluation.scores import Evaluation
from forest_core.sections import text
from forest_core.sections.quality import wording
from forest_core.sections.quality.headline import Headline, new_cases
from forest_core.sections.summary.outcome import ShownOutcome, shown_outcome
from forest_core.study.alternatives import Alternative, WithoutGiveaways
from forest_core.study.study import Study

_TOP = 0.1
_NARROW = 0.1  # a target that varies by less than this share of itself is not judged in percent


def trust_sentences(
    study: Study, evaluation: Evaluation, alternative: Alternative | None = None
) -> tuple[str, str]:
    """About the answers that Predict gives."""
    scored, outcome, dataset = (
        decided(evaluation, study.threshold),
        shown_outcome(study),
        study.dataset,
    )
    headline, parts = wording.headline(scored, alternative), [wording.interval_sentence(scored)]
    if outcome.is_rate:
        counts = counts_of(scored, study.positive)
        alarms = text.count(int(counts.false_alarms), "false alarm")
        found = f"{counts.found:,.0f} of {counts.positives:,} {outcome.name} {dataset.noun.many}"
        parts.append(f"It finds {found}, with {alarms}.")
        parts += _ranking_helps(scored, study.positive, float(counts.recall))
    elif not isinstance(alternative, WithoutGiveaways) and (plain := _by_halves(outcome, scored)):
        headline, parts = plain[0], [plain[1]]
        if alternative:  # in the same measure as its own, so that the two can be compared
            headline, parts = wording.headline(scored, alternative), [plain[2]]
    if study.threshold:
        parts.append(f"Your rule: {wording.threshold_rule(dataset, study.threshold)}.")
        if study.rule.action.is_complete:
            parts.append("A rule made for profit may be right less often than a plain vote.")
    columns = text.count(len(dataset.columns), "column")
    shaped = f", shaped by {text.count(len(study.steps), 'step')}" * bool(study.steps)
    about = f"It predicts {text.target(dataset)} from {columns}{shaped}."
    return headline, " ".join([*parts, about, _tested(scored)])


def _ranking_helps(scored: Evaluation, positive: int, found: float) -> list[str]:
    """A vote may miss most of a rare class that the chances still put first."""
    ranking = rank(scored, positive)
    held = ranking.lift_at(_TOP) * _TOP if ranking and ranking.auc.low > 0.5 else 0.0
    if held <= 2 * max(found, _TOP):
        return []
    many = scored.dataset.noun.many
    return [f"But the likeliest tenth of the {many} holds {text.percent(held)} of them."]


def _tested(scored: Evaluation) -> str:
    """Quality says how, in the forest's own terms."""
    noun = scored.dataset.noun
    by = {
        "rows": f"had not seen {noun.it}",
        "groups": f"had not seen {noun.its} group",
        "time": "knew only the past",
    }
    return f"Tested on {noun.counted(scored.n_scored)}, each by trees that {by[scored.on]}."


def _by_halves(outcome: ShownOutcome, scored: Evaluation) -> tuple[str, str, str] | None:
    """None if that measure would point the other way from the verdict, which rests on the RMSE."""
    truth = scored.truth
    own, guessed = (np.abs(one.answers[scored.rows] - truth) for one in (scored, scored.baseline))
    relative = truth.min() > 0 and truth.std() > _NARROW * truth.mean() and outcome.unit != "%"
    # Beside values near zero, percentages would run into the hundreds.
    if relative := relative and np.quantile(own / truth, 0.9) < 1:
        own, guessed = own / truth, guessed / truth
    if (np.median(own) < np.median(guessed)) != (scored.score.error < scored.score.baseline):
        return None

    def within(misses: np.ndarray, share: float) -> str:
        size = float(np.quantile(misses, share))
        return f"{text.number(100 * size, 2)}%" if relative else outcome.gap(size)

    return (
        f"On {new_cases(scored.dataset)}, half of the predictions are within {within(own, 0.5)}; "
        f"{Headline.of(scored).guess()} would get half within {within(guessed, 0.5)}. "
        f"{wording.verdict(scored)}",
        f"Nine in ten are within {within(own, 0.9)}. {Headline.of(scored).score()}, when large "
        "misses count more.",
        f"Half of the predictions are within {within(own, 0.5)}, and nine in ten within "
        f"{within(own, 0.9)}.",
    )
