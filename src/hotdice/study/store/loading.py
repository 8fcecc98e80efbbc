"""Building `results.duckdb` from the jobs' Parquet files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import duckdb

from hotdice.errors import BuildError
from hotdice.files.writing import replacing
from hotdice.model.rows import Findings, Row
from hotdice.study.store.parquet import is_readable, read_stamp, typed_frame
from hotdice.study.store.reading import Queries
from hotdice.study.store.schema import tables

_TYPES = {"text": "VARCHAR", "int": "BIGINT", "float": "DOUBLE", "bool": "BOOLEAN"}
# By default, the file would open only in the DuckDB that wrote it, and later ones.
_OLDEST_READER = "v1.0.0"


def build_database(
    path: Path,
    files: Mapping[str, Sequence[Path]],
    derivations: Sequence[Callable[[Queries], Findings]],
) -> None:
    """The old database stays until the new one is whole and every derivation has passed."""
    with replacing(path) as temporary:
        try:
            with duckdb.connect(
                temporary, config={"storage_compatibility_version": _OLDEST_READER}
            ) as connection:
                connection.execute("BEGIN")
                for table in tables():
                    _create(connection, table, files.get(table, ()))
                _insert(connection, "provenance", _provenance(files))
                connection.execute("COMMIT")
                for derive in derivations:
                    for table, rows in _derived(connection, derive).items():
                        _insert(connection, table, rows)
                connection.execute("CHECKPOINT")
        except duckdb.Error as error:
            raise _explained(error, path, files) from None
        finally:
            Path(f"{temporary}.wal").unlink(missing_ok=True)
        # A crashed writer's log fits only the old file.
        Path(f"{path}.wal").unlink(missing_ok=True)


def _derived(
    connection: duckdb.DuckDBPyConnection, derive: Callable[[Queries], Findings]
) -> Findings:
    """A derivation may run a user's SQL, so it gets a connection that cannot change the tables."""
    with connection.cursor() as reader:
        reader.execute("BEGIN TRANSACTION READ ONLY")
        return derive(Queries(reader))


def _create(connection: duckdb.DuckDBPyConnection, table: str, files: Sequence[Path]) -> None:
    about, columns = tables()[table]
    declared = ", ".join(f'"{name}" {_TYPES[kind]}' for name, (kind, _) in columns.items())
    connection.execute(f"CREATE TABLE {table} ({declared})")
    connection.execute(f"COMMENT ON TABLE {table} IS $${about}$$")
    for name, (_, meaning) in columns.items():
        connection.execute(f'COMMENT ON COLUMN {table}."{name}" IS $${meaning}$$')
    # Summing merges shards, and sorting makes the tables the same whatever the jobs' order.
    keys = ", ".join(f'"{name}"' for name in columns if name != "games")
    selected, grouped = (
        (f"{keys}, sum(games) AS games", "GROUP BY ALL") if "games" in columns else (keys, "")
    )
    if files:
        rows = f"SELECT {selected} FROM read_parquet($files) {grouped} ORDER BY ALL"
        connection.execute(
            f"INSERT INTO {table} BY NAME {rows}", {"files": [str(f) for f in files]}
        )


def _insert(connection: duckdb.DuckDBPyConnection, table: str, rows: Sequence[Row]) -> None:
    # As a stream, a frame reaches DuckDB without PyArrow.
    connection.register("new_rows", typed_frame(table, rows).__arrow_c_stream__())
    connection.execute(f"INSERT INTO {table} SELECT * FROM new_rows")
    connection.unregister("new_rows")


def _provenance(files: Mapping[str, Sequence[Path]]) -> list[Row]:
    one_a_job = {file.stem: file for paths in files.values() for file in paths}
    return [{"job": job, **(read_stamp(file) or {})} for job, file in sorted(one_a_job.items())]


def _explained(error: Exception, path: Path, files: Mapping[str, Sequence[Path]]) -> BuildError:
    damaged = [file for paths in files.values() for file in paths if not is_readable(file)]
    for file in damaged:
        file.unlink(missing_ok=True)
    if damaged:
        return BuildError(f"{damaged[0]} was damaged and is now removed. Run the build again.")
    cause = str(error).splitlines()[0].rpartition('": ')[2].rstrip(".")  # less the temporary name
    return BuildError(f"cannot write {path}: {cause}. Free some disk space, and build again.")
