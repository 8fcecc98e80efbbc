"""Recording what a user's Python reads while it runs. `reads.py` says why.

Python's audit hooks report each file that is opened, folder that is listed and module that is run.
They miss three things, whose functions are wrapped instead: asking whether a file exists, reading
an environment variable, and Polars' readers, which open files in Rust. The store's reader reports
DuckDB's files. Anything else that could bring in data makes the record *unwatched*, and then the
work is done again in every build.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from pathlib import Path
from threading import local
from types import CodeType
from typing import Any

from hotdice.files import callers
from hotdice.files.callers import Caller, caller
from hotdice.files.folders import files_under
from hotdice.files.imports import imported_by, note_imports
from hotdice.files.reads import Kind, Reads
from hotdice.paths import cache_folder

_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/")
_OTHER_PROGRAMS = {
    *("ctypes.dlopen", "os.exec", "os.fork", "os.posix_spawn", "os.system"),
    *("socket.connect", "subprocess.Popen"),
}
_EVENTS = {"exec", "open", "os.listdir", "os.scandir", "sqlite3.connect", *_OTHER_PROGRAMS}
_watchers: list["Watcher"] = []
_thread = local()


class Watcher:
    def __init__(self, ignored: Sequence[Path]) -> None:
        self._reads = Reads()
        folders = [str(path.absolute()) for path in (*ignored, cache_folder())]
        self._ignored = (*callers.OURS, *_SYSTEM_FOLDERS, *folders)
        self._imports: set[str] = set()
        self._written: set[str] = set()

    def reads(self) -> Reads:
        """All that has been read so far."""
        _quietly(note_imports, self._reads, self._imports)
        return self._reads

    def note(self, kind: Kind, subject: str) -> None:
        _quietly(self._reads.note, kind, subject)

    def note_path(self, kind: Kind, given: object) -> None:
        path = _absolute(given)
        if path and path not in self._written and not path.startswith(self._ignored):
            self.note(kind, path)

    def on_audit(self, event: str, subject: Any, *details: Any) -> None:
        who = caller()
        if event == "exec":
            self._on_run(subject, who)
        elif not _is_users_reading(who, subject):
            return
        elif event == "open":
            self._on_open(subject, flags=details[1])
        elif event in ("os.listdir", "os.scandir"):
            self.note_path("listing", "." if subject is None else subject)
        elif event == "sqlite3.connect":
            database = os.fsdecode(subject).removeprefix("file:").partition("?")[0]
            self.note_path("contents", database)
            self.note_path("contents", f"{database}-wal")
        elif who is Caller.USER:
            self.note("unwatched", event)

    def _on_run(self, code: object, who: Caller) -> None:
        """A module or a cell is about to run."""
        if not isinstance(code, CodeType):
            return
        is_users = callers.is_users(code.co_filename)
        if is_users:
            self._imports |= imported_by(code)
        if (is_users or who is Caller.USER) and Path(code.co_filename).is_file():
            self.note_path("contents", code.co_filename)

    def _on_open(self, path: object, flags: int) -> None:
        if flags & (os.O_TRUNC | os.O_EXCL):  # Whatever it reads back, it has written itself.
            self._written.add(_absolute(path))
        elif not flags & os.O_WRONLY:
            self.note_path("contents", path)

    def on_stat(self, path: object, **_: object) -> None:
        self.note_path("exists", path)

    def on_variable(self, _environment: object, name: str) -> None:
        if not callers.is_a_librarys_setting():
            self.note("variable", name)

    def on_polars_query(self, *_: object, **__: object) -> None:
        self.note("unwatched", "a query that Polars ran")

    def on_polars_read(self, source: object = None, *_: object, **__: object) -> None:
        for each in source if isinstance(source, list | tuple) else [source]:
            if isinstance(each, str) and "://" in each:
                self.note("unwatched", "an address that Polars read")
            elif isinstance(each, str | Path):
                self._note_files(Path(each).expanduser().absolute())

    def _note_files(self, source: Path) -> None:
        """Polars takes a file, a pattern such as `*.csv`, or a folder for all that is in it."""
        self.note_path("matches", source / "**" if source.is_dir() else source)
        root = Path(source.anchor)
        for found in [source] if source.exists() else root.glob(str(source.relative_to(root))):
            for file in files_under(found) if found.is_dir() else [found]:
                self.note_path("contents", file)


@contextmanager
def watching(ignored: Sequence[Path] = ()) -> Iterator[Watcher]:
    """Record what users' code reads meanwhile, except in the `ignored` files and folders."""
    import polars as pl  # It is slow to import, and planning a build does without it.

    watcher = Watcher(ignored)
    spies: list[tuple[object, str, Callable[..., None]]] = [
        (os, "stat", watcher.on_stat),
        (type(os.environ), "__getitem__", watcher.on_variable),
        (pl.SQLContext, "execute", watcher.on_polars_query),
    ]
    for name in pl.__all__:
        if name.startswith(("read_database", "read_clipboard", "scan_delta", "scan_iceberg")):
            spies.append((pl, name, watcher.on_polars_query))
        elif name.startswith(("read_", "scan_")):
            spies.append((pl, name, watcher.on_polars_read))
    _listen_to_audit_events()
    with ExitStack() as undo:
        for owner, name, spy in spies:
            function = getattr(owner, name)
            setattr(owner, name, _spied_on(function, spy))
            undo.callback(setattr, owner, name, function)
        _watchers.append(watcher)
        undo.callback(_watchers.remove, watcher)
        yield watcher


def current_watcher() -> Watcher | None:
    return _watchers[-1] if _watchers else None


@cache
def _listen_to_audit_events() -> None:
    """Only once, since a hook cannot be removed."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _watchers and event in _EVENTS and not _is_recording():
            _quietly(_watchers[-1].on_audit, event, *arguments or [None])

    sys.addaudithook(hook)


def _spied_on(function: Callable[..., Any], spy: Callable[..., None]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        if not _is_recording() and caller() is Caller.USER:
            _quietly(spy, *arguments, **options)
        return function(*arguments, **options)

    return call


def _is_users_reading(who: Caller, subject: object) -> bool:
    """On a user's behalf, hotdice also reads its libraries' own files. Those do not count."""
    if who is Caller.OTHER or callers.is_finding_a_module():
        return False
    return who is Caller.USER or not _absolute(subject).startswith(callers.LIBRARIES)


def _is_recording() -> bool:
    return bool(getattr(_thread, "is_recording", False))


def _quietly(record: Callable[..., None], /, *arguments: Any, **options: Any) -> None:
    """Taking a fingerprint opens files too, which must not be recorded in their turn."""
    before = _is_recording()
    _thread.is_recording = True
    try:
        record(*arguments, **options)
    finally:
        _thread.is_recording = before


def _absolute(given: object) -> str:
    """Empty for an open file or a descriptor, whose path was noted when it was opened."""
    is_path = isinstance(given, str | bytes | os.PathLike)
    return str(Path(os.fsdecode(given)).absolute()) if is_path else ""  # type: ignore[arg-type]
