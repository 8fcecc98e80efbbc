import duckdb
import pytest

from hotdice.study.store.frames import Tables
from hotdice.study.store.parquet import typed_frame
from hotdice.study.store.reading import Database, Queries
from hotdice.study.store.schema import tables
from tests.release.frozen import unpack

SHARED = {"experiment": "e", "game": "g", "strategy": "s", "source": "paper"}


@pytest.fixture
def written():
    """`written(table=rows, ...)`: tables with these rows of experiment e and game g."""
    return lambda **rows: Tables(lambda table: typed_frame(table, rows.get(table, []), SHARED))


@pytest.fixture
def database():
    """The same in DuckDB."""

    def make(**rows):
        connection = duckdb.connect()
        for table in tables():
            frame = typed_frame(table, rows.get(table, []), SHARED)
            connection.register("given", frame.__arrow_c_stream__())
            connection.execute(f"CREATE TABLE {table} AS FROM given")
        return Queries(connection)

    return make


@pytest.fixture(scope="session")
def kitchen_study(tmp_path_factory):
    """A tiny study with its results, as the first release built them.

    Dash and Debt have three dice of four sides. In Dash a 1 scores 1, a pair of 3s scores 2 and a
    pair of 4s scores 3, and 1-2-3 scores 5. In Low, three dice are worth 1, 2, 0 or 4 each.
    """
    return unpack(tmp_path_factory.mktemp("kitchen"))


@pytest.fixture(scope="session")
def kitchen(kitchen_study):
    with Database(kitchen_study / "results").opened() as db:
        yield db.tables
