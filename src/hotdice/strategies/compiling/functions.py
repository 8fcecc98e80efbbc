"""The built-in functions and operators that are compiled."""

import ast
import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from hotdice.strategies.compiling.assembly import UnsupportedError
from hotdice.strategies.compiling.numbers import FLOAT, INT, Number, literal
from hotdice.strategies.compiling.values import Once, Range, Values, items_of, iterated, length_of

_FROM_LIBRARY = (math.exp, math.log, math.log2, math.log10, math.sqrt, math.tanh, math.atan)
_ROUNDINGS: dict[object, str] = {
    round: "roundeven",
    int: "trunc",
    math.trunc: "trunc",
    math.floor: "floor",
    math.ceil: "ceil",
}
ORDERS = {ast.Lt: "olt", ast.LtE: "ole", ast.Gt: "ogt", ast.GtE: "oge"}


def binary_operators(values: Values) -> dict[type, Callable[[Number, Number], Number]]:
    return {
        ast.Add: values.add,
        ast.Sub: values.subtract,
        ast.Mult: values.multiply,
        ast.Div: values.divide,
        ast.FloorDiv: lambda a, b: values.divmod(a, b)[0],
        ast.Mod: lambda a, b: values.divmod(a, b)[1],
        ast.Pow: values.power,
        ast.LShift: values.shift_left,
        ast.RShift: values.shift_right,
        ast.BitAnd: partial(values.bitwise, "and"),
        ast.BitOr: partial(values.bitwise, "or"),
        ast.BitXor: partial(values.bitwise, "xor"),
    }


def unary_operators(values: Values) -> dict[type, Callable[[Number], Number]]:
    return {
        ast.UAdd: partial(values.add, literal(0)),
        ast.USub: partial(values.subtract, literal(0)),
        ast.Invert: values.invert,
        ast.Not: lambda a: values.boolean(values.code.negated(values.truth(a))),
    }


def call_built_in(values: Values, function: Any, arguments: list[Any]) -> Any:
    if function is math.trunc:
        values.differs_in_numpy()
    if function not in (int, float, bool, min, max):
        for number in (each for each in arguments if isinstance(each, Number)):
            values.differs_in_numpy(number)
    match arguments:
        case [Number() as a] if function in _ROUNDINGS:
            return values.rounded(_ROUNDINGS[function], a)
        case [Number() as a] if function in _FROM_LIBRARY:
            return values.from_library(function.__name__, a)
        case [Number() as a] if function is abs:
            return values.absolute(a)
        case [Number() as a] if function is bool:
            return values.boolean(values.truth(a))
        case [Number() as a] if function is float:
            return Number(a.value, FLOAT)
        case ["inf" | "-inf" as text] if function is float:
            return literal(float(text))
        case [Number() as a, Number() as b] if function is divmod:
            return values.divmod(a, b)
        case [Number() as a, Number() as b] if function is pow:
            return values.power(a, b)
        case [Number() as a, Number() as b] if function is math.pow:
            return values.from_library("pow", a, b)
        case [items] if function is len:
            return literal(length_of(items))
        case [items] if function is enumerate:
            return Once((literal(index), item) for index, item in enumerate(iterated(items)))
        case [_, *_] if function is zip:
            return Once(zip(*map(iterated, arguments), strict=False))
        case [items] if function is sum:  # Versions of Python differ in how they sum floats.
            wholes = [Number(values.whole(values.number(x)), INT) for x in items_of(items)]
            return reduce(values.add, wholes, literal(0))
        case [items] if function in (min, max) and items_of(items):
            return _extreme(values, function, items)
        case [_, _, *_] if function in (min, max):
            return _extreme(values, function, arguments)
        case [_] | [_, _] | [_, _, _] if function is range:
            return _range(values, [Number(values.whole(values.number(a)), INT) for a in arguments])
    raise UnsupportedError(f"this call of {getattr(function, '__name__', 'a value')}")


def _extreme(values: Values, function: object, items: Any) -> Number:
    best, *others = map(values.number, items)
    for other in others:
        better = values.test("olt" if function is min else "ogt", other.value, best.value)
        best = values.pick(better, other, best)
    return best


def _range(values: Values, given: list[Number]) -> Range:
    start, stop, step = [*([literal(0)] if len(given) == 1 else []), *given, literal(1)][:3]
    values.code.require(values.truth(step))
    return Range((start, stop, step))
