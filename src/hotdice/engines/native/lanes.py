"""Sixteen floats as one value, so that a kernel solves sixteen positions in each instruction.

LLVM does not vectorise loops this short by itself. Given vector types, it emits the widest
instructions that the processor has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from hotdice.engines.native.jit import intrinsic

LANES = 16
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_lanes = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, ir.IntType(32)(0))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
    return builder.shuffle_vector(first, first, everywhere)


@intrinsic
def load(_typing: Any, array: Any, row: Any) -> Any:
    """A row of a contiguous array of shape (rows, LANES)."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row(context, builder, signature, args), align=8)

    return _lanes(array, types.int64), emit


@intrinsic
def store(_typing: Any, array: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row(context, builder, signature, args), align=8)

    return types.void(array, types.int64, _lanes), emit


@intrinsic
def repeat(_typing: Any, value: Any) -> Any:
    return _lanes(types.float64), lambda _c, builder, _s, args: _repeated(builder, args[0])


@intrinsic
def add_scaled(_typing: Any, total: Any, weight: Any, value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.fadd(args[0], builder.fmul(_repeated(builder, args[1]), args[2]))

    return _lanes(_lanes, types.float64, _lanes), emit


@intrinsic
def divide(_typing: Any, value: Any, divisor: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.fdiv(args[0], _repeated(builder, args[1]))

    return _lanes(_lanes, types.float64), emit


@intrinsic
def if_greater(_typing: Any, left: Any, right: Any, yes: Any, no: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], args[1]), args[2], args[3])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit


@intrinsic
def all_greater(_typing: Any, left: Any, right: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(LANES))
        return builder.icmp_signed("==", bits, bits.type(-1))

    return types.boolean(_lanes, _lanes), emit


@intrinsic
def any_greater(_typing: Any, left: Any, right: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(LANES))
        return builder.icmp_signed("!=", bits, bits.type(0))

    return types.boolean(_lanes, _lanes), emit


@intrinsic
def add(_typing: Any, left: Any, right: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda _context, builder, _signature, args: builder.fadd(*args)
