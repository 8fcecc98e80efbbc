"""The rebuilt site has the stored one's addresses, and the user's pages say the same."""

import csv
import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

import hotdice
from tests.release.frozen import BUILT_AT, FORMAT_1, differences
from tests.release.pages import Page, addresses, missing

pytestmark = pytest.mark.xdist_group("release")

SIMULATED = re.compile("simulated|low|high|variance|stderr")


def test_every_address_is_written_anew(stored, rebuilt):
    wanted, site = addresses(stored / "site"), rebuilt / "site"
    assert not list(missing(site, wanted))
    assert not [name for name in wanted if (site / name).stat().st_mtime == BUILT_AT]
    assert json.loads((site / "rules.schema.json").read_text())
    assert not (site / "absent.html").exists()


def test_build_returns_the_front_page(rebuilt, monkeypatch):
    monkeypatch.chdir(rebuilt.parent)
    assert hotdice.build() == (rebuilt / "site" / "index.html").resolve()


@pytest.mark.parametrize("name", ["notes", "both", "index", "game-dash", "game-low", "win-low"])
def test_a_page_says_the_same(name, stored, rebuilt):
    was, now = (
        [line for line in Page(each / "site" / f"{name}.html").paragraphs if line[:5] == "Says "]
        for each in (stored, rebuilt)
    )
    assert was
    assert now == was


@pytest.mark.parametrize("name", ["game-dash", "game-low", "win-low"])
def test_a_page_that_extends_another_keeps_the_rest(name, rebuilt):
    page = Page(rebuilt / "site" / f"{name}.html")
    assert page.rows
    assert len(page.paragraphs) > 3


def test_tables_captions_and_pictures_are_the_same(stored, rebuilt):
    was, now = (Page(each / "site" / "notes.html") for each in (stored, rebuilt))
    assert now.rows == was.rows
    for words in (
        *("Notes from the table", "Under best play for points.", "One line", "Exact chances."),
        *("A line for each game", "The first six scores.", "A map of the grid", "The ranking"),
    ):
        assert words in now.text
    assert "die.svg" in now.pictures
    picture = FORMAT_1 / "study" / "pages" / "die.svg"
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
    for axis in "Dice in hand", "Chance of a combo", "Points banked", "Mean of the strategy":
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
