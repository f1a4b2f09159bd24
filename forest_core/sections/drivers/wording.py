"""Sentences about columns, for the Drivers page and the report, as plain text."""

from collections.abc import Sequence

import numpy as np

from forest_core.evaluation.scores import scored_on
from forest_core.explain.effects import Effect
from forest_core.explain.importance import Importance, flattered_by_impurity
from forest_core.explain.observed import outcome_spread
from forest_core.explain.related import Related
from forest_core.explain.sweeps import Sweep
from forest_core.features.dataset import Dataset
from forest_core.sections import text
from forest_core.tables.roles.nouns import Noun
from forest_core.tables.words import agree, listing, quote, quoted

MOST_BARS = 12
_NAMED = 3
_LEARNED = 0.8
_INTERACTING = 0.1


def group_name(dataset: Dataset, group: Sequence[int]) -> str:
    if len(group) > 2:
        return f"{text.column_name(dataset, group[0], 22)} + {len(group) - 1} related"
    return " + ".join(text.column_name(dataset, c, 45 if len(group) == 1 else 18) for c in group)


def quantity(dataset: Dataset, of_class: int | None) -> str:
    """What an effect or a contribution is measured in."""
    if of_class is None:
        return f"predicted {text.target(dataset)}"
    return f"chance of {class_name(dataset, of_class)}"


def class_name(dataset: Dataset, of_class: int) -> str:
    """With the target's name, unless the class has a name of its own, such as Survived."""
    name, target = text.answer(dataset, of_class), dataset.target
    says_it = target.labels != target.written or name.casefold() == target.name.casefold()
    return name if says_it else f"{text.target(dataset)} = {name}"


def amount(value: float, of_class: int | None, span: float = 0) -> str:
    """A chance, or a prediction with enough digits to show a change of `span`."""
    if of_class is not None:
        return text.percent(value, 1)
    return text.number(value, 3, span / 10)


def change(value: float, of_class: int | None) -> str:
    size = text.number(abs(value)) if of_class is None else text.points(value)
    is_nothing = not any(digit in size for digit in "123456789")
    return size if is_nothing else f"{'−' if value < 0 else '+'}{size}"


def harm_name(dataset: Dataset, found: Importance) -> str:
    """What the ranking's axis measures."""
    if not dataset.is_classification:
        return "Rise in the typical miss (RMSE) when shuffled"
    if found.measure == "brier":
        return "How much worse the votes get with this column shuffled (points)"
    return "Rise in wrong answers when shuffled (points)"


def rise(dataset: Dataset, value: float) -> str:
    size = text.points(value) if dataset.is_classification else text.number(abs(value))
    return f"−{size}" if value < 0 else size


def importance_answer(dataset: Dataset, found: Importance) -> tuple[str, str]:
    """The opening sentence, and the line that backs it."""
    rows = f"{'a random ' if found.sampled else ''}{dataset.noun.counted(found.scored)}"
    measured_on = f"Measured on {rows}, each judged by {_judges(dataset)}."
    leaders = found.leaders
    if not found.beyond_chance:
        why = "Shuffling any one of them does no more harm than chance could."
        if found.mean.max() > 0:
            first = group_name(dataset, found.groups[found.order[0]])
            why = f"{first} ranks first, but on this much evidence that could be chance."
        if found.unshuffled < _LEARNED * _guessing(dataset) and len(found.groups) > 1:
            why += " Columns that say the same thing can hide one another."
        return f"No column clearly drives {text.target(dataset)}.", f"{why} {measured_on}"

    names = [_driver_name(dataset, found.groups[place]) for place in leaders[:_NAMED]]
    then = f", then {listing(names[1:])}" if names[1:] else ""
    first, by = group_name(dataset, found.groups[leaders[0]]), rise(dataset, found.rise[leaders[0]])
    harm = f"raises the typical miss (RMSE) by {by}"
    if dataset.is_classification:
        harm = f"moves the trees' votes {by} further from the truth"
    return (
        f"To predict {text.target(dataset)}, the forest relies most on {names[0]}{then}.",
        f"Shuffling {first} {harm}. {measured_on}",
    )


def _judges(dataset: Dataset) -> str:
    return {
        "rows": f"trees that did not see {dataset.noun.it}",
        "groups": f"trees that did not see {dataset.noun.its} group",
        "time": f"trees grown on earlier {dataset.noun.many}",
    }[scored_on(dataset)]


def _driver_name(dataset: Dataset, group: Sequence[int]) -> str:
    """A text's name says nothing without its words."""
    name, column = group_name(dataset, group), dataset.columns[group[0]]
    if len(group) > 1 or column.form != "text":
        return name
    words = [feature.part.detail for feature in column.features[:2] if feature.part]
    return f"{name} ({', '.join(map(quote, words))})"


def _guessing(dataset: Dataset) -> float:
    """The squared miss of the best constant answer."""
    shares = dataset.class_sizes / dataset.n_rows
    return float(1 - shares @ shares) / 2 if dataset.is_classification else dataset.baseline_error


def importance_legend(found: Importance, most: int = MOST_BARS) -> str:
    some = f"The top {most} of {len(found.groups):,}. " if most < len(found.groups) else ""
    return (
        f"{some}A bar is how much worse the forest does when that column is shuffled, with its "
        "95% interval. Grey bars may be no more than chance."
    )


def unused_text(names: Sequence[str]) -> str:
    they = agree(names, "it is", "they are")
    return f"No word in {quoted(names)} goes with the target, so {they} not used."


def unweighted(weight: str, noun: Noun) -> str:
    return f"These figures are not weighted by {quote(weight)}: each {noun.one} counts once."


def impurity_bias(dataset: Dataset, found: Importance, impurity: np.ndarray) -> str:
    """Why the two rankings differ, with this table's plainest case if it has one."""
    general = (
        f"Impurity importance is counted on the {dataset.noun.many} that the trees learned from, "
        "so it also rewards memorising, and favours columns with many different values."
    )
    if (column := flattered_by_impurity(dataset, found, impurity)) is None:
        return general
    n_values = len(dataset.columns[column].features[0].values)
    return (
        f"{general} Here {text.column_name(dataset, column)}, with {n_values:,} values, "
        f"takes {text.percent(impurity[column])} of it, yet shuffling it does no clear harm."
    )


def related_note(dataset: Dataset, related: Related) -> str:
    families = [
        listing([text.column_name(dataset, c) for c in group], 8) for group in related.families
    ]
    among = (
        f" among the {related.compared} most important"
        if related.compared < len(dataset.columns)
        else ""
    )
    if not families:
        return f"No two columns{among} are clearly and strongly related."
    more = f"; and {text.count(len(families) - _NAMED, 'more set')}" if families[_NAMED:] else ""
    return (
        f"Strongly related columns{among} can stand in for each other, so each may look less "
        f"important alone: {'; '.join(families[:_NAMED])}{more}."
    )


def effect_answer(dataset: Dataset, effect: Effect, found: Importance | None = None) -> str:
    """With the ranking, a small effect of a column that clearly matters is still described."""
    average, what = effect.average, quantity(dataset, effect.of_class)
    names = [text.abridge(dataset, sweep.feature.name) for sweep in effect.sweeps]
    if not average.size or (span := float(np.ptp(average))) <= 1e-12 * np.abs(average).max():
        return f"Changing {listing(names)} does not move the {what}."
    idle = [name for i, name in enumerate(names) if _is_idle(dataset, effect, i, found)]
    if len(idle) == len(names):
        opening = (
            f"Neither {' nor '.join(names)} matters" if idle[1:] else f"{idle[0]} hardly matters"
        )
        return f"{opening}: the {what} moves no more than noise could move it."

    def at(flat: np.intp) -> str:
        places = np.unravel_index(flat, average.shape)
        steps = zip(effect.sweeps, places, names, strict=True)
        where = [
            _setting(dataset, sweep, int(step)) for sweep, step, name in steps if name not in idle
        ]
        when = text.abridge(dataset, listing(where))
        return f"({amount(average[places], effect.of_class, span)}) when {when}"

    highest, lowest = at(average.argmax()), at(average.argmin())
    sentence = f"Other things being equal, the {what} is highest {highest}, and lowest {lowest}."
    if idle:
        return f"{sentence} {idle[0]} hardly matters."
    if average.ndim == 1 or min(average.shape) == 1:
        return sentence
    if effect.interaction < _INTERACTING:
        return f"{sentence} Their effects mostly just add up."
    return f"{sentence} The effect of each depends on the other."


def target_spread(dataset: Dataset, of_class: int | None) -> float:
    return outcome_spread(dataset, of_class or 0)


def _is_idle(dataset: Dataset, effect: Effect, sweep: int, found: Importance | None) -> bool:
    column = dataset.column_of[effect.sweeps[sweep].places[0]]
    if found is not None and any(column in found.groups[place] for place in found.clear):
        return False
    # About as far as noise moved forests in simulation, in the target's standard deviations.
    noise = np.clip(
        3 / np.sqrt(dataset.units.count if dataset.units else dataset.n_rows), 0.03, 0.25
    )
    return bool(effect.spread(sweep) < noise * target_spread(dataset, effect.of_class))


def _setting(dataset: Dataset, sweep: Sweep, step: int) -> str:
    x = np.zeros(dataset.n_features)
    x[list(sweep.places)] = sweep.settings[step]
    column = dataset.columns[dataset.column_of[sweep.places[0]]]
    verb = column.verb(x) if column.features[0].is_flag else "is"
    return f"{sweep.feature.name} {verb} {text.value(sweep.feature, sweep.values[step])}"


def some_of(dataset: Dataset, n: int) -> str:
    """400 of the 1,470 employees, or just 1,470 employees."""
    whole = dataset.noun.counted(dataset.n_rows)
    return f"{n:,} of the {whole}" if n < dataset.n_rows else whole


def single_rows(noun: Noun) -> str:
    """“Single customers” would be the unmarried ones."""
    return f"{'individual' if noun.is_person else 'single'} {noun.many}"


def effect_method(dataset: Dataset, effect: Effect) -> str:
    names = text.abridge(dataset, listing([sweep.feature.name for sweep in effect.sweeps]))
    rows = some_of(dataset, len(effect.rows))
    parts = [f"In {rows}, {names} took each value in turn, with all else unchanged."]
    if not effect.out_of_bag:
        many = dataset.noun.many
        parts.append(f"Every tree saw these {many}, so it may include memorised noise.")
    parts.append("It shows what the forest does, which is not proof of cause.")
    parts += [
        f"Not shown: {sweep.levels_left_out:,} other values of "
        f"{text.abridge(dataset, sweep.feature.name)}, which are rare or stand out less."
        for sweep in effect.sweeps
        if sweep.levels_left_out
    ]
    return " ".join(parts)


def effect_caution(dataset: Dataset, column: int, related: Related) -> str:
    """Empty unless the column has strong relations."""
    others = [a + b - column for a, b, _ in related.pairs if column in (a, b)]
    if not others:
        return ""
    names = listing([text.column_name(dataset, other) for other in others], 5)
    return (
        f"{text.column_name(dataset, column)} is strongly related to {names}. Changing it alone "
        f"makes {dataset.noun.many} that may not exist, and can understate its effect."
    )
