"""What improving offers and what it gained, in plain sentences."""

import math

from forest_core.evaluation.scores import Evaluation
from forest_core.sections import text
from forest_core.sections.quality.headline import Headline, new_cases, score_figure
from forest_core.sections.quality.wording import error_noun
from forest_core.tables.roles.nouns import ROW
from forest_core.tuning.gain import Gain


def offer(evaluation: Evaluation | None, n_kinds: int) -> tuple[str, str]:
    noun = ROW if evaluation is None else evaluation.dataset.noun
    how = (
        f"Improving tries {n_kinds} kinds of tree on {noun.many} they have not seen, grows a "
        "forest from the best mix of them, and says whether it really gained. "
        "One click takes it back."
    )
    if evaluation is None:
        return "A mix of other kinds of tree may do better than this forest.", how
    now = Headline.of(evaluation).score()
    if evaluation.score.error == 0:
        return f"{now}, so there is little to improve.", how
    return f"{now}. A mix of other kinds of tree may do better.", how


def verdict(gain: Gain, improved: Evaluation) -> str:
    if gain.is_clear and improved.dataset.is_classification:
        lower = text.percent(1 - gain.ratio, 1)
        return f"The improved forest's chances are clearly better: their error is {lower} lower."
    if gain.is_clear:
        return f"The improved forest is clearly better: {_change(gain, improved)}."
    if not gain.beats_guessing:
        return "No gain: even the improved forest is not clearly better than guessing."
    if gain.was_perfect:
        return "No gain: the plain forest left nothing to improve."
    if gain.gap.clearly_higher:
        return f"The plain forest is clearly better here. In the mix, {_change(gain, improved)}."
    little = "" if gain.gap.conclusive else " on so little evidence"
    return f"No clear gain: {_change(gain, improved)}, which is within noise{little}."


def figures(gain: Gain, improved: Evaluation, plain: Evaluation) -> str:
    dataset, equal = improved.dataset, improved.equal_classes
    rest = "for the plain forest with as many trees."
    if not dataset.is_classification:
        return (
            f"{Headline.of(improved).score()}, against {score_figure(dataset, plain.score)} {rest}"
        )
    now, was = (text.percent(1 - one.error(equal).value, 1) for one in (improved, plain))
    lead = "With classes counted equally, right" if equal else "Right"
    words = f"{lead} on {now} of {new_cases(dataset)}, against {was} {rest}"
    if gain.beats_guessing and now != was:
        gap = improved.against(plain, equal)
        is_clear = gap.clearly_lower or gap.clearly_higher
        words += " That difference is clear." if is_clear else " That difference is within noise."
    before, after = text.numbers([gain.before, gain.after])
    return f"{words} The error of the chances (Brier score) is {after}, against {before}."


def method(improved: Evaluation) -> str:
    rows = improved.dataset.noun.counted(improved.n_scored)
    if improved.on == "time":
        return f"Scored on {rows}, each by trees that were grown and chosen on earlier times only."
    case = "group" if improved.on == "groups" else improved.dataset.noun.one
    return f"Scored on {rows}, each by trees that were grown and chosen without that {case}."


def _change(gain: Gain, improved: Evaluation) -> str:
    what, ratio = "the error of its chances", gain.ratio
    if not improved.dataset.is_classification:
        what, ratio = f"its {error_noun(improved.dataset)}", math.sqrt(ratio)
    if abs(ratio - 1) < 0.0005:
        return f"{what} is the same"
    size = f"{text.percent(abs(ratio - 1), 1)} " if ratio < math.inf else ""
    return f"{what} is {size}{'lower' if ratio < 1 else 'higher'}"
