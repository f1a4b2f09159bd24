"""The Samples page's sentences, in plain text."""

from forest_core.engine import Settings
from forest_core.explain.trees.samples import RowSample, Theory, TreeSample
from forest_core.features.dataset import Dataset
from forest_core.features.units import Units
from forest_core.sections import text
from forest_ui.present.units import drawn_whole, unit_count


def headline(tree: int, sample: TreeSample, settings: Settings, theory: Theory) -> tuple[str, str]:
    if sample.dataset.units is not None:
        return _of_units(tree, sample, sample.dataset.units, settings)
    n_rows, distinct, left_out = sample.dataset.n_rows, len(sample.drawn), len(sample.left_out)
    noun = sample.dataset.noun
    drew = f"Tree {tree + 1:,} drew {distinct:,} of the {noun.counted(n_rows)}"
    if sample.n_draws > distinct:
        drew += f" in {sample.n_draws:,} draws"
    rest = f"the {left_out:,} it left out can" if left_out else f"no {noun.one} is left to"
    share = text.percent(sample.distinct_share, 1)
    detail = f"That is {share} of the {noun.many}. {_theory(sample.dataset, settings, theory)}"
    return f"{drew}, so {rest} test it.", detail


def _of_units(tree: int, sample: TreeSample, units: Units, settings: Settings) -> tuple[str, str]:
    draws, noun = sample.counts[units.firsts], sample.dataset.noun
    distinct, n_draws = int((draws > 0).sum()), int(draws.sum())
    drew = f"Tree {tree + 1:,} drew {distinct:,} of the {unit_count(units, units.count)}"
    drew += f" in {n_draws:,} draws" * (n_draws > distinct)
    left_out = units.count - distinct
    rest = f"the {left_out:,} it left out can test it" if left_out else "none is left to test it"
    detail = (
        f"{drawn_whole(units, noun)} That makes {len(sample.drawn):,} of the "
        f"{noun.counted(sample.dataset.n_rows)}, or {text.percent(sample.distinct_share, 1)}."
    )
    if settings.by_class(sample.dataset):
        detail += f" Balancing then thins the {noun.many} of the commoner classes."
    return f"{drew}, so {rest}.", detail


def _theory(dataset: Dataset, settings: Settings, theory: Theory) -> str:
    n, k = dataset.n_rows, settings.draws(dataset)
    share, draws = text.percent(theory.distinct_share, 1), text.count(k, "draw")
    if settings.by_class(dataset):
        average = " on average" if settings.bootstrap else ""
        return f"With the classes balanced, a sample of {draws} holds {share}{average}."
    if not settings.bootstrap:
        one = dataset.noun.one
        return f"Without replacement no {one} comes twice, so every tree gets exactly {share}."
    power = str(k).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"In theory a sample of {draws} holds 1 − (1 − 1/{n:,}){power} = {share} on average."


def row_sentence(number: int, seen: RowSample) -> str:
    n_trees, judges = len(seen.draws), len(seen.judges)
    drawn = f"Row {number:,} was drawn by {n_trees - judges:,} of {text.count(n_trees, 'tree')}"
    expected = f"Theory expects {text.number(seen.expected_judges)}."
    if not judges:
        return f"{drawn}. None can judge it, so it has no out-of-bag vote."
    return f"{drawn}. The other {judges:,} can judge it. {expected}"


def mix_sentence(sample: TreeSample) -> str:
    dataset = sample.dataset
    show = dataset.target.show
    if not dataset.is_classification:
        whole = show(dataset.baseline_answer)
        return f"{text.target(dataset)} averages {show(sample.mean)} here and {whole} in the table."
    if len(found := sample.classes) == 1:
        return f"It drew only {text.answer(dataset, found[0])}, so this tree is a single leaf."
    if missed := dataset.n_classes - len(found):
        lost = text.count(missed, "class", "classes")
        return f"It missed {lost}, for which this tree can never vote."
    return "Each sample leans its own way."
