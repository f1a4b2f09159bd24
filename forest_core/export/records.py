"""Frozen dataclasses to JSON and back, checking every value against its annotation."""

import dataclasses
import json
import types
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

Record = TypeVar("Record")


def to_json(record: Any) -> bytes:
    return json.dumps(dataclasses.asdict(record), default=_plain, indent=1).encode()


def from_plain(kind: type[Record], value: Any) -> Record:
    """Build a dataclass from parsed JSON. Raises TypeError if the two do not match.

    A field that the JSON lacks takes its default, so adding one keeps older files readable.
    """
    return cast(Record, _build(kind, value))


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else sorted(value)


def _build(kind: Any, value: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return _build_any(arguments, value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        return kind(**{name: _build(hints.get(name), item) for name, item in value.items()})
    if origin is dict and isinstance(value, dict):
        return {key: _build(arguments[1], item) for key, item in value.items()}
    if origin in (tuple, frozenset) and isinstance(value, list):
        alike = origin is frozenset or arguments[-1] is Ellipsis
        kinds = arguments[:1] * len(value) if alike else arguments
        return origin(_build(*pair) for pair in zip(kinds, value, strict=True))
    if origin is Literal and value in arguments:
        return value
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    raise TypeError(f"{type(value).__name__} where {kind} belongs")


def _build_any(kinds: tuple[Any, ...], value: Any) -> Any:
    for kind in kinds[:-1]:
        try:
            return _build(kind, value)
        except TypeError:
            continue
    return _build(kinds[-1], value)
