"""What a part hands back: the facts for its text, and a question whose answer it computed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from forest_core.sections import text

_MOST_CHOICES = 5


@dataclass(frozen=True)
class Quiz:
    right: frozenset[int]
    choices: Sequence[str] = ()  # Markdown; if there are none, the script has them


@dataclass(frozen=True)
class Outcome:
    facts: Mapping[str, object]
    quiz: Quiz | None  # None until its answer is known
    result: str = "result"  # the line of the script that goes under the picture
    cases: Mapping[str, str] = field(default_factory=dict)  # which way each conclusion came out


def compare(value: float, other: float, show: Callable[[float], str]) -> str:
    """The case for a conclusion. Figures that read alike are the same, or the words would jar."""
    return "same" if show(value) == show(other) else "lower" if value < other else "higher"


def by_case(case: str) -> Quiz:
    """For choices in the order lower, same, higher."""
    return scripted(("lower", "same", "higher").index(case))


def scripted(right: int | float) -> Quiz:
    return Quiz(frozenset({int(right)}))


def nearest(value: float, guesses: Sequence[float], show: Callable[[float], str] | None) -> Quiz:
    """The right guess is the one closest to `value`."""
    right = min(range(len(guesses)), key=lambda i: abs(guesses[i] - value))
    return Quiz(frozenset({right}), [show(guess) for guess in guesses] if show else ())


def highest(names: Sequence[str], values: Sequence[float]) -> Quiz:
    """The right guesses are those with the highest value. Of many names, a few are offered."""
    ranked = sorted(range(len(names)), key=lambda i: -values[i])
    offered = sorted(ranked[:_MOST_CHOICES])
    right = (place for place, i in enumerate(offered) if values[i] == values[ranked[0]])
    return Quiz(frozenset(right), button_labels([names[i] for i in offered], 24))


def about(share: float) -> str:
    return f"About {share:.0%}"


def button_labels(names: Sequence[str], length: int) -> list[str]:
    """Short Markdown, numbered where it would repeat: Streamlit tells buttons by their labels."""
    labels = list(map(text.md, text.short_names(names, length)))
    if len(set(labels)) == len(labels):
        return labels
    return [f"({place}) {label}" for place, label in enumerate(labels, 1)]
