"""Read-only queries of `results.duckdb`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
import polars as pl

from hotdice.errors import HotdiceError
from hotdice.study.store.frames import Tables
from hotdice.study.store.layout import Layout
from hotdice.study.store.migration import migrated_table
from hotdice.study.store.outside import noting_files
from hotdice.study.store.parquet import refuse_unknown_format
from hotdice.study.store.statements import read_only, texts_in

_CASTS = {"hugeint": "BIGINT", "interval": "VARCHAR", "blob": "VARCHAR", "uuid": "VARCHAR"}


class DamagedError(HotdiceError):
    pass


class Queries:
    """SQL in, Polars out. Values go in as `$name` parameters, never as text.

    The connection must be one on which DuckDB refuses to change the tables.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self.tables = Tables(self._stored)

    def sql(self, query: str, /, **parameters: object) -> pl.DataFrame:
        used = {n: parameters[n] for n in re.findall(r"\$(\w+)", query) if n in parameters}
        try:
            statements = read_only(self.connection, query)
            with noting_files(self.connection, _texts(statements, used)):
                relation = self.connection.sql(statements, params=used or None)
                return pl.DataFrame() if relation is None else pl.DataFrame(_portable(relation))
        except (duckdb.Error, pl.exceptions.PolarsError) as error:
            reason = str(error).split("LINE ")[0].strip()
            raise HotdiceError(f"the query failed: {reason}") from None

    def apart(self) -> "Queries":
        """The same results, with temporary tables and variables that no one else sees."""
        return Queries(self.connection.cursor().execute("USE results"))

    def _stored(self, table: str) -> pl.DataFrame:
        try:
            return migrated_table(self.connection, table)
        except (duckdb.Error, pl.exceptions.PolarsError):
            raise DamagedError(f"the table {table} is damaged. Run `hotdice build`.") from None


def _texts(query: str, parameters: Mapping[str, object]) -> Iterator[str]:
    yield from texts_in(query)
    for given in parameters.values():
        values = given if isinstance(given, list | tuple) else [given]
        yield from (value for value in values if isinstance(value, str))


def _portable(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """With types that Polars reads as they were meant: a sum of whole numbers is no decimal."""
    casts = [_CASTS.get(kind.id) for kind in relation.types]
    if not any(casts) and len(set(relation.columns)) == len(casts):
        return relation
    renamed = relation.select("*")  # This tells columns of the same name apart.
    columns = map(duckdb.SQLExpression, (f"#{n}" for n in range(1, len(casts) + 1)))
    return renamed.select(
        *(
            (column.cast(duckdb.sqltype(cast)) if cast else column).alias(name)
            for column, cast, name in zip(columns, casts, renamed.columns, strict=True)
        )
    )


class Database:
    """Holds no connection between queries, so a build may replace the file at any time."""

    def __init__(self, results: Path) -> None:
        self.path = Layout(results).database if results.suffix != ".duckdb" else results

    @contextmanager
    def opened(self) -> Iterator[Queries]:
        if not self.path.is_file():
            raise HotdiceError(f"{self.path} does not exist. Run `hotdice build` first.")
        # Connecting by path would share this process's instance for that path, and with it another
        # connection's settings and its view of a file that a build has since replaced.
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
            self._attach(connection)
            try:
                formats = connection.sql("SELECT DISTINCT format FROM provenance").fetchall()
            except duckdb.CatalogException:
                formats = [("unknown",)]
            except duckdb.Error:
                raise DamagedError(f"{self.path} is damaged. Run `hotdice build`.") from None
            for (found,) in formats:
                refuse_unknown_format(self.path, found)
            yield Queries(connection)

    def _attach(self, connection: duckdb.DuckDBPyConnection) -> None:
        file = duckdb.ConstantExpression(str(self.path.absolute()))
        try:
            connection.execute(f"ATTACH {file} AS results (READ_ONLY, TYPE duckdb); USE results")
        except duckdb.Error as error:
            # The path is left out, as a folder may have any name.
            reason = str(error).replace(str(self.path.absolute()), "")
            if "Could not set lock" in reason or "file handle conflict" in reason:
                raise HotdiceError(
                    f"{self.path} is open for writing in another program. Close it there, or open "
                    "it read-only, and try again."
                ) from None
            if "Permission denied" in reason:
                raise HotdiceError(f"{self.path} cannot be read. Check its permissions.") from None
            raise DamagedError(
                f"{self.path} is damaged. Run `hotdice build` to remake it."
            ) from None

    def sql(self, query: str, /, **parameters: object) -> pl.DataFrame:
        with self.opened() as queries:
            return queries.sql(query, **parameters)
