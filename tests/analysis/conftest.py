import duckdb
import pytest

from hotdice.store.parquet import typed_frame
from hotdice.store.reading import Queries
from hotdice.store.schema import tables


@pytest.fixture
def database(tmp_path):
    """`database(table=rows, ...)`: every table, with these rows of experiment e and game g."""

    def make(**findings):
        connection = duckdb.connect()
        for table in tables():
            path = tmp_path / f"{table}.parquet"
            shared = {"experiment": "e", "game": "g", "strategy": "s", "source": "paper"}
            typed_frame(table, findings.get(table, []), shared).write_parquet(path)
            connection.read_parquet(str(path)).create(table)
        return Queries(connection)

    return make
