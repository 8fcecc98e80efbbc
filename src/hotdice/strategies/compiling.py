"""A press-your-luck strategy as machine code, where Numba can make it and it answers alike."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import FunctionType
from typing import Any

import numba
import numpy as np

from hotdice.engine.native import read_float, tuple_reader
from hotdice.engine.policy import Compiled
from hotdice.strategies.definition import Strategy, parameter_names
from hotdice.strategies.parameters import Value
from hotdice.views import Turn

_BRIDGE = """
def bridge(view, parameters):
    try:
        return 1.0 * function(read_turn(view), {arguments})
    except Exception:
        return nan
"""
_NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}  # They are slow to compile.
_read_turn = tuple_reader(Turn(0, 0))


def compile_strategy(
    strategy: Strategy,
    values: Mapping[str, Value],
    plain: Sequence[Callable[[Turn], Any]],
    samples: Sequence[Turn],
) -> Compiled | None:
    """`plain` are the strategy's functions with the values bound. One compile serves a sweep."""
    numbers: list[float] = []
    sources = {name: _source(value, numbers) for name, value in values.items()}
    parameters = np.array([*numbers, 0.0])
    addresses = [0, 0]
    for index, (function, in_python) in enumerate(zip(strategy.functions, plain, strict=True)):
        arguments = ", ".join(f"{name}={sources[name]}" for name in parameter_names(function))
        bridge = _bridge(function, arguments, must_be_boolean=index == 0)
        if not bridge or not all(_agrees(bridge, parameters, in_python, s) for s in samples):
            return None
        addresses[index] = bridge.address
    return Compiled(addresses[0], addresses[1], parameters)


def _source(value: Value, numbers: list[float]) -> str:
    """Code that reads the value back from `numbers`, to which it is appended."""
    if isinstance(value, str):
        return repr(value)
    if isinstance(value, tuple):
        return "(" + "".join(f"{_source(part, numbers)}, " for part in value) + ")"
    numbers.append(float(value))
    return f"{type(value).__name__}(read_float(parameters, {len(numbers) - 1}))"


@cache
def _bridge(function: Any, arguments: str, must_be_boolean: bool) -> Any:
    try:
        compiled = _with_helpers(function, {})
        scope = {"read_turn": _read_turn, "read_float": read_float, "nan": np.nan}
        scope["function"] = compiled
        exec(_BRIDGE.format(arguments=arguments), scope)
        with warnings.catch_warnings(action="ignore"):
            bridge = numba.cfunc("float64(int64, int64)")(scope["bridge"])
    except Exception:
        return None
    returned = compiled.nopython_signatures[0].return_type
    return bridge if not must_be_boolean or isinstance(returned, numba.types.Boolean) else None


def _with_helpers(function: Any, done: dict[object, Any]) -> Any:
    """A compiled copy in which the plain functions and strategies that it calls are compiled."""
    if function not in done:
        scope = dict(function.__globals__)
        copy = FunctionType(
            function.__code__, scope, None, function.__defaults__, function.__closure__
        )
        done[function] = numba.njit(copy, boundscheck=True, **_NO_WRAPPERS)
        for name in function.__code__.co_names:
            helper = scope.get(name)
            helper = helper.function if isinstance(helper, Strategy) else helper
            if isinstance(helper, FunctionType):
                scope[name] = _with_helpers(helper, done)
    return done[function]


def _agrees(bridge: Any, parameters: Any, in_python: Callable[[Turn], Any], turn: Turn) -> bool:
    """Machine integers overflow where Python's do not, so the two are compared."""
    view = np.array(turn, np.int64)
    answer = bridge.ctypes(view.ctypes.data, parameters.ctypes.data)
    try:
        return bool(np.isclose(answer, float(in_python(turn)), rtol=1e-12, atol=0))
    except Exception:
        return bool(np.isnan(answer))
