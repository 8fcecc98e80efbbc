"""Solved games and compiled kernels, kept in the user's cache folder."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar, cast

from hotdice.files import replacing, source_hash
from hotdice.paths import PACKAGE, cache_folder

T = TypeVar("T")

# Numba notices edits only to a kernel's own file. A folder for each state of the source
# means that nothing stale is ever read.
_SOURCES = ("dice.py", "views.py", "rules/model.py", "engine", "press", "keep")
ENGINE_CACHE = cache_folder() / "engines" / source_hash(PACKAGE / name for name in _SOURCES)


def cached(name: str, compute: Callable[[], T]) -> T:
    """The stored value, if its checksum holds; otherwise `compute()`, stored for next time."""
    path = ENGINE_CACHE / "solved" / name
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return cast(T, pickle.loads(stored[32:]))
    value = compute()
    data = pickle.dumps(value, protocol=5)
    # A full or read-only cache costs time, not the answer.
    with suppress(OSError), replacing(path) as temporary, temporary.open("wb") as file:
        file.write(hashlib.sha256(data).digest())
        file.write(data)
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
