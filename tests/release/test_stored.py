"""What each release stored opens whole, and opening it changes nothing."""

import json

import pytest

from hotdice import open_results
from hotdice.report.filling import fill_pages
from hotdice.report.outline import read_outline
from tests.release.frozen import FORMAT_1, RELEASES, python, recorded, unpack
from tests.release.pages import Page, sayings
from tests.release.tables import database, parquet_faults, rows


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def results(release, tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("stored"), release) / "results"


@pytest.mark.slow
def test_every_table_column_and_row_opens(release, results):
    before = (results / "results.duckdb").read_bytes()
    plain, opened = database(results), open_results(results)
    assert {name: [t.height, t.columns] for name, t in plain.items()} == recorded("tables", release)
    for name, table in plain.items():
        for found in opened.table(name), opened.sql(f"FROM {name}"):
            assert found.select(table.columns).schema == table.schema, name
            assert rows(found.select(table.columns)) == rows(table), name
    assert (results / "results.duckdb").read_bytes() == before


def test_the_sql_command_sees_every_row(release, results):
    heights = {name: height for name, (height, _) in recorded("tables", release).items()}
    query = "SELECT " + ", ".join(f"(SELECT count(*) FROM {name}) AS {name}" for name in heights)
    answer = python("-m", "hotdice", "sql", query, "--json", cwd=results.parent)
    assert json.loads(answer)["rows"] == [heights]


@pytest.mark.slow
def test_the_parquet_files_hold_the_same_rows(release, results):
    assert not list(parquet_faults(results, recorded("tables", release)))


def test_the_first_studys_pages_keep_their_own_words(tmp_path):
    """Three of them extend a game's page. If a block were renamed, its words would vanish."""
    study = unpack(tmp_path, FORMAT_1)
    outline = read_outline(study, study / "results/results.duckdb", ())
    names = ["both", "index", "notes", "game-dash", "game-low", "win-low"]
    fill_pages(outline, {name: tmp_path / "filled" / name for name in names}, 1)
    for name in names:
        was = sayings(Page(study / "results/site" / f"{name}.html").paragraphs)
        lines = (tmp_path / "filled" / name / f"{name}.qmd").read_text("utf-8").splitlines()
        assert was
        assert [each.partition(":")[0] for each in sayings(lines)] == [
            each.partition(":")[0] for each in was
        ]
