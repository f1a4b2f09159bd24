"""Results that are worked out once, and kept for as long as what they were worked out from."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Result = TypeVar("Result")

_known: WeakKeyDictionary[object, dict[Hashable, tuple[Any, list[Any]]]] = WeakKeyDictionary()


def once(owner: object, key: Hashable, compute: Callable[[], Result]) -> Result:
    """`key` holds the other inputs. If it or the result refers to `owner`, that is never freed.

    Only callers who want this very result wait for it. With `cached_property`, every user would.
    """
    turn, found = _known.setdefault(owner, {}).setdefault(key, (threading.Lock(), []))
    with turn:
        if not found:
            found.append(compute())
    result: Result = found[0]
    return result
