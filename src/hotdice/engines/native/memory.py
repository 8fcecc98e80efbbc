"""Reading memory and calling functions by address, so that kernels take any strategy as data.

A kernel that took strategies as functions would be compiled anew for each. Every strategy,
compiled or plain, is instead a C function.
"""

from typing import Any

from llvmlite import ir
from numba import types

from hotdice.engines.native.jit import intrinsic

_WORD = ir.IntType(64)


def _reader(kind: Any) -> Any:
    def read(_typing: Any, address: Any, index: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            start = builder.inttoptr(args[0], context.get_value_type(kind).as_pointer())
            return builder.load(builder.gep(start, [args[1]]))

        return kind(types.int64, types.int64), emit

    return intrinsic(read)


def _writer(kind: Any) -> Any:
    def write(_typing: Any, address: Any, index: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
            start = builder.inttoptr(args[0], context.get_value_type(kind).as_pointer())
            builder.store(args[2], builder.gep(start, [args[1]]))

        return types.void(types.int64, types.int64, kind), emit

    return intrinsic(write)


read_float, write_float = _reader(types.float64), _writer(types.float64)
read_int, write_int = _reader(types.int64), _writer(types.int64)


@intrinsic
def call(_typing: Any, function: Any, words: Any) -> Any:
    """Call the C function at an address with a tuple of int64s. It returns a double."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        pointer = ir.FunctionType(ir.DoubleType(), [_WORD] * len(words)).as_pointer()
        given = [builder.extract_value(args[1], index) for index in range(len(words))]
        return builder.call(builder.inttoptr(args[0], pointer), given)

    return types.float64(types.int64, types.UniTuple(types.int64, len(words))), emit


@intrinsic
def item(_typing: Any, array: Any, index: Any) -> Any:
    """`array[index]` without the test for a negative index, which slows a chain of look-ups."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.load(builder.gep(data, [args[1]]))

    return array.dtype(array, types.int64), emit


@intrinsic
def set_item(_typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        builder.store(args[2], builder.gep(data, [args[1]]))

    return types.void(array, types.int64, array.dtype), emit


@intrinsic
def seldom(_typing: Any, condition: Any) -> Any:
    """The condition itself, with a hint to spend the registers on the other branch."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        bit = ir.IntType(1)
        expect = builder.module.declare_intrinsic(
            "llvm.expect", [bit], ir.FunctionType(bit, [bit, bit])
        )
        return builder.call(expect, [args[0], bit(0)])

    return types.boolean(types.boolean), emit
