"""What one row is, where the table says so plainly. A wrong noun is worse than "row"."""

from inflection import pluralize

from forest_core.once import once
from forest_core.tables.repeats import repeated_rows
from forest_core.tables.roles import vocabulary
from forest_core.tables.roles.label_names import label_words, thing_labelled
from forest_core.tables.roles.nouns import ROW
from forest_core.tables.roles.unusable import unusable_columns
from forest_core.tables.table import Table
from forest_core.tables.words import name_words

_SINGULAR = {pluralize(noun): noun for noun in vocabulary.THING}
_VERSIONS = {"data", "dataset", "raw", "clean", "cleaned", "final", "full", "train", "copy"}
_ABOUT = {"by", "per", "of", "for", "from", "in", "to", "and", "with"}  # sales_by_stores
_TALLIES = {"n", "freq", "frequency", "count"}  # a row with one of these stands for many


def guess_noun(table: Table) -> str:
    return once(table, "row noun", lambda: _from_file(table) or _from_id(table) or ROW.one)


def _from_id(table: Table) -> str | None:
    for name, reason in unusable_columns(table).items():
        noun = thing_labelled(name)
        # A counter called Order is the order of the rows, and one called Game may be a time.
        bare_counter = reason == "row number" and len(label_words(name)) == 1
        if noun and not (bare_counter and noun not in vocabulary.PERSON) and _is_key(table, name):
            return noun
    return None


def _is_key(table: Table, name: str) -> bool:
    """Whether each row has a value of its own, apart from copies of whole rows."""
    frame, n_values = table.frame, table.frame[name].nunique()
    if n_values == len(frame):
        return n_values > 1
    return n_values > len(frame) / 2 and n_values == (~repeated_rows(frame)).sum()


def _from_file(table: Table) -> str | None:
    """A title with no extension, as of a built-in example, is not a file's name."""
    words = name_words(table.name.rpartition(".")[0])
    words = [word for word in words if word not in _VERSIONS and not word.isdigit()]
    noun = _SINGULAR.get(words[-1]) if words and not _ABOUT.intersection(words) else None
    return noun if noun and _has_one_row_each(table, noun) else None


def _has_one_row_each(table: Table, noun: str) -> bool:
    names = table.frame.columns.tolist()
    if own := [name for name in names if _may_label(name, noun)]:
        return all(_is_key(table, name) for name in own)
    if any(_is_tally(name.lower(), noun) for name in names):
        return False
    if noun in vocabulary.OCCASION:
        return True
    reasons = unusable_columns(table)
    keyed = any(reasons[name] == "identifier" and _is_key(table, name) for name in reasons)
    return not _has_times(table) or (keyed and noun not in vocabulary.PERSON)


def _is_tally(name: str, noun: str) -> bool:
    """A row of accidents.csv that has a number of incidents is not one accident."""
    counted = _SINGULAR.get(name)
    return name in _TALLIES or counted == noun or {counted, noun} <= vocabulary.OCCASION


def _may_label(name: str, noun: str) -> bool:
    """Patient, ID, Name and Subject may each say which patient a row is about."""
    words, thing = label_words(name), thing_labelled(name)
    if words and all(word in vocabulary.IDENTIFIER | {"name", "individual"} for word in words):
        return True
    return thing in (noun, "subject", "animal") or {thing, noun} <= vocabulary.PERSON


def _has_times(table: Table) -> bool:
    return any(
        dtype.kind == "M" or vocabulary.WHEN.issuperset(name_words(str(name)))
        for name, dtype in table.frame.dtypes.items()
    )
