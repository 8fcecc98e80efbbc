"""One Parquet file for each table and job, stamped with its format and provenance."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from hotdice import __version__
from hotdice.errors import HotdiceError
from hotdice.files.writing import replacing
from hotdice.model.rows import Row
from hotdice.study.store.schema import FORMAT, tables

_TYPES = {"text": pl.String, "int": pl.Int64, "float": pl.Float64, "bool": pl.Boolean}
_CASTS = {"text": str, "int": int, "float": float, "bool": bool}
_PREFIX = "hotdice_"


def typed_frame(table: str, rows: Sequence[Row], shared: Row | None = None) -> pl.DataFrame:
    """`shared` gives the columns that the rows leave out; any others are null."""
    columns = tables()[table].columns
    if strays := {key for row in rows[:100] for key in row} - set(columns):
        raise KeyError(f"{table} has no columns {sorted(strays)}")
    series = []
    for name, (kind, _) in columns.items():
        default, cast = (shared or {}).get(name), _CASTS[kind]
        values = (row.get(name, default) for row in rows)
        series.append(pl.Series(name, [v if v is None else cast(v) for v in values], _TYPES[kind]))
    return pl.DataFrame(series)


def write_table(path: Path, frame: pl.DataFrame, provenance: Mapping[str, object]) -> None:
    stamp = {"format": FORMAT, "version": __version__, **provenance}
    metadata = {_PREFIX + key: str(value) for key, value in stamp.items() if value is not None}
    with replacing(path) as temporary, temporary.open("wb") as file:
        frame.write_parquet(file, metadata=metadata)


def read_stamp(path: Path) -> dict[str, str] | None:
    """A file's provenance; None if the file is damaged. Refuses a format that is not known."""
    try:
        with path.open("rb") as file:
            metadata = pl.read_parquet_metadata(file)
    except (pl.exceptions.PolarsError, OSError):
        return None
    stamp = {k.removeprefix(_PREFIX): v for k, v in metadata.items() if k.startswith(_PREFIX)}
    if "format" in stamp:
        refuse_unknown_format(path, stamp["format"])
    return stamp


def is_readable(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            pl.read_parquet(file)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        return False
    return True


def refuse_unknown_format(path: Path, found: object) -> None:
    if str(found) != str(FORMAT):
        raise HotdiceError(
            f"{path} has format {found}, but hotdice {__version__} knows only format {FORMAT}. "
            "Nothing was changed. Upgrade hotdice, or move that results folder away."
        )
