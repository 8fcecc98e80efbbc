"""Whether results on the disk are whole. Those of an unknown format are refused, untouched."""

import os
import zlib
from pathlib import Path

from hotdice.files.hashing import short_hash
from hotdice.study.store.layout import Layout
from hotdice.study.store.schema import FORMAT

_MARK = f"hotdice{FORMAT}-"
_TAIL_BYTES = 8192  # Parquet and zip files both end with their metadata.


def result_key(job: str, code: str) -> str:
    """What a job marks its outputs with."""
    return _MARK + short_hash(job, code)


def is_marked(path: Path, key: str = _MARK) -> bool:
    """Whether a job wrote the file to its end. With a `key`, whether it was that very job."""
    try:
        with path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            if key.encode() in file.read():
                return True
    except OSError:
        return False
    if path.suffix == ".parquet":
        from hotdice.study.store.parquet import (
            read_stamp,  # Polars is slow to load, and seldom needed.
        )

        stamp = read_stamp(path)  # It raises for an unknown format.
        return key == _MARK and "format" in (stamp or {})
    return False


def database_checksum(layout: Layout) -> str:
    with layout.database.open("rb") as file:
        checksum = 0
        while part := file.read(1 << 20):
            checksum = zlib.crc32(part, checksum)
    return f"{_MARK}{checksum}"


def database_is_sound(layout: Layout) -> bool:
    if not layout.database.exists():
        return False
    if layout.loaded.exists() and layout.loaded.read_text() == database_checksum(layout):
        return True
    from hotdice.study.store.reading import DamagedError, Database

    try:
        with Database(layout.root).opened():
            return True
    except DamagedError:
        return False
