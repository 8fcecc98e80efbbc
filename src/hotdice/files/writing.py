"""Writing files so that a reader sees the old one or the new one, never a part."""

import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

PARTIAL = ".partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name that becomes `path` once the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid4().hex[:8]}{PARTIAL}")
    try:
        yield temporary
        with temporary.open("rb") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_partials(path: Path) -> None:
    """What `replacing` left behind when a writer of this file was killed."""
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}{PARTIAL}*"):
        shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """A new, empty folder that takes the place of `path` once the block has finished."""
    path = path.resolve()  # A link stays a link.
    for killed in path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * 8}{PARTIAL}"):
        shutil.rmtree(killed, ignore_errors=True)
    temporary = path.with_name(f"{path.name}.{uuid4().hex[:8]}{PARTIAL}")
    temporary.mkdir(parents=True)
    try:
        yield temporary
        restore_folder(path)
        if path.exists():
            path.rename(_set_aside(path))
        temporary.rename(path)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        restore_folder(path)


def restore_folder(path: Path) -> None:
    """Finish or undo a swap of folders, which takes two renames and so can be cut short."""
    path = path.resolve()
    if _set_aside(path).exists() and not any(path.glob("*")):
        _set_aside(path).rename(path)
    shutil.rmtree(_set_aside(path), ignore_errors=True)


def _set_aside(path: Path) -> Path:
    return path.with_name(f".{path.name}.previous")
