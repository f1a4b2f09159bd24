"""What the user calls a row, and the groups that a column names."""

from typing import NamedTuple

from inflection import pluralize

from forest_core.tables.roles import vocabulary
from forest_core.tables.words import count, name_words, quote


class Noun(NamedTuple):
    """The user's own text, so escape it for display."""

    one: str
    many: str

    @classmethod
    def of(cls, singular: str) -> "Noun":
        return cls(singular, pluralize(singular))

    def form(self, n: int) -> str:
        return self.one if n == 1 else self.many

    def counted(self, n: int, kind: str = "") -> str:
        """2,000 employees; or with a `kind`, 2,000 new employees."""
        return count(n, f"{kind} {self.one}".lstrip(), f"{kind} {self.many}".lstrip())


ROW = Noun("row", "rows")


def entity_of(word: str) -> str | None:
    """Patient, for patient or patientid."""
    forms = (word, word.removesuffix("id"))
    return next((noun for noun in forms if noun in vocabulary.INDIVIDUAL), None)


def group_noun(column: str, n: int = 2, *, quoting: bool = True) -> str:
    """Where the name holds no known noun it is quoted, or else they are just groups."""
    noun = next(filter(None, map(entity_of, reversed(name_words(column)))), None)
    return Noun.of(noun or (f"{quote(column)} group" if quoting else "group")).form(n)
