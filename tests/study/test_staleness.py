"""A result follows all that it was computed from, however the user's Python came by it."""

import sqlite3
import sys
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import duckdb
import pytest

import hotdice
from hotdice.files import callers
from hotdice.files.reads import Reads
from hotdice.files.scripts import run_file
from hotdice.files.watching import watching
from hotdice.rules import load_game
from hotdice.study.store.reading import Queries

# It lies outside the study, and its path is computed.
FILE = 'Path(__file__).resolve().parents[2] / "far" / ("li" + "mit.csv")'
GAME = """
from pathlib import Path
from hotdice import D6, Move, game
{top}

@game(target=8, ending="first-to-target")
class Bonus:
    "1 and 2 bust, and any other face scores."

    start = 0

    def dice(self, state):
        return [D6]

    def moves(self, state, roll):
        if roll[0] > 2:
            yield Move({points}, 0)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A study, which is the working directory, with a folder of data beside it."""
    for name in "study/games", "study/strategies", "far":
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "far/limit.csv").write_text("2\n")
    monkeypatch.chdir(tmp_path / "study")
    monkeypatch.setenv("LIMIT", "2")
    return tmp_path


def reads_of(code):
    script = Path("strategies/mine.py")
    script.write_text(f"from pathlib import Path\nFILE = {FILE}\n{code}")
    with watching() as watcher:
        run_file(script.absolute())
    watcher.reads().save(Path("reads.json"))
    return Reads.load(Path("reads.json"))


@pytest.mark.parametrize(
    ("top", "points"),
    [
        (f"POINTS = int(({FILE}).read_text())", "POINTS"),
        ("", f"int(({FILE}).read_text())"),
        (f"import duckdb; POINTS = duckdb.read_csv(str({FILE})).fetchall()[0][0]", "POINTS"),
    ],
    ids=["as it loads", "as it plays", "in compiled code"],
)
def test_a_game_follows_its_data(folder, top, points):
    Path("games/bonus.py").write_text(GAME.format(top=top, points=points))
    assert hotdice.solve("bonus").fraction == Fraction(16, 9)
    before = hotdice.advise("bonus", [6], players=2)[0].value
    (folder / "far/limit.csv").write_text("3\n")
    assert hotdice.solve("bonus").fraction == Fraction(8, 3)
    assert hotdice.advise("bonus", [6], players=2)[0].value != pytest.approx(before)


def test_a_game_keeps_its_results_if_new_data_plays_alike(folder):
    Path("games/bonus.py").write_text(GAME.format(top="", points=f"int(({FILE}).read_text())"))
    before = load_game("games/bonus.py").rules.digest
    (folder / "far/limit.csv").write_text(" 2 \n")
    assert load_game("games/bonus.py").rules.digest == before


def test_a_game_that_cannot_read_anything_is_not_played_to_name_it():
    assert "explored" not in vars(load_game("martian-dice").rules.code)


@pytest.mark.parametrize(
    "code",
    [
        "FILE.read_text()",
        "import numpy; numpy.loadtxt(FILE)",
        "import polars; polars.read_csv(FILE, has_header=False)",
        "from polars import scan_csv; scan_csv(source=FILE.parent / '*.csv').collect()",
        "import concurrent.futures as f; f.ThreadPoolExecutor().submit(FILE.read_text).result()",
    ],
)
def test_a_file_that_was_read_is_watched(folder, code):
    reads = reads_of(code)
    (folder / "far/notes.txt").write_text("Nothing reads this.")
    assert reads.are_current()
    (folder / "far/limit.csv").write_text("3\n")
    assert not reads.are_current()


@pytest.mark.parametrize(
    "code",
    [
        "FILE.with_name('more.csv').exists()",
        "list(FILE.parent.glob('*.csv'))",
        "import polars; polars.read_csv(FILE.parent / '*.csv')",
        "try: FILE.with_name('more.csv').read_text()\nexcept OSError: pass",
    ],
)
def test_so_is_a_file_that_was_not_there(folder, code):
    reads = reads_of(code)
    assert reads.are_current()
    (folder / "far/more.csv").write_text("3\n")
    assert not reads.are_current()


def test_a_variable_is_watched_and_its_value_is_not_stored(folder, monkeypatch):
    monkeypatch.setenv("LIMIT", "a secret")
    reads = reads_of("import os; os.getenv('LIMIT')")
    assert reads.are_current()
    assert "secret" not in Path("reads.json").read_text()
    monkeypatch.setenv("LIMIT", "3")
    assert not reads.are_current()


def test_a_helper_and_a_database_are_watched(folder):
    Path("a.db").touch()
    Path("strategies/_helper.py").write_text("import sqlite3; sqlite3.connect('a.db').close()")
    assert reads_of("import _helper").are_current()
    reads = reads_of("import _helper")
    Path("strategies/_helper.py").write_text("import sqlite3; sqlite3.connect('a.db').close()#")
    assert not reads.are_current()
    reads = reads_of("import _helper")
    with closing(sqlite3.connect("a.db")) as database:
        database.execute("CREATE TABLE limits (points)")
    assert not reads.are_current()


@pytest.mark.parametrize("loaded_before", [False, True])
def test_an_installed_package_is_watched_with_all_that_it_imports(
    folder, monkeypatch, loaded_before
):
    site = folder / "site-packages"
    site.mkdir()
    (site / "limits_outer.py").write_text("from limits_inner import LIMIT")
    (site / "limits_inner.py").write_text("LIMIT = 2")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(callers, "LIBRARIES", (*callers.LIBRARIES, str(site)))
    if loaded_before:
        __import__("limits_outer")
    reads = reads_of("import limits_outer")
    del sys.modules["limits_outer"], sys.modules["limits_inner"]
    assert reads.are_current()
    (site / "limits_inner.py").write_text("LIMIT = 30")
    assert not reads.are_current()


def test_a_large_library_is_watched_by_its_version(folder, monkeypatch):
    reads = reads_of("import numpy")
    assert reads.are_current()
    monkeypatch.setattr("hotdice.files.reads.version", lambda _: "99.0")
    assert not reads.are_current()


@pytest.mark.parametrize(
    "code",
    [
        "import subprocess; subprocess.run(['cat', FILE], capture_output=True)",
        "import duckdb",
        "import polars; polars.sql(f\"SELECT * FROM read_csv('{FILE}')\").collect()",
    ],
)
def test_what_cannot_be_watched_is_never_current(folder, code):
    assert not reads_of(code).are_current()


def test_a_scratch_file_is_no_input(folder):
    reads = reads_of("Path('scratch').write_text('2'); Path('scratch').read_text()")
    Path("scratch").unlink()
    assert reads.are_current()


def queried(query, **parameters):
    with duckdb.connect() as connection, watching() as watcher:
        Queries(connection).sql(query, **parameters)
    return watcher.reads()


@pytest.mark.parametrize(
    ("query", "changed"),
    [
        ("FROM '../far/limit.csv'", "limit.csv"),
        ("FROM read_csv($path)", "limit.csv"),
        ("FROM '../far/*.csv'", "more.csv"),
        ("FROM glob('../far/*.txt')", "more.txt"),
    ],
)
def test_a_querys_files_are_watched(folder, query, changed):
    reads = queried(query, path="../far/limit.csv")
    assert reads.are_current()
    (folder / "far" / changed).write_text("3\n")
    assert not reads.are_current()


def test_a_query_that_puts_a_pattern_together_is_never_current(folder):
    assert not queried("FROM read_csv('../far/' || '*.c' || 'sv')").are_current()
