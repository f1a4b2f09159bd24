"""Functions that a tab's components may call between runs, and who may call them."""

from __future__ import annotations

import secrets
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Answer = Callable[[Any], object]

_by_token: weakref.WeakValueDictionary[str, Offers] = weakref.WeakValueDictionary()


@dataclass(eq=False)
class Offers:
    """One tab's. A run replaces a function whole, so a caller never sees half of a change."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    cookie: str = ""  # empty if the browser refuses cookies, which leaves the token
    answers: dict[str, Answer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _by_token[self.token] = self


def offers_to(token: str, cookie: str) -> Offers | None:
    """None unless both are those of an open tab."""
    found = _by_token.get(token)
    if (
        found
        and found.cookie
        and not secrets.compare_digest(found.cookie.encode(), cookie.encode())
    ):
        return None
    return found
