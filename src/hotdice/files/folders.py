"""Listing a folder's files, and finding them by their ids."""

import os
from pathlib import Path

from hotdice.errors import HotdiceError

SUFFIXES = (".yaml", ".yml")


def files_by_id(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> dict[str, Path]:
    """By stem, less hidden files, Python's helpers and the droppings of editors."""
    stems = dict.fromkeys(path.stem for path in files_in(folder, suffixes))
    return {stem: path for stem in stems if (path := file_with_id(folder, stem, suffixes))}


def file_with_id(folder: Path, stem: str, suffixes: tuple[str, ...] = SUFFIXES) -> Path | None:
    """The folder's one file with this stem, in any letter case."""
    paths = [path for path in files_in(folder, suffixes) if path.stem.lower() == stem.lower()]
    if len(paths) > 1:
        raise HotdiceError(
            f"{folder}: both {paths[0].name} and {paths[1].name} have the id '{stem}'. "
            "Rename or remove one."
        )
    return paths[0] if paths else None


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise HotdiceError(f"{folder}: cannot list the folder: {error.strerror}.") from None
    return [
        path
        for path in paths
        if path.suffix.lower() in suffixes and path.name[0] not in ".#~" and not path.is_dir()
        if not (path.suffix == ".py" and path.name[0] == "_")
    ]


def files_under(folder: Path) -> list[Path]:
    """At any depth, less hidden files, bytecode and the droppings of editors."""
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        found += [Path(parent, name) for name in files if name[0] not in ".#" and name[-1] != "~"]
    return sorted(path for path in found if path.is_file())
