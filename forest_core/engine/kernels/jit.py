"""How kernels are compiled, and the few machine operations that numba does not spell.

Inner loops take raw pointers, which spare them reference counts and negative-index checks.
The Python caller owns every buffer and keeps it alive for the length of the call.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from forest_core.engine.kernels.disk_cache import cached_on_disk
from forest_core.engine.kernels.lanes import LANES, LanesType, as_lanes, lanes_dtype

Pointer: TypeAlias = Any
Kernel: TypeAlias = Any

# Widens flags and narrow integers. It also stops numba compiling a routine again for a constant.
int64: Any = np.int64

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "forceinline": False,
}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]


def kernel(function: Callable[..., Any], **options: Any) -> Kernel:
    """Compile an entry point, cached on disk."""
    # numba's cache watches only the entry point's own file, not the files that it calls into.
    function.__qualname__ += f"_{_VERSION}"
    return cached_on_disk(njit(function, nogil=True, **(_OPTIONS | options)))


def routine(function: Callable[..., Any], **options: Any) -> Kernel:
    """Compile a function that only kernels call."""
    return njit(function, no_cpython_wrapper=True, **(_OPTIONS | options))


def inlined(function: Callable[..., Any]) -> Kernel:
    return routine(function, forceinline=True)


def _operation(result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, context.get_value_type(result), *values)

    return result(*arguments), generate


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """The first element of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return (types.CPointer(array.dtype)(array), generate) if array.layout == "C" else None


@intrinsic
def keep_apart(_: Any) -> Any:
    """Never inline the calling routine: alone, its loop has the registers to itself."""
    return _attributes("noinline")


@intrinsic
def keep_short(_: Any) -> Any:
    """Leave the calling routine's loops rolled up: most run only a few times."""
    return _attributes("optsize")


def _attributes(*names: str) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.function.attributes.update(names)
        return context.get_dummy_value()

    return types.none(), generate


@intrinsic
def offset(_: Any, base: Any, count: Any) -> Any:
    return _operation(base, (base, types.int64), lambda b, _, start, step: b.gep(start, [step]))


@intrinsic
def point_to(_: Any, source: Any, element: Any) -> Any:
    """An address, or a pointer of another type, as a pointer to `element`."""

    def emit(builder: Any, result: Any, value: Any, _: Any) -> Any:
        convert = builder.inttoptr if isinstance(source, types.Integer) else builder.bitcast
        return convert(value, result)

    return _operation(types.CPointer(element.instance_type), (source, element), emit)


@intrinsic
def address_of(_: Any, start: Any) -> Any:
    return _operation(types.int64, (start,), lambda b, kind, value: b.ptrtoint(value, kind))


def record_reader(record: Any, of_pointers: bool = False) -> Any:
    """An operation that reads a named tuple of integers, or of pointers to them, from memory."""
    field = types.CPointer(types.int64) if of_pointers else types.int64
    result = types.NamedUniTuple(field, len(record._fields), record)

    def read(_: Any, start: Any) -> Any:
        return _operation(
            result, (start,), lambda b, kind, at: b.load(b.bitcast(at, kind.as_pointer()))
        )

    return intrinsic(read)


@intrinsic
def choose(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A conditional that never becomes a jump: on data, jumps are mispredicted."""
    if isinstance(condition, LanesType):
        dtype = lanes_dtype(if_true, if_false) or types.unliteral(if_true)

        def select(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pairs = zip(values[1:], signature.args[1:], strict=True)
            return builder.select(
                values[0], *(as_lanes(context, builder, *p, dtype) for p in pairs)
            )

        return LanesType(dtype)(condition, if_true, if_false), select
    kind = types.unliteral(if_true)

    def emit(builder: Any, _: Any, *operands: Any) -> Any:
        chosen = builder.select(*operands)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return _operation(kind, (types.boolean, kind, kind), emit)


@intrinsic
def bit_length(_: Any, value: Any) -> Any:
    def emit(builder: Any, result: Any, bits: Any) -> Any:
        return builder.sub(result(64), builder.ctlz(bits, ir.IntType(1)(0)))

    return _operation(types.int64, (types.int64,), emit)


@intrinsic
def count_below(_: Any, keys: Any, count: Any, block: Any, found: Any) -> Any:
    """For each of the LANES int32 values at `block`, how many of keys[:count] are below it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), LANES)
        source, target = (builder.bitcast(start, vector.as_pointer()) for start in values[2:])
        own, totals = (
            builder.load(source, align=4),
            cgutils.alloca_once_value(builder, vector(None)),
        )
        with cgutils.for_range(builder, values[1]) as loop:
            key = builder.load(builder.gep(values[0], [loop.index]))
            first = builder.insert_element(vector(None), key, ir.IntType(32)(0))
            below = builder.icmp_signed(
                "<", builder.shuffle_vector(first, first, vector(None)), own
            )
            builder.store(builder.add(builder.load(totals), builder.zext(below, vector)), totals)
        builder.store(builder.load(totals), target, align=4)
        return context.get_dummy_value()

    return types.none(keys, types.int64, block, found), generate
