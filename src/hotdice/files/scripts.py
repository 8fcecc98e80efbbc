"""Running a user's Python file, with the files beside it to import."""

import importlib
import linecache
import sys
import traceback
from pathlib import Path
from threading import RLock
from types import ModuleType

from hotdice.errors import HotdiceError

_IMPORTING = RLock()


class Neighbours:
    """While entered, the files of a folder can be imported.

    Their modules are put away between times, since other folders may have files of the same names,
    and since the files may have been edited by the next time that one is loaded.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.modules: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        _IMPORTING.acquire()
        sys.path.append(str(self.folder))
        sys.modules.update(self.modules)
        self.known, self.no_bytecode = len(sys.modules), sys.dont_write_bytecode
        sys.dont_write_bytecode = True

    def __exit__(self, *_: object) -> None:
        sys.dont_write_bytecode = self.no_bytecode
        if len(sys.modules) != self.known:
            new = list(sys.modules.items())[self.known :]
            self.modules |= {name: module for name, module in new if self._holds(module)}
        for name in self.modules:
            sys.modules.pop(name, None)
        sys.path.remove(str(self.folder))
        _IMPORTING.release()

    def _holds(self, module: ModuleType) -> bool:
        """Whether the module was found here, and not in an environment that is kept here."""
        name = getattr(module, "__name__", "").partition(".")[0]
        places = [getattr(module, "__file__", None), *vars(module).get("__path__", ())]
        roots = self.folder / name, self.folder / f"{name}.py"
        return any(Path(place).is_relative_to(root) for place in places if place for root in roots)


def run_file(path: Path) -> ModuleType:
    """Writes no bytecode beside the file."""
    module = ModuleType(f"hotdice_{path.parent.name}_{path.stem}")
    vars(module).update(__file__=str(path), __neighbours__=Neighbours(path.parent))
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    importlib.invalidate_caches()
    linecache.cache.pop(str(path), None)
    try:
        if b"\0" in (source := path.read_bytes()):  # Before 3.11.4, Python gives a ValueError.
            raise SyntaxError("it holds null bytes, as UTF-16 does")
        with module.__neighbours__:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise HotdiceError(_failure(path, error)) from None
    return module


def _failure(path: Path, error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        place = f"{error.filename or path}, line {error.lineno or 1}"
        return f"{place}: this is not valid Python in UTF-8: {error.msg}."
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
    kind = "" if isinstance(error, HotdiceError) else f"{type(error).__name__}: "
    return f"{path}{lines[-1] if lines else ''}: {kind}{error}"
