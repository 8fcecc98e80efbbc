"""A rebuild renders only what changed, loses nothing, and reports mistakes at their lines."""

import json
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import duckdb
import pytest

from hotdice.errors import HotdiceError
from hotdice.files.names import slug
from hotdice.files.publishing import replacing_site
from hotdice.report.filling import fill_pages
from hotdice.report.inputs import Inputs
from hotdice.report.outline import read_outline
from hotdice.study.pages import Coverage, list_pages, site_files
from tests.workflow.harness import cli

pytestmark = pytest.mark.xdist_group("report")

CLASS = slug("Our class")
HEAD = "---\ntitle: Mine\n---\n<% for _ in range(9) %>\nA line that moves the rest.\n<% endfor %>\n"


def hashes(study):
    with chdir(study.folder):
        outline = read_outline(Path(), Path("results/quick/results.duckdb"), exported=())
        inputs = Inputs(outline)
        return {(name, inputs.filling(name)) for name in outline.pages}


def test_an_edit_renders_one_page_and_the_search_keeps_the_rest(study):
    assert study.build() == set()
    assert "gone.png" in study.warnings[0]
    study.edit("pages/prose.qmd", "Plain words", "An okapi")
    assert study.build() == {"prose"}
    found = {
        each["text"]: each["href"] for each in json.loads((study.site / "search.json").read_text())
    }
    assert [href for text, href in found.items() if "okapi" in text] == ["prose.html#one-section"]
    assert [href for text, href in found.items() if "zebra" in text] == ["cells.html"]
    assert not [text for text in found if "Plain words" in text]


def test_a_file_that_a_page_reads_is_an_input(study):
    study.edit("data/class.csv", "Bob,12\n", "Bob,12\nCyd,13\n")
    study.edit("data/motto.txt", "Roll on", "Bank now")
    study.edit("results/mine.svg", "<svg", "<!-- new --><svg")
    assert study.build() == {"cells", CLASS, "motto"}
    assert "There are 3 pupils" in (study.site / f"{CLASS}.html").read_text()
    assert "Cyd" in (study.site / "cells.html").read_text()
    assert "Bank now" in (study.site / "motto.html").read_text()
    assert ["<!-- new -->" in path.read_text() for path in study.site.glob("files/*")] == [True] * 2


@pytest.mark.parametrize(
    ("file", "text", "changed"),
    [
        ("pages/_part.qmd", "Words.", {"cells", "prose", "motto", CLASS}),
        (
            "pages/prose.qmd",
            "---\ntitle: New\n---\n",
            {"prose", "index", "games", "research", "printouts"},
        ),
        ("notes.txt", "Nothing reads this.", set()),
    ],
)
def test_which_pages_an_edit_reaches(study, file, text, changed):
    before = hashes(study)
    (study.folder / file).parent.mkdir(exist_ok=True)
    (study.folder / file).write_text(text)
    assert {name for name, _ in hashes(study) - before} == changed


def test_new_results_reach_every_page(study):
    before = hashes(study)
    with duckdb.connect(study.folder / "results/quick/results.duckdb") as db:
        db.execute("INSERT INTO sources (source, title) VALUES ('paper', 'A paper')")
    assert not before & hashes(study)


def test_a_page_goes_with_its_files_and_those_of_others_stay(study):
    others = {"CNAME": "dice.example", ".git/HEAD": "ref", "data/mine.csv": "a", "mine.html": "b"}
    (study.site / ".git/refs").mkdir(parents=True)
    (study.site / "link").symlink_to(".git")
    for name, text in others.items():
        (study.site / name).write_text(text)
    (study.folder / "pages/cells.qmd").unlink()
    (study.folder / "pages/die.svg").unlink()
    (study.folder / "pages/Our class.qmd").unlink()
    study.build()
    assert {name: (study.site / name).read_text() for name in others} == others
    assert (study.site / "link").is_symlink()
    assert (study.site / ".git/refs").is_dir()
    left = [path for path in study.site.rglob("cells*") if path.parent.name != "class"]
    assert not [*left, *study.site.glob("die.svg"), *study.site.glob("files")]
    assert "zebra" not in (study.site / "search.js").read_text()


def test_a_site_with_no_list_keeps_all_that_is_not_written_anew(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    for name in "index.html", "mine.html":
        (site / name).write_text("old")
    with replacing_site(site) as new:
        (new / "index.html").write_text("new")
    pages = {path.name: path.read_text() for path in site.glob("*.html")}
    assert pages == {"index.html": "new", "mine.html": "old"}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('<< sql("FROM nothing") >>', "line 7: the query failed"),
        ("<< figure(3, 'Three') >>", "line 7: a figure needs an Altair chart"),
        (
            "```{python}\n#| echo: false\n\ndef half(n):\n    return n / 0\n```\n\n"
            "```{python}\nhalf(1)\n```",
            "line 11: ZeroDivisionError",
        ),
        ("```{python}\nx = 1\n```\n\nIt is `{python} y`.", "line 11: NameError"),
        (
            "```{python}\nimport altair as alt\nalt.Chart().mark_bar().encode(x='nothing')\n```",
            "line 9: ValueError",
        ),
    ],
    ids=["query", "figure", "cell", "inline", "chart"],
)
def test_an_error_names_its_line_and_the_last_site_stays(study, text, problem):
    before = study.published()
    (study.folder / "pages/prose.qmd").write_text(f"{HEAD}{text}\n")
    with pytest.raises(HotdiceError, match=f"^pages/prose.qmd, {problem}"):
        study.build()
    assert study.published() == before


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"{HEAD}<% if %>", "line 7: Expected an expression"),
        (f"{HEAD}```{{python}}\nx = 1 << 2\ny = (\n```", "line 9: SyntaxError"),
        ("<# A comment. #>\n---\ntitle: Mine: a page\n---\n", "line 3: the front matter"),
        ("---\ntitle: Mine\nformat: docx\n---\n", "line 3: the format must be"),
    ],
    ids=["template", "cell", "front matter", "format"],
)
def test_a_syntax_error_needs_no_build(tmp_path, text, problem):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/mine.qmd").write_text(text)
    with pytest.raises(HotdiceError, match=f"mine.qmd, {problem}"):
        site_files(list_pages(tmp_path, Coverage()))


def test_listing_the_pages_imports_nothing_slow():
    script = "import sys, hotdice.study.pages; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "jinja2" in loaded
    assert not {"polars", "altair", "duckdb", "numba", "numpy"} & set(loaded)


def test_check_tries_a_page_against_the_results(study):
    study.edit("pages/prose.qmd", "Plain words", '<< value("SELECT nothing FROM games") >>')
    assert "line 7: the query failed" in cli(study.folder, "check", "pages/prose.qmd").stderr
    shutil.rmtree(study.folder / "results")
    assert "It was not run" in cli(study.folder, "check", "pages/prose.qmd").stdout


def test_a_pages_temporary_tables_are_its_own(study, tmp_path):
    count = 'Counted << value("SELECT count(*) FROM games") >>.\n'
    shadow = '<% set _ = sql("CREATE TEMP TABLE games AS FROM range(7)") %>\n'
    for name, text in {"a": count, "b": shadow + count, "c": count}.items():
        (study.folder / f"pages/{name}.qmd").write_text(f"---\ntitle: {name}\n---\n{text}")
    outline = read_outline(study.folder, study.folder / "results/quick/results.duckdb", exported=())
    fill_pages(outline, {name: tmp_path / name for name in "abc"}, cores=1)
    for name, rows in {"a": 0, "b": 7, "c": 0}.items():
        assert f"Counted {rows}." in (tmp_path / name / f"{name}.qmd").read_text()
