"""Results that follow from a frozen value's fields, worked out once and handed on to its copies."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


class Stage(Generic[Result]):
    """Like `cached_property`, whose one lock would make every user wait for each other user."""

    def __init__(self, compute: Callable[[Any], Result], inputs: tuple[str, ...]) -> None:
        self._compute, self.inputs, self.__doc__ = compute, inputs, compute.__doc__

    def __get__(self, owner: Any, _: type | None = None) -> Result:
        if owner is None:
            return self  # type: ignore[return-value]
        result: Result = vars(owner).setdefault(self._compute.__name__, self._compute(owner))
        return result


def stage(*inputs: str) -> Callable[[Callable[[Any], Result]], Stage[Result]]:
    """Marks a result that depends on these fields and on no others."""
    return lambda compute: Stage(compute, inputs)


def hand_on(old: object, new: object) -> None:
    """Give `new` each result of `old` whose inputs they share."""
    for name, result in list(vars(old).items()):
        found = getattr(type(old), name, None)
        if isinstance(found, Stage) and all(
            getattr(old, field) == getattr(new, field) for field in found.inputs
        ):
            vars(new).setdefault(name, result)


def provide(owner: object, **results: Any) -> None:
    """Fill in stages that were worked out elsewhere."""
    vars(owner).update(results)


def is_known(owner: object, name: str) -> bool:
    return name in vars(owner)
