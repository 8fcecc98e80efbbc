"""Solved games as files. A job reads those that it is given, and not the user's cache."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile


class SolvedFiles:
    """What is missing or damaged is computed again, and gathers in `new`."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.files = files
        self.new: dict[str, bytes] = {}

    def read(self, name: str) -> bytes | None:
        for file in self.files:
            with suppress(KeyError, BadZipFile, OSError), ZipFile(file) as archive:
                return archive.read(name)
        return self.new.get(name)

    def write(self, name: str, data: bytes) -> None:
        self.new[name] = data
