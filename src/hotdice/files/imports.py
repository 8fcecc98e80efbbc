"""What a user's Python takes from other modules."""

import dis
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from types import CodeType, ModuleType

from hotdice.files.reads import Reads

# These have compiled parts, but `watching.py` sees the files that they read. So it is enough to
# know their versions. Each module is listed with the name of its package.
WATCHABLE = {
    "altair": "altair",
    "IPython": "ipython",
    "jinja2": "jinja2",
    "matplotlib": "matplotlib",
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "polars": "polars",
    "pydantic": "pydantic",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
_ARITHMETIC = {
    *("__future__", "bisect", "collections", "dataclasses", "decimal", "enum", "fractions"),
    *("functools", "heapq", "hotdice", "itertools", "math", "operator", "string", "typing"),
}
_WAYS_OUT = {
    *("__builtins__", "__import__", "eval", "exec", "input", "open"),
    # hotdice's own functions read other games and results.
    *("advise", "balance", "compare", "evaluate", "grade", "list_games", "list_strategies"),
    *("open_results", "replay", "simulate", "solve", "tune"),
}


def is_self_contained(code: CodeType) -> bool:
    """Whether it has no means of reading anything, so that its text alone says what it does."""
    names = {name for part in _parts(code) for name in part.co_names}
    return imported_by(code) <= _ARITHMETIC and not names & _WAYS_OUT


def imported_by(code: CodeType) -> set[str]:
    """The top-level modules that it imports anywhere. A relative import gives its first name."""
    steps = (step for part in _parts(code) for step in dis.get_instructions(part))
    return {step.argval.partition(".")[0] for step in steps if step.opname == "IMPORT_NAME"}


def note_imports(reads: Reads, names: Iterable[str]) -> None:
    """Record those of these modules that are loaded, and all that they import in turn."""
    waiting, done = set(names), {"hotdice", *sys.stdlib_module_names}
    while waiting := waiting - done:
        name = waiting.pop()
        done.add(name)
        if name in WATCHABLE:
            reads.note("version", WATCHABLE[name])
            continue
        for module in _loaded(name):
            loader = getattr(module.__spec__, "loader", None)
            if isinstance(loader, ExtensionFileLoader):
                reads.note("unwatched", f"{name}, whose compiled code may read any file")
            elif isinstance(loader, SourceFileLoader):
                reads.note("contents", loader.path)
                waiting |= imported_by(code) if (code := loader.get_code(loader.name)) else set()
            elif archive := getattr(loader, "archive", None):
                reads.note("contents", archive)


def _loaded(package: str) -> list[ModuleType]:
    modules = sys.modules.copy().items()
    return [module for name, module in modules if module and name.partition(".")[0] == package]


def _parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _parts(constant)
