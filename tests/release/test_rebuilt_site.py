"""After today's build over the stored results, the user's own pages say the same."""

import csv
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

import hotdice
from tests.release.frozen import BUILT_AT, LATEST, differences
from tests.release.pages import Page, sayings

pytestmark = pytest.mark.xdist_group("release")

SIMULATED = re.compile("simulated|low|high|variance|stderr")


def test_the_users_pages_are_written_anew(stored, rebuilt):
    names = [path.name for path in (stored / "site").glob("*.*") if not path.name.startswith(".")]
    assert {"cells.html", "notes.html", "print-sheet.pdf"} <= set(names)
    assert not [name for name in names if (rebuilt / "site" / name).stat().st_mtime == BUILT_AT]
    assert (rebuilt / "site" / "records-dash.html").is_file()
    assert not (rebuilt / "site" / "absent.html").exists()


def test_build_returns_the_front_page(rebuilt, monkeypatch):
    monkeypatch.chdir(rebuilt.parent)
    assert hotdice.build() == (rebuilt / "site" / "index.html").resolve()


@pytest.mark.parametrize("name", ["notes", "index", "cells"])
def test_a_page_says_the_same(name, stored, rebuilt):
    was, now = (Page(each / "site" / f"{name}.html") for each in (stored, rebuilt))
    assert sayings(was.paragraphs)
    assert sayings(now.paragraphs) == sayings(was.paragraphs)
    assert now.rows == was.rows


def test_captions_and_pictures_are_the_same(rebuilt):
    now = Page(rebuilt / "site" / "notes.html")
    for words in (
        *("Notes from the table", "Under best play for points.", "One line", "Exact chances."),
        *("A line for each game", "The first six scores.", "A map of the grid", "The ranking"),
    ):
        assert words in now.text
    assert "die.svg" in now.pictures
    picture = LATEST / "study" / "pages" / "die.svg"
    assert (rebuilt / "site" / "die.svg").read_bytes() == picture.read_bytes()


def downloads(site):
    """The columns of each CSV file of the notes. Spreadsheets may need text to be marked."""

    def plain(cell):
        try:
            return float(cell)
        except ValueError:
            return re.findall(r"\w+", cell)

    for link in Page(site / "notes.html").links:
        if link.endswith(".csv"):
            lines = (site / link).read_text(encoding="utf-8-sig").splitlines()
            yield {
                name: len(cells) if SIMULATED.match(name) else list(map(plain, cells))
                for name, *cells in zip(*csv.reader(lines), strict=True)
            }


def test_each_table_and_figure_has_the_same_download(stored, rebuilt):
    was, now = (list(downloads(each / "site")) for each in (stored, rebuilt))
    assert len(was) == 7
    assert not list(differences(was, now))


def test_the_charts_draw(rebuilt, open_page):
    page = open_page(rebuilt / "site" / "notes.html")
    for axis in "Seat in Dash", "Share of wins", "Points banked", "Mean of the strategy":
        page.get_by_text(axis, exact=True).first.wait_for(state="attached")
    heat_map = page.get_by_text("Limit of points", exact=True).or_(page.locator("canvas"))
    heat_map.first.wait_for(state="attached")
    expect(page.get_by_role("img", name="A line for each game").first).to_be_visible()


def test_the_printout_is_listed_and_says_the_same(stored, rebuilt):
    assert "print-sheet.pdf" in Page(rebuilt / "site" / "printouts.html").links
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler's pdftotext")
    commands = (["pdftotext", each / "site" / "print-sheet.pdf", "-"] for each in (stored, rebuilt))
    was, now = (re.findall("Says .*", subprocess.check_output(c, text=True)) for c in commands)
    assert was
    assert now == was
