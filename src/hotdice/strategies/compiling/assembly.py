"""One LLVM function, `double answer(int64 *view, double *parameters)`, written line by line."""

import struct
from array import array
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm

MAX_LINES = 50_000
GIVE_UP = "give_up"  # the label at which the function returns NaN
_ENGINES: list[Any] = []  # They own the machine code.


class UnsupportedError(Exception):
    """The code is not known to behave as Python does. The message names what stands in the way."""

    place = ""


def double(value: float) -> str:
    return "0x" + struct.pack(">d", value).hex()


class Assembly:
    def __init__(self, parameters: "array[float]") -> None:
        self.parameters = parameters
        self._names = count()
        self._declarations: dict[str, None] = {}
        self._cells: list[str] = []
        self._lines: list[str] = []

    def write(self, line: str) -> None:
        if len(self._lines) > MAX_LINES:
            raise UnsupportedError("so much code")
        self._lines.append(line)

    def emit(self, instruction: str) -> str:
        """Write an instruction, and return the name of its result."""
        name = f"%v{next(self._names)}"
        self.write(f"{name} = {instruction}")
        return name

    def call(self, function: str, *arguments: str) -> str:
        """A function of doubles. Those of the C library are called as they are, as Python does."""
        types = ", ".join("double" for _ in arguments)
        as_is = "" if function.startswith("llvm.") else " nobuiltin"
        self._declarations[f"declare double @{function}({types}){as_is}"] = None
        return self.emit(f"call double @{function}({', '.join(f'double {a}' for a in arguments)})")

    def select(self, condition: str, kind: str, yes: str, no: str) -> str:
        return self.emit(f"select i1 {condition}, {kind} {yes}, {kind} {no}")

    def negated(self, condition: str) -> str:
        known = {"true": "false", "false": "true"}
        return known.get(condition) or self.emit(f"xor i1 {condition}, true")

    def either(self, first: str, second: str) -> str:
        return self.emit(f"or i1 {first}, {second}")

    def both(self, first: str, second: str) -> str:
        return self.emit(f"and i1 {first}, {second}")

    def read(self, kind: str, array: str, index: int | str) -> str:
        return self.load(kind, self.emit(f"getelementptr {kind}, ptr {array}, i64 {index}"))

    def cell(self, kind: str) -> str:
        """A place for a variable. LLVM moves it to a register."""
        name = f"%v{next(self._names)}"
        self._cells.append(f"{name} = alloca {kind}")
        return name

    def load(self, kind: str, cell: str) -> str:
        return self.emit(f"load {kind}, ptr {cell}")

    def store(self, kind: str, value: str, cell: str) -> None:
        self.write(f"store {kind} {value}, ptr {cell}")

    def label(self) -> str:
        return f"b{next(self._names)}"

    def jump(self, target: str, then: str | None = None) -> None:
        """End this block, and begin the one called `then`, or one that nothing leads to."""
        self.write(f"br label %{target}\n{then or self.label()}:")

    def branch(self, condition: str, otherwise: str) -> None:
        """Go on if the condition holds."""
        onward = self.label()
        self.write(f"br i1 {condition}, label %{onward}, label %{otherwise}\n{onward}:")

    def require(self, condition: str) -> None:
        self.branch(condition, GIVE_UP)

    def finish(self, answer: str) -> str:
        head = "define double @answer(ptr %view, ptr %parameters) {"
        tail = f"ret double {answer}", f"{GIVE_UP}:", f"ret double {double(float('nan'))}", "}"
        return "\n".join([*self._declarations, head, *self._cells, *self._lines, *tail])


@cache
def machine_code(assembly: str) -> int:
    """The function's address. No option lets LLVM reorder or fuse floating-point operations."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_default_triple().create_target_machine(*processor, jit=True)
    module = llvm.parse_assembly(assembly)
    module.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    _ENGINES.append(engine := llvm.create_mcjit_compiler(module, machine))
    return int(engine.get_function_address("answer"))
