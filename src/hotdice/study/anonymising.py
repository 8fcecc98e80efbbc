"""Writing a study's `anonymised/` folder from its `records/`."""

import csv
from collections.abc import Sequence
from pathlib import Path

from hotdice.engines.choosing import choose_engine
from hotdice.engines.protocol import Engine
from hotdice.errors import HotdiceError
from hotdice.files.writing import replacing_folder
from hotdice.research.records.anonymity import by_points
from hotdice.research.records.copying import anonymous_tables, pseudonyms
from hotdice.research.records.grading import grade
from hotdice.research.records.reading import read_record
from hotdice.research.records.sheets import read_sheets
from hotdice.study.contents import Contents
from hotdice.study.folder import Study
from hotdice.study.records import COPIES, files_by_game, is_simulated


def anonymise_records(study: Study) -> list[Path]:
    """Replace the copy of each game that has records here, and return those copies' folders."""
    games = Contents(study).games
    recorded = files_by_game(study.folder / "records", games)
    folders = []
    for game, originals in recorded.items():
        folder = study.folder / COPIES / game
        has_real_copy = not all(map(is_simulated, folder.glob("*.csv")))
        # In a clone, only the copy is left of the real records, so it must not be replaced.
        if has_real_copy and all(map(is_simulated, originals)):
            continue
        _write_copy(choose_engine(games[game]), originals, folder)
        folders.append(folder)
    if not folders:
        raise HotdiceError(
            f"{study.folder / 'records'} has no records to copy. Put a class's files in a folder "
            "that is named after their game, as in records/greed/."
        )
    return folders


def _write_copy(engine: Engine, originals: Sequence[Path], folder: Path) -> None:
    sheets = {path: read_sheets(path, str(path)) for path in originals}
    rows = read_record(list(sheets.values())).rows
    grades = grade(
        engine, {str(path): path for path in originals}, "points", engine.game.rules.name
    )
    players = pseudonyms(by_points(grades), rows)
    simulated = {sheet.source for path in filter(is_simulated, originals) for sheet in sheets[path]}
    rows_by_name = {
        "table": [row for row in rows if row.source not in simulated],
        "simulated": [row for row in rows if row.source in simulated],
    }
    with replacing_folder(folder) as fresh:
        for name, some in rows_by_name.items():
            for number, table in enumerate(anonymous_tables(engine, some, players), 1):
                with (fresh / f"{name}-{number}.csv").open(
                    "w", encoding="utf-8", newline=""
                ) as file:
                    csv.writer(file, lineterminator="\n").writerows(table)
