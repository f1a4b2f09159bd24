"""The one definition of each term, for tooltips and the Learn page's glossary."""

import tomllib
from dataclasses import dataclass
from functools import cache

from forest_ui.paths import ASSETS


@dataclass(frozen=True)
class Term:
    name: str
    means: str
    also: tuple[str, ...] = ()
    code: str | None = None


@cache
def terms() -> tuple[Term, ...]:
    entries = tomllib.loads((ASSETS / "glossary.toml").read_text(encoding="utf-8"))
    return tuple(
        Term(name, entry["means"], tuple(entry.get("also", ())), entry.get("code"))
        for name, entry in entries.items()
    )


@cache
def _by_name() -> dict[str, Term]:
    return {
        name.casefold(): term
        for term in terms()
        for name in (term.name, term.code, *term.also)
        if name
    }


def find(name: str) -> Term:
    return _by_name()[name.casefold()]


def help_for(term: str) -> str:
    """Markdown for a widget's `help`, by any of the term's names; KeyError if it has none."""
    found = find(term)
    return f"{found.means} (`{found.code}`)" if found.code else found.means
