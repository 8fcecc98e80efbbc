"""What the release stored opens whole, and opening it changes nothing."""

import json

from hotdice import open_results
from tests.release.frozen import python, recorded
from tests.release.tables import database, parquet_faults, rows


def test_every_table_column_and_row_opens(stored):
    before = (stored / "results.duckdb").read_bytes()
    plain, results = database(stored), open_results(stored)
    assert {name: [t.height, t.columns] for name, t in plain.items()} == recorded("tables")
    for name, table in plain.items():
        for found in results.table(name), results.sql(f"FROM {name}"):
            assert found.select(table.columns).schema == table.schema, name
            assert rows(found.select(table.columns)) == rows(table), name
    assert (stored / "results.duckdb").read_bytes() == before


def test_the_sql_command_sees_every_row(stored):
    heights = {name: height for name, (height, _) in recorded("tables").items()}
    query = "SELECT " + ", ".join(f"(SELECT count(*) FROM {name}) AS {name}" for name in heights)
    answer = python("-m", "hotdice", "sql", query, "--json", cwd=stored.parent)
    assert json.loads(answer)["rows"] == [heights]


def test_the_parquet_files_hold_the_same_rows(stored):
    assert not list(parquet_faults(stored, recorded("tables")))
