import csv
import json
from io import StringIO

import duckdb
import pytest

from hotdice import HotdiceError, open_results
from hotdice.errors import BuildError
from hotdice.files.writing import replacing_folder, restore_folder
from hotdice.study.store.layout import Layout
from hotdice.study.store.loading import build_database
from hotdice.study.store.parquet import typed_frame, write_table
from tests.workflow.harness import cli, last_words

SHARD = {"experiment": "e", "game": "g", "strategy": "s", "score": 3, "games": 6 * 10**9}


@pytest.fixture
def layout(tmp_path):
    return Layout(tmp_path / "results")


@pytest.fixture
def files(layout):
    """Two shards, already loaded."""
    shards = [layout.table("turn_counts", job) for job in ("a", "b")]
    for path in shards:
        write_table(path, typed_frame("turn_counts", [SHARD]), {"seed": 7})
    build_database(layout.database, {"turn_counts": shards}, [])
    return {"turn_counts": shards}


@pytest.fixture
def sql(files, tmp_path):
    return lambda *arguments: cli(tmp_path, "sql", *arguments)


def test_shards_add_up_past_ten_billion_and_keep_their_provenance(layout, files):
    results = open_results(layout.root)
    assert results.table("turn_counts").to_dicts() == [SHARD | {"games": 12 * 10**9}]
    assert results.sql("SELECT job, format, seed FROM provenance").rows() == [
        ("a", 1, 7),
        ("b", 1, 7),
    ]


def test_a_file_that_is_damaged_inside_is_removed_and_the_database_kept(layout, files):
    before, file = layout.database.read_bytes(), files["turn_counts"][0]
    file.write_bytes(b"PAR1" + bytes(200) + file.read_bytes()[204:])
    with pytest.raises(BuildError, match=r"a.parquet was damaged.*Run the build again"):
        build_database(layout.database, files, [])
    assert not file.exists()
    assert layout.database.read_bytes() == before


def test_a_failed_check_keeps_the_last_database(layout, files):
    def disagree(_):
        raise BuildError("two methods disagree")

    before = layout.database.read_bytes()
    with pytest.raises(BuildError, match="disagree"):
        build_database(layout.database, files, [disagree])
    assert layout.database.read_bytes() == before
    assert {path.name for path in layout.root.iterdir()} == {"tables", "results.duckdb"}


def test_an_unknown_format_is_refused_by_name(layout, sql):
    with duckdb.connect(layout.database) as database:
        database.execute("UPDATE provenance SET format = 99")
    assert "results.duckdb has format 99" in last_words(sql("SELECT 1"))
    with pytest.raises(HotdiceError, match="has format 99"):
        open_results(layout.root)


def test_older_results_are_given_the_tables_and_columns_that_they_lack(layout, files):
    with duckdb.connect(layout.database) as database:
        database.execute("DROP TABLE solutions; ALTER TABLE turn_counts DROP COLUMN strategy")
    before, results = layout.database.read_bytes(), open_results(layout.root)
    assert results.table("solutions").schema == typed_frame("solutions", []).schema
    assert results.table("solutions").is_empty()
    counts = results.table("turn_counts")
    assert counts.schema == typed_frame("turn_counts", []).schema
    assert counts.to_dicts() == [SHARD | {"strategy": None, "games": 12 * 10**9}]
    assert layout.database.read_bytes() == before


def test_json_holds_plain_numbers(sql):
    query = "SELECT sum(games) AS n, 1.5 AS half, ['inf'::DOUBLE] AS odd FROM turn_counts"
    assert (
        sql(query, "--json").stdout
        == '{"rows": [{"n": 12000000000, "half": 1.5, "odd": [null]}]}\n'
    )


def test_columns_of_one_name_are_told_apart(sql):
    query = "SELECT a.job, b.job FROM provenance a JOIN provenance b ON a.job < b.job"
    assert json.loads(sql(query, "--json").stdout)["rows"] == [{"job": "a", "job_1": "b"}]


def test_csv_text_cannot_become_a_formula(sql):
    query = """SELECT '=1+1' AS "@a", ' +2' AS b, '-x'::ENUM('-x') AS c, -3 AS d, 'a,"b"' AS e"""
    assert list(csv.reader(StringIO(sql(query, "--csv").stdout))) == [
        ["'@a", "b", "c", "d", "e"],
        ["'=1+1", "' +2", "'-x", "-3", 'a,"b"'],
    ]


def test_rolls_and_fractions_are_marked_for_spreadsheets_but_not_for_programs(sql):
    query = "SELECT '3-3-3' AS roll, '1/3' AS fraction, 3 AS n"
    assert sql(query, "--csv").stdout == "roll,fraction,n\n3-3-3,1/3,3\n"
    assert sql(query, "--spreadsheet").stdout == "roll,fraction,n\n'3-3-3,'1/3,3\n"


@pytest.mark.parametrize(
    ("query", "message"),
    [("DROP TABLE turns", "read-only"), ("FROM turnz", '"turns"'), ("SELEC 1", "syntax error")],
)
def test_a_bad_query_gets_a_short_message(sql, query, message):
    refused = sql(query)
    assert refused.returncode == 2
    assert message in refused.stderr
    assert len(refused.stderr.splitlines()) <= 2


def test_a_parameter_may_start_as_another_does(layout, files):
    assert open_results(layout.root).sql("SELECT $games", game="g", games=2).item() == 2


def test_a_swap_of_folders_that_was_cut_short_is_undone(tmp_path):
    with replacing_folder(tmp_path / "site") as site:
        (site / "index.html").write_text("good")
    (tmp_path / "site").rename(tmp_path / ".site.previous")
    restore_folder(tmp_path / "site")
    assert (tmp_path / "site/index.html").read_text() == "good"
