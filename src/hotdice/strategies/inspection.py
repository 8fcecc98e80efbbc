"""What a strategy's code reads, and where in it things went wrong."""

import ast
import inspect
import sys
import textwrap
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

Function = Callable[..., Any]


@cache
def fields_read(function: Function, fields: Collection[str]) -> frozenset[str]:
    """The fields named as `view.field`; or all of them, if the view is used in any other way."""
    everything = frozenset(fields)
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function.__code__)))
    except (AttributeError, OSError, SyntaxError):
        return everything
    definition = tree.body[0]
    if not isinstance(definition, ast.FunctionDef) or not definition.args.args:
        return everything
    view, nodes = definition.args.args[0].arg, list(ast.walk(definition))
    names = [node.id for node in nodes if isinstance(node, ast.Name)]
    read = [
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == view
    ]
    # The bytecode's names guard against a file that was edited after it was loaded.
    current = set(function.__code__.co_names) & everything <= set(read)
    plain = len(read) == names.count(view) and not {"locals", "vars", "eval", "exec"} & set(names)
    return frozenset(read) if current and plain and set(read) <= everything else everything


def draws_unseeded(function: Function) -> bool:
    """Whether the function names a `random` module, or something imported from one."""
    with suppress(TypeError, ValueError):
        found = inspect.getclosurevars(function)
        for value in (*found.globals.values(), *found.nonlocals.values()):
            owner = getattr(value, "__self__", value)
            module = owner.__name__ if inspect.ismodule(owner) else type(owner).__module__
            if {"random", "secrets"} & set(module.split(".")):
                return True
            if module == "numpy" and "random" in function.__code__.co_names:
                return True
    return False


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
