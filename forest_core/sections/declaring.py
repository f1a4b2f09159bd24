"""Analyses and sections: pure functions of a study that say what they read.

Whoever remembers one gets its key from that declaration, as a changed study does for a `@stage`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, TypeVar

from forest_core.progress import Progress, part_of
from forest_core.sections.blocks import Block
from forest_core.study.stages import Stage
from forest_core.study.study import Study

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Analysis(Generic[Result]):
    compute: Callable[..., Result]
    fields: tuple[str, ...]  # of the study, including those that its needs read
    needs: Mapping[str, Analysis[Any]]  # whose results it takes, by the name of the argument
    doing: str | None  # if it is slow, what to say meanwhile; `{one}` stands for the row's noun

    def __repr__(self) -> str:
        return f"<{self.compute.__module__}.{self.compute.__name__}>"

    def __call__(self, study: Study, progress: Progress = None, **given: Any) -> Result:
        """`given` holds its options, and the results of any needs that are not to be worked out."""
        missing = {name: need for name, need in self.needs.items() if name not in given}
        n_steps = len(missing) if self.doing is None else len(missing) + 1
        for place, (name, need) in enumerate(missing.items()):
            given[name] = need(study, part_of(progress, place, n_steps))
        if self.doing is not None:
            given["progress"] = part_of(progress, n_steps - 1, n_steps)
        return self.compute(study, **given)

    def key(self, study: Study, **given: Hashable) -> Hashable:
        """Calls with equal keys give equal results."""
        values = tuple(attrgetter(field)(study) for field in self.fields)
        return self, values, frozenset(given.items())


Section = Analysis[list[Block]]


def analysis(
    *reads: str, doing: str | None = None, **needs: Analysis[Any]
) -> Callable[[Callable[..., Result]], Analysis[Result]]:
    """Marks a function that reads these members of a study and no others.

    A member is a field or a part of one ("rule.action"), a property with a plain value
    ("positive"), or a stage ("evaluation"), which stands for the fields that it depends on.
    A slow function says what it is `doing`, and takes `progress`.
    """
    own = [field for member in reads for field in _fields_of(member)]
    inherited = [field for need in needs.values() for field in need.fields]
    fields = tuple(dict.fromkeys(own + inherited))
    return lambda compute: Analysis(compute, fields, needs, doing)


def section(*reads: str, **needs: Analysis[Any]) -> Callable[[Callable[..., list[Block]]], Section]:
    """The same for a function that gives blocks, or none if it does not apply to the study.

    It must be quick, and leave slow work to its needs.
    """
    return analysis(*reads, doing=None, **needs)


def _fields_of(member: str) -> tuple[str, ...]:
    found = getattr(Study, member, None)
    return found.inputs if isinstance(found, Stage) else (member,)
