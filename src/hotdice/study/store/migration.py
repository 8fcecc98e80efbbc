"""Reading results that an earlier release stored, as if today's had stored them.

Within a format, tables and columns are only ever added. So the one migration that format 1 needs is
to supply what was added since. The stored file is never changed.
"""

import duckdb
import polars as pl

from hotdice.study.store.parquet import typed_frame


def migrated_table(connection: duckdb.DuckDBPyConnection, table: str) -> pl.DataFrame:
    """A stored table with today's columns. A newer column is null, and a newer table is empty."""
    declared = typed_frame(table, [])
    try:
        stored = pl.DataFrame(connection.table(table))
    except duckdb.CatalogException:
        return declared
    return pl.concat([declared, stored], how="diagonal")
