"""Numba, set up once: typed decorators and a disk cache that survives damage."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from hotdice.native.cache import ENGINE_CACHE, read_entry, write_entry

Function = TypeVar("Function", bound=Callable[..., Any])

_VERSIONS = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)


class _KernelCache(NullCache):  # type: ignore[misc]
    """One checked file for each kernel, signature, kind of CPU and set of versions.

    Numba's own cache runs damaged machine code, and its writers race for numbered files. It has no
    public way to replace it, so this class is why pyproject.toml holds Numba to one release.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        stored = read_entry(self._path(signature, context.codegen()))
        if stored is None:
            return None
        # Enough to run compiled code. Numba would import all that compiling needs, for 0.5 s.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Dynamic globals are addresses in this process, and mean nothing in the next.
        if not compiled.library.has_dynamic_globals:
            write_entry(self._path(signature, compiled.codegen), dumps(compiled._reduce()))

    def _path(self, signature: Any, codegen: Any) -> Path:
        name = f"{self.function.__module__}.{self.function.__qualname__}"
        source = Path(inspect.getfile(self.function)).read_bytes()
        cpu = codegen.magic_tuple()
        key = hashlib.sha256(source + repr((signature, cpu, _VERSIONS)).encode()).hexdigest()
        return ENGINE_CACHE / "kernels" / f"{name}-{key[:24]}.nbc"


def _compile(function: Function, **options: object) -> Function:
    # Without the runtime there is no reference counting in the loops, and no allocation.
    options |= {"no_cfunc_wrapper": True}
    dispatcher = numba.njit(nogil=True, error_model="numpy", _nrt=False, **options)(function)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compiled code that Python calls. It releases the GIL and is handed all its arrays."""
    compiled = _compile(function)
    compiled._cache = _KernelCache(function)  # type: ignore[attr-defined]
    return compiled


def inline(function: Function) -> Function:
    """A step of a kernel."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def subroutine(function: Function) -> Function:
    """A step of a kernel that is long enough to deserve the registers to itself."""
    return _compile(function, no_cpython_wrapper=True)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A step of a kernel that is written in LLVM instructions."""
    return cast(Callable[..., Any], numba.extending.intrinsic(definition))


def share_with_kernels(*functions: Callable[..., Any]) -> None:
    """Let kernels call plain functions, which Python goes on running as they are."""
    options = {"forceinline": True, "error_model": "numpy", "_nrt": False}
    for function in functions:
        numba.extending.register_jitable(**options)(function)
