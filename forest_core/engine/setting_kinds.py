"""How a setting is declared. Its checks, its control, its name and its link follow from this."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal


@dataclass(frozen=True)
class About:
    label: str
    kind: Literal["count", "amount", "choice", "other"] = "other"
    link: str | None = None  # its parameter in the address bar
    term: str | None = None  # its glossary entry, if it has a control under "More settings"
    least: float = 0  # that a control or a link may give
    most: float = math.inf
    options: tuple[Any, ...] = ()
    optional: bool = False  # None is allowed
    classes_only: bool = False
    of_one_target: bool = False  # it means something else, or nothing, for another target

    def check(self, name: str, value: object) -> None:
        """Python may go one below `least` with a limit, to get a tree that is a single leaf."""
        if self.kind == "choice" and value not in self.options:
            raise ValueError(f"{name} must be one of {self.options}, not {value!r}.")
        if self.kind == "amount" and not (isinstance(value, Real) and float(value) >= 0):
            raise ValueError(f"{name} must be a number from 0 up, not {value!r}.")
        if self.kind == "count" and not self.optional:
            require_whole(name, value, int(self.least))
        if self.kind == "count" and self.optional and value is not None:
            require_whole(name, value, int(self.least) - 1, ", or None")


def setting(default: Any, label: str, kind: Any = "other", **about: Any) -> Any:
    described = About(label, kind, optional=default is None, **about)
    return field(default=default, metadata={"about": described})


def switch(default: bool, label: str, **about: Any) -> Any:
    return setting(default, label, "choice", options=(False, True), **about)


def require_whole(name: str, value: object, least: int, otherwise: str = "") -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(
            f"{name} must be a whole number from {least} up{otherwise}, not {value!r}."
        )
