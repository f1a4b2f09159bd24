"""Dataclasses to plain JSON values and back, checking every value against its annotation."""

import dataclasses
import types
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from forest_core.study.decisions import Content

Record = TypeVar("Record")
Fetch = Callable[[str], Content]

_hints = cache(get_type_hints)


def to_plain(value: Any, store: Callable[[Content], str]) -> Any:
    """`store` keeps a file's bytes somewhere, and returns the name to fetch them by."""
    if isinstance(value, Content):
        return store(value)
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: to_plain(item, store) for key, item in value.items()}
    if isinstance(value, tuple | list | frozenset):
        items = sorted(value) if isinstance(value, frozenset) else value
        return [to_plain(item, store) for item in items]
    return value.item() if isinstance(value, np.generic) else value


def _no_files(name: str) -> Content:
    raise TypeError(name)


def from_plain(kind: type[Record], value: Any, fetch: Fetch = _no_files) -> Record:
    """Raises TypeError if the value does not match the kind.

    A field that the JSON lacks takes its default, so adding one keeps older files readable.
    """
    return cast(Record, _build(kind, value, fetch))


def _build(kind: Any, value: Any, fetch: Fetch) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return _build_any(arguments, value, fetch)
    if kind is Content and isinstance(value, str):
        return fetch(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        hints = _hints(kind) if kind is not Content else {}
        return kind(**{name: _build(hints.get(name), item, fetch) for name, item in value.items()})
    if origin is dict and isinstance(value, dict):
        return {key: _build(arguments[1], item, fetch) for key, item in value.items()}
    if origin in (tuple, frozenset) and isinstance(value, list):
        alike = origin is frozenset or arguments[-1] is Ellipsis
        kinds = arguments[:1] * len(value) if alike else arguments
        if len(kinds) == len(value):
            return origin(_build(*pair, fetch) for pair in zip(kinds, value, strict=True))
    if origin is Literal and value in arguments:
        return value
    if kind is Any or type(value) is kind or (kind is float and type(value) is int):
        return value
    raise TypeError(f"{type(value).__name__} where {kind} belongs")


def _build_any(kinds: tuple[Any, ...], value: Any, fetch: Fetch) -> Any:
    for kind in kinds[:-1]:
        try:
            return _build(kind, value, fetch)
        except TypeError:
            continue
    return _build(kinds[-1], value, fetch)
