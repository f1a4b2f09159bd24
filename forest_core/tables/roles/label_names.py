"""Reading the name of a column that labels things: EmployeeNumber, empno, Customer name."""

import re

from forest_core.tables.roles import vocabulary
from forest_core.tables.words import name_words

_GLUED = re.compile(r"(\w+?)(id|no|nr|num|number|name|code)")
_PLAIN_WORDS = ("paid", "acid", "oid", "uid", "lipid", "solid", "valid", "bid", "grid", "mid")


def label_words(name: str) -> list[str]:
    """The words of a name, with a known noun parted from its ending: empno gives employee, no."""
    words = name_words(name)
    glued = _GLUED.fullmatch(words[-1]) if words else None
    if glued and (glued[1] in vocabulary.THING or glued[1] in ("id", *vocabulary.SHORT_FOR)):
        words[-1:] = glued.groups()
    return [vocabulary.SHORT_FOR.get(word, word) for word in words[:-1]] + words[-1:]


def thing_labelled(name: str) -> str | None:
    """Employee, for Employee, EmployeeNumber or id_employee, but not for Employee age."""
    words = [word for word in label_words(name) if word not in vocabulary.LABEL]
    return words[0] if len(words) == 1 and words[0] in vocabulary.THING else None


def ends_in_id(word: str) -> bool:
    """Customerid and hid do, but not the words that only happen to."""
    return word.endswith("id") and word != "aid" and not word.endswith(_PLAIN_WORDS)
