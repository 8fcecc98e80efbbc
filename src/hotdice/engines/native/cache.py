"""Solved games and compiled kernels, kept in the user's cache folder."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Protocol, TypeVar, cast

from hotdice.files.hashing import source_hash
from hotdice.files.writing import replacing
from hotdice.paths import PACKAGE, cache_folder

T = TypeVar("T")

# A kernel holds code from many files. A folder for each state of the source means that nothing
# stale is ever read.
_SOURCES = ("model", "rules", "engines")
ENGINE_CACHE = cache_folder() / "engines" / source_hash(PACKAGE / name for name in _SOURCES)


def read_entry(path: Path) -> memoryview | None:
    """What `write_entry` stored at this path, unless it is missing or damaged."""
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if stored[:32] == _checksum(path, stored[32:]):
            return stored[32:]
    return None


def write_entry(path: Path, data: bytes) -> None:
    # A full or read-only cache costs time, not the answer.
    with suppress(OSError), replacing(path) as temporary, temporary.open("wb") as file:
        file.write(_checksum(path, data))
        file.write(data)


def _checksum(path: Path, data: bytes | memoryview) -> bytes:
    """It covers the name too, so that one entry cannot pass for another."""
    digest = hashlib.sha256(path.name.encode())
    digest.update(data)
    return digest.digest()


class Store(Protocol):
    def read(self, name: str) -> bytes | memoryview | None: ...

    def write(self, name: str, data: bytes) -> None: ...


class _UsersCache:
    def read(self, name: str) -> memoryview | None:
        return read_entry(ENGINE_CACHE / "solved" / name)

    def write(self, name: str, data: bytes) -> None:
        write_entry(ENGINE_CACHE / "solved" / name, data)


_stores: list[Store] = [_UsersCache()]


@contextmanager
def stored_in(store: Store) -> Iterator[None]:
    """Keep solved games there, in place of the user's cache."""
    _stores.append(store)
    try:
        yield
    finally:
        _stores.pop()


def cached(name: str, compute: Callable[[], T]) -> T:
    """The stored value, if it is whole; otherwise `compute()`, stored for next time."""
    if stored := _stores[-1].read(name):
        return cast(T, pickle.loads(stored))
    value = compute()
    _stores[-1].write(name, pickle.dumps(value, protocol=5))
    return value


class Recent(Generic[T]):
    """The last few large values, held in memory in front of the disk."""

    def __init__(self) -> None:
        self._held: dict[str, T] = {}

    def cached(self, name: str, compute: Callable[[], T]) -> T:
        if name not in self._held:
            self._held = dict(list(self._held.items())[-3:]) | {name: cached(name, compute)}
        return self._held[name]


@dataclass(frozen=True)
class ByDigest(Generic[T]):
    """Rules as a cache key: equal when they play alike."""

    digest: str
    rules: T = field(compare=False)
