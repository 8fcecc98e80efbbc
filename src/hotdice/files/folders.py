"""Finding a folder's YAML files by their ids."""

from pathlib import Path

from hotdice.errors import HotdiceError

SUFFIXES = (".yaml", ".yml")


def yaml_files(folder: Path) -> dict[str, Path]:
    """A folder's YAML files by stem, less hidden files and the droppings of editors."""
    stems = dict.fromkeys(path.stem for path in _listing(folder))
    return {stem: path for stem in stems if (path := yaml_file(folder, stem))}


def yaml_file(folder: Path, stem: str) -> Path | None:
    """The folder's one YAML file with this stem, in any letter case."""
    paths = [path for path in _listing(folder) if path.stem.lower() == stem.lower()]
    if len(paths) > 1:
        raise HotdiceError(
            f"{folder}: both {paths[0].name} and {paths[1].name} have the id '{stem}'. "
            "Rename or remove one."
        )
    return paths[0] if paths else None


def _listing(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise HotdiceError(f"{folder}: cannot list the folder: {error.strerror}.") from None
    return [
        path
        for path in paths
        if path.suffix.lower() in SUFFIXES and path.name[0] not in ".#~" and not path.is_dir()
    ]
