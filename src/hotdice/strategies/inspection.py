"""What a strategy's code reads, and where in it things went wrong."""

import ast
import inspect
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any, NamedTuple

from hotdice.strategies.definition import Strategy
from hotdice.strategies.source import Function, codes, definition_of, instructions, outer_value

_PRYING = frozenset({"locals", "vars", "eval", "exec", "f_locals"})


class Use(NamedTuple):
    """A use of the view: as `view.attribute`, or with None in a way that cannot be followed."""

    attribute: str | None
    place: str = ""


def fields_read(function: Function, fields: Collection[str]) -> frozenset[str]:
    """The fields named as `view.field`. If the view is used in any other way, all of them."""
    read = frozenset(str(use.attribute) for use in uses_of_view(function))
    return read if read <= set(fields) else frozenset(fields)


def uses_of_view(
    function: Function, position: int = 0, callers: tuple[Function, ...] = ()
) -> Iterator[Use]:
    """Those in the function, and in the helpers that it hands the view to."""
    code = getattr(function, "__code__", None)
    if type(function) is not FunctionType or not code or position >= code.co_argcount:
        yield Use(None)
        return
    view, steps, passed_on = code.co_varnames[position], instructions(code), False
    if function in callers or _PRYING & {name for each in codes(code) for name in each.co_names}:
        yield Use(None)
        return
    for step, after in pairwise(steps):
        # From Python 3.13, one instruction may load or store two variables.
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if view in names and ("FAST" in step.opname or "DEREF" in step.opname):
            reads = names[-1] == view and after.opname in ("LOAD_ATTR", "LOAD_METHOD")
            passed_on |= names.count(view) > reads
            if reads:
                yield Use(
                    after.argval, _place(function, after.positions and after.positions.lineno)
                )
    for helper, index in _receivers(function, view) if passed_on else ():
        yield from uses_of_view(helper, index, (*callers, function))


def _receivers(function: Function, view: str) -> Iterator[tuple[Any, int]]:
    """For each use of the whole view, the function that gets it (or None) and as which argument."""
    if not (definition := definition_of(function)):
        yield None, 0
        return
    uses = (
        (node, part)
        for node in ast.walk(definition)
        for part in ast.iter_child_nodes(node)
        if isinstance(part, ast.Name) and part.id == view and not isinstance(node, ast.Attribute)
    )
    for node, part in uses:
        match node:
            case ast.Call(called, given) if part in given and ast.Starred not in map(type, given):
                helper = _meaning(function, called)
                yield helper.function if isinstance(helper, Strategy) else helper, given.index(part)
            case _:
                yield None, 0


def _meaning(function: Function, node: ast.expr) -> Any:
    """What `name` or `module.name` stands for, or None if that is not settled beforehand."""
    own = {
        name for each in codes(function.__code__) for name in each.co_varnames + each.co_cellvars
    }
    match node:
        case ast.Name(name) if name not in own:
            with suppress(KeyError):
                return outer_value(function, name)
        case ast.Attribute(owner, name) if inspect.ismodule(module := _meaning(function, owner)):
            return vars(module).get(name)
    return None


def place_of_error(function: Function, error: BaseException) -> str:
    file = _code(function).co_filename
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    return _place(function, lines[-1] if lines else None)


def place_of_return(function: Function, ask_again: Callable[[], object]) -> str:
    lines = []

    def watch(frame: FrameType, event: str, _value: object) -> Any:
        if event == "return" and frame.f_code is _code(function):
            lines.append(frame.f_lineno)
        return watch

    before = sys.gettrace()
    sys.settrace(watch)
    try:
        with suppress(Exception):
            ask_again()
    finally:
        sys.settrace(before)
    return _place(function, lines[-1] if lines else None)


def _code(function: Function) -> Any:
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return _code(function.func)
    return getattr(function, "__code__", None) or type(function).__call__.__code__


def _place(function: Function, line: int | None) -> str:
    code = _code(function)
    return f"{Path(code.co_filename).name}, line {line or code.co_firstlineno}"
