"""What a function is made of: its syntax, its instructions and the values that it names."""

import __future__

import ast
import builtins
import dis
import linecache
import warnings
from collections import ChainMap
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

Function = Callable[..., Any]
Definition = ast.FunctionDef | ast.Lambda


def definition_of(function: Function) -> Definition | None:
    """None unless the source is at hand, and compiles to the very code that the function runs."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    return _definition(code, "".join(linecache.getlines(code.co_filename)))


@cache
def _definition(code: CodeType, source: str) -> Definition | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
            # A notebook compiles each statement alone, which can give other instructions.
            parts = [[s] for s in module.body if code.co_firstlineno in _lines(s)]
            if not any(code in codes(_compiled(body, code)) for body in (module.body, *parts)):
                return None
    except (SyntaxError, ValueError):
        return None
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, Definition)
        and (_lines(node)[0], getattr(node, "name", "<lambda>"))
        == (code.co_firstlineno, code.co_name)
    ]
    return found[0] if len(found) == 1 else None


def _lines(node: ast.stmt | ast.expr) -> range:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


def _compiled(body: list[ast.stmt], like: CodeType) -> CodeType:
    flags = like.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code: CodeType = compile(ast.Module(body, []), "", "exec", flags, dont_inherit=True)
    return code


def codes(code: CodeType) -> list[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [code, *(nested for each in inner for nested in codes(each))]


@cache
def instructions(code: CodeType) -> list[dis.Instruction]:
    steps = (step for each in codes(code) for step in dis.get_instructions(each))
    return [step for step in steps if step.opname != "EXTENDED_ARG"]


def outer_value(function: Function, name: str) -> Any:
    """What a name that is not local means in a function. Raises KeyError if it means nothing."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name not in cells:
        return ChainMap(function.__globals__, vars(builtins))[name]
    try:
        return cells[name].cell_contents
    except ValueError:
        raise KeyError(name) from None
