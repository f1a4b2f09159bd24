"""LANES numbers at once, for the processor's vector units.

Operators work lane by lane, and an ordinary number stands for itself in every lane. The compiler
splits a vector that is wider than the processor's, so results are the same on every machine.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16

Lanes: TypeAlias = Any


class LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes[{dtype}]")


_ELEMENTS = {
    types.boolean: ir.IntType(1),
    types.int64: ir.IntType(64),
    types.float64: ir.DoubleType(),
}
_INTS, _FLOATS = LanesType(types.int64), LanesType(types.float64)


def _vector(dtype: Any) -> Any:
    return ir.VectorType(_ELEMENTS[dtype], LANES)


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, _vector(kind.dtype))


def _shuffle(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), LANES)(places))


def as_lanes(context: Any, builder: Any, value: Any, kind: Any, dtype: Any) -> Any:
    if isinstance(kind, LanesType):
        return value
    one = context.cast(builder, value, kind, dtype)
    first = builder.insert_element(_vector(dtype)(None), one, ir.IntType(32)(0))
    return _shuffle(builder, first, first, [0] * LANES)


def lanes_dtype(*kinds: Any) -> Any:
    """What the lanes among these operands hold: None if there are none, or they differ."""
    dtypes = {kind.dtype for kind in kinds if isinstance(kind, LanesType)}
    return dtypes.pop() if len(dtypes) == 1 else None


def _define(operation: Any, on_ints: str | None, on_floats: str | None = None) -> None:
    compares = not (on_ints or on_floats or "").isalpha()

    @type_callable(operation)
    def _(_: Any) -> Any:
        def result(first: Any, second: Any) -> Any:
            dtype = lanes_dtype(first, second)
            return dtype and LanesType(types.boolean if compares else dtype)

        return result

    @lower_builtin(operation, LanesType, LanesType)
    @lower_builtin(operation, LanesType, types.Number)
    @lower_builtin(operation, types.Number, LanesType)
    def _(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        dtype = lanes_dtype(*signature.args)
        pairs = zip(values, signature.args, strict=True)
        operands = [as_lanes(context, builder, *pair, dtype) for pair in pairs]
        floats = dtype == types.float64
        if compares:
            return (builder.fcmp_ordered if floats else builder.icmp_signed)(on_ints, *operands)
        name = on_floats if floats else on_ints
        return getattr(builder, f"{name}_" if name in ("and", "or") else str(name))(*operands)


_define(operator.add, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.truediv, None, "fdiv")
_define(operator.and_, "and")
_define(operator.or_, "or")
_define(operator.xor, "xor")
_define(operator.lshift, "shl")
_define(operator.rshift, "ashr")
_define(operator.lt, "<")
_define(operator.le, "<=")
_define(operator.eq, "==")
_define(operator.ne, "!=")
_define(operator.ge, ">=")
_define(operator.gt, ">")


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


@intrinsic
def in_every_lane(_: Any, value: Any) -> Any:
    dtype = types.float64 if isinstance(value, types.Float) else types.int64
    return LanesType(dtype)(dtype), lambda c, b, _, values: as_lanes(c, b, values[0], dtype, dtype)


@intrinsic
def lane_numbers(_: Any) -> Any:
    return _INTS(), lambda *_: _vector(types.int64)(list(range(LANES)))


@intrinsic
def load_lanes(_: Any, start: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        source = builder.gep(values[0], [values[1]])
        return builder.load(builder.bitcast(source, _vector(start.dtype).as_pointer()), align=8)

    return LanesType(start.dtype)(start, types.int64), generate


@intrinsic
def store_lanes(_: Any, start: Any, place: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        target = builder.gep(values[0], [values[1]])
        builder.store(values[2], builder.bitcast(target, values[2].type.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(start, types.int64, lanes), generate


def _load_each(builder: Any, start: Any, steps: Any, element: Any) -> Any:
    """Plain loads, as the processors' own gathers are no quicker."""

    def load(step: Any) -> Any:
        source = builder.bitcast(builder.gep(start, [step]), element.as_pointer())
        return builder.load(source, align=1)

    if not isinstance(steps.type, ir.VectorType):
        return load(steps)
    found = ir.VectorType(element, LANES)(None)
    for lane in map(ir.IntType(32), range(LANES)):
        found = builder.insert_element(found, load(builder.extract_element(steps, lane)), lane)
    return found


@intrinsic
def load_word(_: Any, start: Any, steps: Any) -> Any:
    """The four bytes so far past a byte pointer, however they are aligned. Or lanes of them."""
    result = _INTS if isinstance(steps, LanesType) else types.int64

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = _load_each(builder, values[0], values[1], ir.IntType(32))
        return builder.zext(words, context.get_value_type(result))

    return result(start, result), generate


@intrinsic
def look_up(_: Any, floats: Any, places: Any) -> Any:
    return _FLOATS(floats, _INTS), lambda _, b, __, v: _load_each(b, v[0], v[1], ir.DoubleType())


@intrinsic
def truncate(_: Any, value: Any) -> Any:
    """Like `int`, but NaN or a huge value gives some integer instead of undefined behaviour."""
    result = _INTS if isinstance(value, LanesType) else types.int64

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole = builder.fptosi(values[0], context.get_value_type(result))
        frozen = ir.Instruction(builder.block, whole.type, "freeze", [whole])
        builder._insert(frozen)
        return frozen

    return result(value), generate


@intrinsic
def as_floats(_: Any, whole: Any) -> Any:
    result = _FLOATS if isinstance(whole, LanesType) else types.float64
    return result(whole), lambda c, b, _, values: b.sitofp(values[0], c.get_value_type(result))


@intrinsic
def running_sums(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, reach = values[0], 1
        while reach < LANES:
            earlier = [lane - reach if lane >= reach else LANES for lane in range(LANES)]
            sums = builder.add(sums, _shuffle(builder, sums, sums.type(None), earlier))
            reach *= 2
        return sums

    return _INTS(_INTS), generate


@intrinsic
def last_lane(_: Any, lanes: Any) -> Any:
    """In every lane."""
    return lanes(lanes), lambda _, b, __, v: _shuffle(b, v[0], v[0], [LANES - 1] * LANES)


def _reduction(on_ints: str, on_floats: str | None = None) -> Any:
    def reduce(_: Any, lanes: Any) -> Any:
        floats = lanes == _FLOATS
        name = f"{on_floats}.v{LANES}f64" if floats else f"{on_ints}.v{LANES}i64"

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            one = _call(builder, f"llvm.vector.reduce.{name}", _ELEMENTS[lanes.dtype], values[0])
            if floats:
                one.fastmath.update(("nnan", "nsz"))
            return one

        return lanes.dtype(lanes), generate

    return intrinsic(reduce)


# No lane may be NaN.
lowest, highest = _reduction("smin", "fmin"), _reduction("smax", "fmax")
total_of = _reduction("add")


@intrinsic
def any_lane(_: Any, flags: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(flags), generate


@intrinsic
def float_of(_: Any, bits: Any) -> Any:
    result = _FLOATS if isinstance(bits, LanesType) else types.float64
    return result(bits), lambda c, b, _, values: b.bitcast(values[0], c.get_value_type(result))
