"""All that a strategy's code can get at: through globals, closures, modules, objects and imports.

Installed libraries are not entered. They are judged by name, as sources of chance or not.
"""

import dis
import gc
import io
import os
import site
import sys
import sysconfig
import time
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache, cached_property, partial
from importlib import import_module
from itertools import chain, pairwise
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from hotdice.paths import PACKAGE
from hotdice.strategies.definition import Strategy
from hotdice.strategies.source import codes, instructions

_CHANCE_MODULES = {"random", "_random", "secrets"}
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
# These are more often for a log than for the play.
_FICKLE = (
    *(os.getpid, os.times, uuid.uuid1, uuid.uuid4, time.localtime, time.gmtime, time.strftime),
    *(getattr(time, clock + unit) for clock in _CLOCKS for unit in ("", "_ns")),
)
_FICKLE_IDS = frozenset(map(id, _FICKLE))
_PLAIN = {int, float, bool, str, np.int64, np.float64, np.bool_}
_NOW = frozenset({"now", "utcnow", "today"})
_MAKING = frozenset({"__new__", "__init__", "__post_init__"})
_DESCRIBING = frozenset({"__repr__", "__eq__"})  # A dataclass names all its fields in these.
_ANY_ATTRIBUTE = frozenset({"getattr", "vars", "__dict__", "attrgetter", "methodcaller"})
_CACHED_FUNCTION = type(cache(int))


class Place(NamedTuple):
    """Somewhere that state can be kept. `read` gives its contents, and `write` puts them back."""

    read: Callable[[], list[Any]]
    write: Callable[[list[Any]], object]


class Reach:
    def __init__(self, functions: Iterable[object]) -> None:
        self.chance = ""  # the name of something that gives a new value each time it is used
        self.fickle = ""  # the name of a clock or the like, which may not bear on the play
        self.imports = False  # whether code imports as it runs
        self.places: list[Place] = []
        self._seen: dict[tuple[int, frozenset[str]], object] = {}
        self._classes: set[type] = set()
        self._named: set[str] = set()  # by any code so far
        self._members = defaultdict[str, list[Place]](list)  # that wait for code to name them
        self._caches: list[Any] = []  # functions under `functools.cache` or `lru_cache`
        self._waiting = [(function, frozenset[str]()) for function in functions]
        self._explore()

    def follow_caches(self) -> None:
        """Add the places in the values that `functools` has cached, which come to be in play."""
        for function in self._caches:
            self._add(_cached_values(function), frozenset(self._named))
        self._explore()

    def _explore(self) -> None:
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.pop())
            self._follow_members()

    def _follow_members(self) -> None:
        """A class may have a generator for training, which its play never comes to."""
        for name in list(self._members):
            implicit = name.startswith("__") and name not in _MAKING | _DESCRIBING
            if implicit or name in self._named or self._named & _ANY_ATTRIBUTE:
                for place in self._members.pop(name):
                    self._keep(place, frozenset(self._named))

    def _add(self, values: Iterable[object], names: frozenset[str]) -> None:
        """`names` are the attributes that the code which reached these values mentions."""
        for value in values:
            if type(value) in _PLAIN or (type(value) is tuple and {*map(type, value)} <= _PLAIN):
                continue  # A table may have millions of these.
            key = id(value), names if isinstance(value, ModuleType | type) else frozenset()
            if key not in self._seen:
                self._seen[key] = value  # Held, so that its id is not used again.
                self._waiting.append((value, names))

    def _keep(self, place: Place, names: frozenset[str]) -> None:
        self.places.append(place)
        self._add(place.read(), names)

    def _visit(self, value: Any, names: frozenset[str]) -> None:
        if _is_chance(value):
            self.chance = getattr(value, "__name__", type(value).__name__)
        elif id(value) in _FICKLE_IDS:
            self.fickle = value.__name__
        elif isinstance(value, type) and issubclass(value, date) and names & _NOW:
            self.fickle = min(names & _NOW)
        elif isinstance(value, ModuleType):
            self._visit_module(value, names)
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        elif isinstance(value, type):
            self._named |= _MAKING if _is_users(value) else set()
            self._visit_class(value)
        else:
            self._visit_object(value, names)

    def _visit_class(self, value: type) -> None:
        for kind in filter(_is_users, set(value.__mro__) - self._classes):
            self._classes.add(kind)
            for name in vars(kind):
                if not name.startswith("__annot"):
                    self._members[name].append(_attribute(kind, name))

    def _visit_module(self, module: ModuleType, names: frozenset[str]) -> None:
        for name in names:
            if _is_users(module):
                self._keep(_entry(vars(module), name), names)
            elif name in vars(module) or name == "random":  # NumPy loads that one on first use.
                self._add([getattr(module, name, None)], names)

    def _visit_function(self, function: FunctionType) -> None:
        names = _attributes_named(function)
        for cell in function.__closure__ or ():
            self._keep(_attribute(cell, "cell_contents"), names)
        if not _is_users(function):
            return
        self._named |= {name for each in codes(function.__code__) for name in each.co_names}
        self._add([function.__defaults__, function.__kwdefaults__, vars(function)], names)
        for step in instructions(function.__code__):
            if step.opname.endswith("_GLOBAL"):
                self._keep(_entry(function.__globals__, step.argval), names)
                if step.argval in ("id", "input") and step.argval not in function.__globals__:
                    self.fickle = step.argval
            elif step.opname == "IMPORT_NAME":
                self.imports = True
                for module in _imported(step.argval, function):
                    self._add([module], names)

    def _visit_object(self, value: Any, names: frozenset[str]) -> None:
        if place := _contents(value):
            self._keep(place, names)
        elif isinstance(value, tuple | frozenset):
            self._add(value, names)
        elif isinstance(value, Strategy):
            self._add(value.functions, names)
        elif isinstance(value, partial):
            self._add([value.func, value.args, value.keywords], names)
        elif isinstance(value, MethodType | BuiltinFunctionType):
            called = frozenset({getattr(value, "__name__", "")})
            self._add([value.__self__, getattr(value, "__func__", None)], called)
        elif isinstance(value, property):
            self._add([value.fget, value.fset], names)
        elif isinstance(value, cached_property):
            self._add([value.func], names)
        elif isinstance(value, _CACHED_FUNCTION) and _is_users(value.__wrapped__):
            self._caches.append(value)
        if _is_users(type(value)) or isinstance(value, SimpleNamespace):
            self._visit_class(type(value))
            held = getattr(value, "__dict__", {})
            self.places += filter(None, [_contents(held)])
            slots = (
                name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())
            )
            for name in {*held, *slots} - {"__dict__", "__weakref__"}:
                self._members[name].append(
                    _entry(held, name) if name in held else _attribute(value, name)
                )
        elif callable(value) or isinstance(value, classmethod):  # `functools.cache` and the like
            self._add([getattr(value, "__wrapped__", None)], names)


def _cached_values(function: Any) -> list[object]:
    """`functools` has no public way to list them, but it shows them to the garbage collector."""
    held = [each for each in gc.get_referents(function) if each is not vars(function)]
    if function.cache_parameters()["maxsize"] is None:
        return [value for table in held if type(table) is dict for value in table.values()]
    # A bounded cache shows each key and value, beside its own table of links to them.
    return [each for each in held if not _is_table_of_links(each)]


def _is_table_of_links(value: object) -> bool:
    links = value.values() if type(value) is dict else ()
    return any(type(link).__name__ == "_lru_list_elem" for link in links)


def _attributes_named(function: FunctionType) -> frozenset[str]:
    """Less those of its arguments, so that `rng.random` is not taken for `numpy.random`."""
    code = function.__code__
    arguments = [name for each in codes(code) for name in each.co_varnames[: each.co_argcount]]
    return frozenset(
        step.argval
        for before, step in pairwise(instructions(code))
        if step.opcode in dis.hasname
        and not (step.argval == "random" and _last(before.argval) in [*arguments, "rng"])
    )


def _last(names: object) -> object:
    """From Python 3.13, one instruction may load two variables."""
    return names[-1] if isinstance(names, tuple) and names else names


def _imported(name: str, function: FunctionType) -> Iterator[ModuleType]:
    """An import that fails is reported if the strategy comes to it."""
    package = function.__globals__.get("__package__")
    for full_name in {name, name.partition(".")[0], *([f"{package}.{name}"] if package else [])}:
        with suppress(Exception):
            yield import_module(full_name.rstrip("."))


def _home(value: object) -> str:
    """The name of the module that a module, function, class or object comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    named = isinstance(value, type | FunctionType | BuiltinFunctionType)
    return str((value if named else type(value)).__module__)


def _is_chance(value: object) -> bool:
    if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
        return not _is_users(type(value))  # Its state cannot be read, or put back.
    if value is os.urandom:
        return True
    kinds = (value, *type(value).__mro__)
    return any(
        _CHANCE_MODULES & {*_home(kind).split(".")} and not _is_users(kind) for kind in kinds
    )


def _is_users(value: Any) -> bool:
    if isinstance(value, FunctionType):
        file = value.__code__.co_filename
        return not file.startswith("<frozen") and not _is_installed(file)
    name = _home(value)
    if name.partition(".")[0] in sys.stdlib_module_names:
        return False
    module = value if isinstance(value, ModuleType) else sys.modules.get(name)
    return not _is_installed(vars(module).get("__file__") or "") if module else True


@cache
def _is_installed(file: str) -> bool:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    libraries.append(str(PACKAGE))
    built_in_strategy = Path(file).is_relative_to(PACKAGE / "bundled")
    return not built_in_strategy and any(Path(file).is_relative_to(p) for p in libraries)


def _entry(scope: dict[str, Any], name: str) -> Place:
    return Place(
        lambda: [scope[name]] if name in scope else [],
        lambda held: scope.update({name: held[0]}) if held else scope.pop(name, None),
    )


def _attribute(owner: object, name: str) -> Place:
    def read() -> list[Any]:
        with suppress(AttributeError, KeyError, ValueError):  # It is not set.
            return [vars(owner)[name] if isinstance(owner, type) else getattr(owner, name)]
        return []

    return Place(read, lambda held: setattr(owner, name, held[0]) if held else delattr(owner, name))


def _contents(value: Any) -> Place | None:
    def refill(held: list[Any]) -> None:
        value.clear()
        if isinstance(value, dict):
            for key, item in zip(held[::2], held[1::2], strict=True):
                value[key] = item
        else:
            (value.update if isinstance(value, set) else value.extend)(held)

    if isinstance(value, dict):
        return Place(lambda: list(chain.from_iterable(value.items())), refill)
    if isinstance(value, list | set | deque | bytearray):
        return Place(lambda: list(value), refill)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return Place(
            lambda: [value.tobytes()],
            lambda held: np.copyto(value, np.ndarray(value.shape, value.dtype, held[0])),
        )
    return None
