"""Solved games and compiled kernels, kept in the user's cache folder."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar, cast

from hotdice.files import replacing, source_hash
from hotdice.paths import PACKAGE, cache_folder

T = TypeVar("T")

# A kernel holds code from many files. A folder for each state of the source means that nothing
# stale is ever read.
_SOURCES = ("dice.py", "views.py", "rules/model.py", "engine", "press", "keep")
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


def cached(name: str, compute: Callable[[], T]) -> T:
    """The stored value, if its checksum holds; otherwise `compute()`, stored for next time."""
    path = ENGINE_CACHE / "solved" / name
    if stored := read_entry(path):
        return cast(T, pickle.loads(stored))
    value = compute()
    write_entry(path, pickle.dumps(value, protocol=5))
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
