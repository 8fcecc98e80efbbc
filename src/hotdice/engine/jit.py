"""Numba, set up once: typed decorators and a disk cache that survives damage."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numpy.typing import NDArray

from hotdice.engine.cache import ENGINE_CACHE

Function = TypeVar("Function", bound=Callable[..., Any])
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_KERNELS = ENGINE_CACHE / "kernels"
os.environ["NUMBA_CACHE_DIR"] = numba.config.CACHE_DIR = str(_KERNELS)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Compiles again where Numba's own cache would crash on a cut file or a full disk."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba's own method first imports all that compiling needs, for half a second.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def _compile(function: Function, **options: object) -> Function:
    # Without the runtime there is no reference counting in the loops, and no allocation.
    options |= {"no_cfunc_wrapper": True}
    dispatcher = numba.njit(nogil=True, error_model="numpy", _nrt=False, **options)(function)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compiled code that Python calls. It releases the GIL and is handed all its arrays."""
    compiled = _compile(function)
    # Given a folder that it cannot write, Numba would cache beside the source, and go stale.
    with suppress(OSError):
        _KERNELS.mkdir(parents=True, exist_ok=True)
        if os.access(_KERNELS, os.W_OK):
            compiled._cache = _ForgivingCache(function)  # type: ignore[attr-defined]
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
