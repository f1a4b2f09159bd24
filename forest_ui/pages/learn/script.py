"""The lessons' words, from assets/lessons/.

They are HTML, with `{fact}` for a computed value and `[words](term)` for a glossary term.
A conclusion is a table of its cases, of which the part picks one.
On the user's table, their noun takes the place of "row".
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from forest_core.tables.roles.nouns import ROW, Noun
from forest_ui.pages.learn.quiz import Outcome
from forest_ui.paths import ASSETS
from forest_ui.present import glossary

_TERM = re.compile(r"\[([^\]]+)\]\(([^)]*)\)")
_ROW = re.compile(r"(?<![\w{])(a row|rows?)(?![\w}])")


@dataclass(frozen=True, eq=False)
class Part:
    step: int  # from 1, as in the address
    number: int
    module: str
    function: str
    step_title: str
    words: Mapping[str, Any]

    @property
    def takes_own_table(self) -> bool:
        return "own" in self.words

    @property
    def is_short(self) -> bool:
        """It is on the ten-minute route."""
        return bool(self.words.get("short"))

    def wording(self, own: bool, regression: bool) -> dict[str, Any]:
        """The words, with those that differ for the user's table and for a numeric target."""
        words = dict(self.words)
        if own:
            words |= self.words["own"] | (self.words.get("regression", {}) if regression else {})
        return words


@cache
def parts() -> tuple[Part, ...]:
    found = []
    for step, path in enumerate(sorted((ASSETS / "lessons").glob("*.toml")), 1):
        script = tomllib.loads(path.read_text(encoding="utf-8"))
        module, title = path.stem.partition("-")[2], script.pop("title")
        for number, (function, words) in enumerate(script.items(), 1):
            found.append(Part(step, number, module, function, title, words))
    return tuple(found)


def parts_of(step: int) -> list[Part]:
    return [part for part in parts() if part.step == step]


def say(words: Mapping[str, Any], line: str, outcome: Outcome, noun: Noun = ROW) -> str:
    """One line of a part as HTML, with the conclusions that its numbers support."""
    template = words[line]
    for name, case in outcome.cases.items():
        template = template.replace(f"{{{name}}}", words[name][case])
    template = _ROW.sub(lambda found: f"{{noun {found[0]}}}", template)
    forms = {"noun a row": noun.a, "noun row": noun.one, "noun rows": noun.many}
    return fill(template, {**outcome.facts, **forms})


def fill(template: str, facts: Mapping[str, object]) -> str:
    """HTML. Facts may be users' text, so they are escaped and never searched for markup."""

    def define(match: re.Match[str]) -> str:
        means = escape(glossary.find(match[2] or match[1]).means)
        return f'<dfn tabindex="0" data-means="{means}" aria-description="{means}">{match[1]}</dfn>'

    shown = {name: escape(f"{v:,}" if type(v) is int else str(v)) for name, v in facts.items()}
    return _TERM.sub(define, template).format_map(shown)
