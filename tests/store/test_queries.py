import re
import subprocess
import sys

import duckdb
import pytest

from hotdice import HotdiceError, open_results
from hotdice.study.store.loading import build_database
from hotdice.study.store.parquet import typed_frame, write_table
from hotdice.study.store.statements import read_only


def build(folder, score=3, derivations=()):
    row = {"experiment": "e", "game": "g", "strategy": "s", "score": score, "games": 6}
    write_table(folder / "job.parquet", typed_frame("turn_counts", [row]), {})
    files = {"turn_counts": [folder / "job.parquet"]}
    build_database(folder / "results.duckdb", files, derivations)
    return folder / "results.duckdb"


def contents(folder):
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries") / "Zoë's lock"
    build(folder / "other")
    build(folder)
    (folder / "class.csv").write_text("score\n3\n")
    return folder


@pytest.fixture
def results(built, monkeypatch):
    monkeypatch.chdir(built)
    return open_results(built)


@pytest.mark.parametrize(
    "query",
    [
        "COPY (SELECT 1) TO 'x'",
        "SELECT 'é’'; /* é */ copy turn_counts to 'x'",
        "COPY (PIVOT turn_counts ON game) TO 'x'",
        "WITH saved AS (COPY turn_counts TO 'x') FROM saved",
        "FROM query('WITH saved AS (COPY turn_counts TO ''x'') FROM saved')",
        "PREPARE later AS COPY turn_counts TO 'x'; EXECUTE later",
        "EXPLAIN ANALYZE COPY turn_counts TO 'x'",
        "EXPLAIN (ANALYZE) SET profiling_output = 'x.json'",
        "EXPLAIN ANALYZE DELETE FROM turn_counts",
        "EXPORT DATABASE 'x'",
        "USE memory; DETACH results; ATTACH 'results.duckdb' (READ_WRITE)",
        "ATTACH 'other/results.duckdb' AS other (READ_ONLY false)",
        "ATTACH 'other/results.duckdb' AS other; DELETE FROM other.turn_counts",
        "ATTACH 'x' AS new; -- there is no such file",
        "UPDATE turn_counts SET score = 0",
        "WITH gone AS (DELETE FROM turn_counts RETURNING *) FROM gone",
        "CREATE TABLE mine AS SELECT 1",
        "SET profiling_output = 'x.json'",
        "PRAGMA enable_profiling",
        "CALL enable_logging(storage = 'file', storage_path = 'x')",
        """SELECT 'é’' FROM "Enable_Profiling" /* now */ (save_location = 'x.json')""",
        "CREATE TEMP MACRO later() AS TABLE FROM force_checkpoint()",
    ],
)
def test_a_query_that_would_write_is_refused(results, built, query):
    before = contents(built)
    with pytest.raises(HotdiceError, match="read-only"):
        results.sql(query)
    assert contents(built) == before


@pytest.mark.parametrize(
    "query",
    [
        "-- é\nFROM turn_counts SELECT score; -- the end",
        "(SELECT score FROM results.main.turn_counts);;",
        "WITH t AS (FROM turn_counts) SELECT score AS copy FROM t WHERE game <> 'copy to query('",
        "VALUES (3)",
        "PIVOT (SELECT game, score FROM turn_counts) ON game USING sum(score)",
        "FROM read_csv('class.csv')",
        "SELECT score FROM 'job.parquet'",
        "CALL range(3, 4)",
        "SET threads = 1; SET VARIABLE n = 3; SELECT getvariable('n')",
        "CREATE TEMP TABLE t (n INT); INSERT INTO t VALUES (3); FROM t",
        "CREATE OR REPLACE TEMP MACRO next(n) AS n + 1; SELECT next(2)",
        "ATTACH 'other/results.duckdb' AS other; SELECT score FROM other.turn_counts",
        "ATTACH 'other/results.duckdb' AS o (TYPE duckdb, READ_ONLY); SELECT 3",
    ],
)
def test_a_query_that_reads_is_answered(results, query):
    assert results.sql(query).item() == 3


@pytest.mark.parametrize(
    "query",
    [
        "SHOW TABLES",
        "DESCRIBE turn_counts",
        "SUMMARIZE turn_counts",
        "UNPIVOT turn_counts ON score, games",
        "PRAGMA table_info('turn_counts')",
        "EXPLAIN ANALYZE FROM turn_counts",
        "EXPLAIN (FORMAT json) FROM turn_counts",
        "EXPLAIN (SELECT 1) UNION (SELECT 2)",
    ],
)
def test_the_tables_can_be_described(results, query):
    assert results.sql(query).height


def test_every_table_function_of_duckdb_is_known_to_read_or_is_refused():
    reads = re.compile(
        r"(duckdb|pragma|parquet|read|test)_\w+|\w+_(scan|names)(_dumb)?|json_(each|tree)|glob"
        r"|generate_series|range|repeat(_row)?|unnest|sniff_csv|summary|query_table|which_secret"
        r"|python_map_function"
    )
    with duckdb.connect() as connection:
        listed = "SELECT function_name FROM duckdb_functions() WHERE function_type = 'table'"
        others = {
            name for (name,) in connection.sql(listed).fetchall() if not reads.fullmatch(name)
        }
        assert "checkpoint" in others
        for name in others:
            with pytest.raises(HotdiceError, match=name):
                read_only(connection, f"FROM {name}()")


@pytest.mark.parametrize(
    "query", ["UPDATE turn_counts SET score = 0", "COMMIT; DELETE FROM turn_counts"]
)
def test_a_claim_cannot_change_the_database_that_is_being_built(tmp_path, query):
    with pytest.raises(HotdiceError, match="read-only"):
        build(tmp_path, derivations=[lambda db: db.sql(query)])


def test_a_claim_may_pivot_and_use_temporary_tables(tmp_path):
    def derive(db):
        db.sql("CREATE TEMP TABLE claims AS SELECT game, score FROM turn_counts")
        ours = db.sql("PIVOT claims ON game USING sum(score)").item()
        return {"claims": [{"ours": str(ours)}]}

    build(tmp_path, derivations=[derive])
    assert open_results(tmp_path).sql("SELECT ours FROM claims").item() == "3"


@pytest.mark.parametrize("config", [{}, {"threads": 1}])
def test_a_users_own_reader_neither_blocks_results_nor_makes_them_stale(tmp_path, config):
    query, path = "SELECT score FROM turn_counts", build(tmp_path)
    earlier = open_results(tmp_path)
    with duckdb.connect(path, read_only=True, config=config) as own:
        assert open_results(tmp_path).sql(query).item() == 3
        build(tmp_path, score=4)
        assert earlier.sql(query).item() == open_results(tmp_path).sql(query).item() == 4
        assert own.sql(query).fetchall() == [(3,)]


def test_a_writer_is_named_and_keeps_its_lock(tmp_path):
    with duckdb.connect(build(tmp_path)):
        with pytest.raises(HotdiceError, match="open for writing"):
            open_results(tmp_path)
        command = [sys.executable, "-m", "hotdice", "sql", "SELECT 1", "--results", tmp_path]
        assert "open for writing" in subprocess.run(command, capture_output=True, text=True).stderr


def test_damage_is_not_taken_for_a_writer(tmp_path):
    path = build(tmp_path / "lock configuration")
    path.write_text("not a database")
    with pytest.raises(HotdiceError, match="is damaged"):
        open_results(path.parent)


def test_the_file_has_the_storage_version_of_duckdb_1_0(built):
    header = (built / "results.duckdb").read_bytes()[8:20]
    assert header == b"DUCK" + (64).to_bytes(8, "little")
