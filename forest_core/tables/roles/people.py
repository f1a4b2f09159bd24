"""People's names and e-mail addresses, which a forest should not learn from."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from forest_core.tables.roles import vocabulary
from forest_core.tables.words import name_words

EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+")
# Common in many countries, and not also everyday words.
_GIVEN = """
    adam ahmed aisha alan alex alexander ali alice amanda amy ana andrea andrew angela ann anna
    anne anthony antonio barbara ben betty bob brian carlos carol catherine charles charlotte
    chen chloe chris christopher claire daniel dave david deborah diana donald dorothy edward
    elena elizabeth emily emma eric eva fatima francesco gary george giulia hannah hans harry
    helen henry ian isabella ivan jacob james jan jane jason jean jennifer jessica joe john jose
    joseph joshua juan julia julie karen kate kenneth kevin laura liam linda lisa lucas lucy luis
    margaret maria marie martin mary matthew mei mia michael michelle mike mohammed muhammad
    nancy nicole noah olga oliver olivia omar patricia patrick paul pedro peter pierre priya
    rachel rahul raj rebecca richard robert ryan sam samuel sandra sara sarah sofia sophia sophie
    stephen steve steven susan thomas tim tom wei william yuki zoe
"""
GIVEN_NAMES = frozenset(_GIVEN.split())

_DIGIT = re.compile(r"\d")
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Miss|Dr|Prof)\b")
_FEW_COLLEAGUES = 20  # so few people, in many rows each, are a category such as "sales rep"


def are_people(name: str, levels: Sequence[str], n_rows: int) -> bool:
    """`levels` are the different values in `n_rows` cells of the column called `name`."""

    def share(holds: Callable[[str], object]) -> float:
        return sum(bool(holds(level)) for level in levels) / len(levels)

    if share(lambda level: "@" in level and len(level.split()) <= 4 and EMAIL.search(level)) > 0.5:
        return True
    words = set(name_words(name))
    if words & vocabulary.PERSONAL_NAME or ("name" in words and words & vocabulary.WHOSE_NAME):
        return share(lambda level: not _DIGIT.search(level)) > 0.9 and len(levels) >= 5
    if len(levels) < _FEW_COLLEAGUES or share(_shaped_like_a_name) < 0.8:
        return False
    if share(_TITLE.search) > 0.5:
        return True
    if share(lambda level: GIVEN_NAMES.intersection(name_words(level))) > 0.2:
        return True
    # Names from elsewhere: two or three capitalised words that are seldom repeated.
    capitalised = share(lambda level: level.istitle() and 1 <= level.count(" ") <= 2)
    return capitalised > 0.8 and len(levels) > n_rows / 2


def _shaped_like_a_name(level: str) -> bool:
    if _DIGIT.search(level):
        return False
    words = level.split()
    capitals = sum(not word.islower() for word in words)
    return len(words) <= 3 or (len(words) <= 8 and capitals >= len(words) - 1)
