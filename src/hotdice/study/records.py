"""A study's recorded play: `records/GAME.csv`, or any number of files in `records/GAME/`.

Git ignores those, and takes their copies in `anonymised/GAME/`. A copy is graded only where its
originals are absent, as in a fresh clone, so that no turn counts twice.
"""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from hotdice.errors import HotdiceError, suggestion
from hotdice.files.folders import files_in
from hotdice.research.records.vocabulary import UNREADABLE_SUFFIXES

COPIES = "anonymised"  # the folder beside `records/`
# Files that cannot be read are taken too, so that the build refuses them by name.
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *UNREADABLE_SUFFIXES)


def record_files(folder: Path, games: Collection[str]) -> dict[str, list[Path]]:
    """The files to grade, by game. `folder` is the study's `records/`."""
    found = files_by_game(folder, games)
    for game, copies in files_by_game(folder.with_name(COPIES), games).items():
        originals = found.setdefault(game, [])
        # A clone may have the simulated originals and lack the real ones, so each kind is apart.
        kinds = {is_simulated(path) for path in originals}
        originals += [path for path in copies if is_simulated(path) not in kinds]
    return found


def is_simulated(record: Path) -> bool:
    return record.name.lower().startswith("simulated")


def files_by_game(folder: Path, games: Collection[str]) -> dict[str, list[Path]]:
    """What is named after no game is refused if it is a record, and else left alone."""
    named = [(path.stem, path) for path in files_in(folder, SUFFIXES)]
    for part in sorted(folder.glob("[!.]*/")):
        named += [(part.name, path) for path in files_in(part, SUFFIXES)]
    ids, found = {game.lower(): game for game in games}, defaultdict[str, list[Path]](list)
    for name, path in named:
        if name.lower() in ids:
            found[ids[name.lower()]].append(path)
        elif _is_a_record(path):
            raise HotdiceError(
                f"{path}: there is no game '{name}'. Put records in a folder that is named after "
                f"their game, as in records/greed/. {suggestion(name, games)}"
            )
    return dict(found)


def _is_a_record(path: Path) -> bool:
    from hotdice.research.records.reading import (
        read_record,  # Its reader of workbooks is slow to import.
    )
    from hotdice.research.records.sheets import read_sheets

    try:
        return bool(read_record([read_sheets(path, path.name)]).rows)
    except HotdiceError:
        return False
