"""What a strategy's code reads, and where in it things went wrong."""

import ast
import dis
import inspect
import sys
import sysconfig
import textwrap
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from hotdice.strategies.definition import Strategy

Function = Callable[..., Any]
_PRYING = frozenset({"locals", "vars", "eval", "exec"})


@cache
def fields_read(function: Function, fields: Collection[str]) -> frozenset[str]:
    """The fields named as `view.field`, here or in helpers that are handed the view.

    If the view is used in any other way, all of them.
    """
    everything = frozenset(fields)
    try:
        read = _attributes_read(function, 0, everything, ())
    except (_OpaqueError, AttributeError, IndexError, OSError, SyntaxError, TypeError, ValueError):
        return everything
    return read if read <= everything else everything


class _OpaqueError(Exception):
    """There is no telling what the code does with the view."""


def _attributes_read(
    function: Function, position: int, fields: frozenset[str], callers: tuple[Function, ...]
) -> frozenset[str]:
    code = function.__code__
    definition = ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]
    if not isinstance(definition, ast.FunctionDef) or function in callers:
        raise _OpaqueError
    view, nodes = code.co_varnames[: code.co_argcount][position], list(ast.walk(definition))
    names = [node.id for node in nodes if isinstance(node, ast.Name)]

    def is_view(node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == view

    read = [node.attr for node in nodes if isinstance(node, ast.Attribute) and is_view(node.value)]
    handed = [
        (call, index)
        for call in nodes
        if isinstance(call, ast.Call) and not any(isinstance(a, ast.Starred) for a in call.args)
        for index, argument in enumerate(call.args)
        if is_view(argument)
    ]
    # The bytecode's names guard against a file that was edited after it was loaded.
    stale = _names(code) & fields - {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    if stale - set(names) or len(read) + len(handed) != names.count(view) or _PRYING & set(names):
        raise _OpaqueError
    helpers, found = _helpers(function), frozenset(read)
    for call, index in handed:
        if not (helper := helpers.get(getattr(call.func, "id", ""))):
            raise _OpaqueError
        found |= _attributes_read(helper, index, fields, (*callers, function))
    return found


def _codes(code: CodeType) -> list[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [code, *(nested for each in inner for nested in _codes(each))]


def _steps(code: CodeType) -> list[dis.Instruction]:
    return [step for each in _codes(code) for step in dis.get_instructions(each)]


def _names(code: CodeType) -> set[str]:
    return {name for each in _codes(code) for name in each.co_names}


def _outer_values(function: Function) -> dict[str, Any]:
    """The globals and the closure's variables that a function names, and does not shadow."""
    code, scope = function.__code__, function.__globals__
    own = {name for each in _codes(code) for name in (*each.co_varnames, *each.co_cellvars)}
    loaded = [step.argval for step in _steps(code) if step.opname == "LOAD_GLOBAL"]
    found = {name: scope[name] for name in loaded if name in scope}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # An empty cell.
            found[name] = cell.cell_contents
    return {name: value for name, value in found.items() if name not in own}


def _helpers(function: Function) -> dict[str, Function]:
    """The plain functions and the strategies that a function names."""
    found = {
        name: value.function if isinstance(value, Strategy) else value
        for name, value in _outer_values(function).items()
    }
    return {name: value for name, value in found.items() if isinstance(value, FunctionType)}


def draws_unseeded(function: Function) -> bool:
    """Whether the function, or a helper of the user's, names or imports a source of chance."""
    seen, waiting = set(), [function]
    while waiting:
        if isinstance(each := waiting.pop(), FunctionType) and each not in seen:
            seen.add(each)
            if _names_chance(each):
                return True
            waiting += [h for h in _helpers(each).values() if not _is_installed(h)]
    return False


def _is_installed(function: Function) -> bool:
    libraries = (sysconfig.get_path(name) for name in ("stdlib", "purelib"))
    return any(map(Path(function.__code__.co_filename).is_relative_to, libraries))


def _names_chance(function: Function) -> bool:
    steps = _steps(function.__code__)
    modules = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
    for value in _outer_values(function).values():
        owner = getattr(value, "__self__", value)
        modules.append(owner.__name__ if inspect.ismodule(owner) else type(owner).__module__)
    parts = {part for module in modules for part in module.split(".")}
    through_numpy = "numpy" in modules and any(
        after.argval == "random" and before.argval in ("np", "numpy")
        for before, after in pairwise(steps)
    )
    return through_numpy or bool({"random", "secrets"} & parts)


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
    return inspect.unwrap(function).__code__


def _place(function: Function, line: int | None) -> str:
    code = _code(function)
    return f"{Path(code.co_filename).name}, line {line or code.co_firstlineno}"
