"""Short names for contents."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def source_hash(places: Iterable[Path]) -> str:
    """A short hash of the contents of files and folders, wherever they are installed."""
    digest = hashlib.sha256()
    for place in places:
        for file in sorted(place.rglob("*")) if place.is_dir() else [place]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def short_hash(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
