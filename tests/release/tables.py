"""Results read with nothing of hotdice's."""

from collections import Counter

import duckdb
import polars as pl

ONLY_IN_THE_DATABASE = {"fits", "claims", "checks", "provenance"}


def database(results):
    with duckdb.connect(results / "results.duckdb", read_only=True) as connection:
        names = [name for (name,) in connection.sql("SHOW TABLES").fetchall()]
        return {name: pl.DataFrame(connection.sql(f'FROM "{name}"')) for name in names}


def rows(frame):
    return Counter(frame.iter_rows())


def parquet_faults(results, names):
    """A table is its folder of Parquet files put together, with the counts in `games` summed."""
    tables = database(results)
    for name in sorted(set(names) - ONLY_IN_THE_DATABASE):
        table, files = tables[name], str(results / "tables" / name / "*.parquet")
        if table.is_empty() and not (results / "tables" / name).exists():
            continue  # No job of this study writes that table.
        with duckdb.connect() as connection:
            by_duckdb = pl.DataFrame(connection.read_parquet(files))
        for reader, frame in ("Polars", pl.read_parquet(files)), ("DuckDB", by_duckdb):
            if "games" in frame.columns:
                frame = frame.group_by(pl.exclude("games")).sum()
            if rows(frame.select(table.columns)) != rows(table):
                yield f"{name}: {reader} finds other rows in the files than the database has"
