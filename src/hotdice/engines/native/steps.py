"""Compiling the steps of kernels without wasted work. This uses Numba's private parts.

Left alone, Numba optimises each step and makes machine code for it, and then does both again inside
every caller. It also compiles a step once more for each constant that is passed to it. Only kernels
are ever called from Python, so here a step is typed once and stays as LLVM code until a kernel
takes it in.
"""

from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class _StepLibrary(JITCodeLibrary):  # type: ignore[misc]
    # Numba would tell the step's machine code where its Python environment is. It has neither.
    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        self._ensure_finalized()
        return 0


class _StepCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: None, *more: Any) -> None:
        super().__init__(typing, target, _StepLibrary(target.codegen(), "step"), *more)


class Step(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, options: dict[str, object]) -> None:
        super().__init__(function, {}, options | {"no_cpython_wrapper": True}, _StepCompiler)

    def get_call_template(self, arguments: Any, named: dict[str, Any]) -> Any:
        return super().get_call_template(tuple(map(_without_constants, arguments)), named)


def _without_constants(kind: Any) -> Any:
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.Tuple([_without_constants(item) for item in kind])
    return types.unliteral(kind)
