"""Every page of a built site, in a real browser.

The site is that of a small study with awkward names, or the one that HOTDICE_SITE names.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from hotdice.paths import HOME, cache_folder
from hotdice.rules import load_game
from tests.browser.driving import serving
from tests.support import THOROUGH

STUDY = Path(__file__).with_name("awkward")
GIVEN = os.environ.get("HOTDICE_SITE")
pytestmark = [] if GIVEN else pytest.mark.xdist_group("site")  # to build it only once
awkward_only = pytest.mark.skipif(bool(GIVEN), reason="HOTDICE_SITE names another site")
slow_unless_given = (lambda test: test) if GIVEN else pytest.mark.slow
SHEET = r": (lesson plan|rules and scores|record of \w+|worksheet|key)\b"
ALL_DRAWN = "[...document.querySelectorAll('.chart')].every(chart => chart.dataset.drawn)"
SCROLLING_IS_SHOWN = """[...document.querySelectorAll('.table-wrap')].every(
    table => table.scrollWidth <= table.clientWidth + 1 || table.dataset.more)"""
# A canvas has drawn if some pixel near its middle is not transparent.
MARKS = """charts => charts.map(chart => {
    const canvas = chart.querySelector('canvas');
    if (!canvas) return chart.querySelectorAll('.role-mark path, .role-mark line').length;
    const area = [canvas.width / 4, canvas.height / 4, canvas.width * 0.75, canvas.height / 2];
    return canvas.getContext('2d').getImageData(...area).data.filter(Boolean).length;
})"""


@pytest.fixture(scope="module")
def site(browser):
    if GIVEN:
        return Path(GIVEN).resolve()
    folder = cache_folder() / "awkward"  # It stays, so that the next run builds only what changed.
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([sys.executable, "-m", "hotdice", "build", str(STUDY)], cwd=folder, check=True)
    return folder / "results" / "site"


@pytest.fixture(scope="module")
def address(site):
    """The site under a subpath."""
    with serving(site) as served:
        yield served


def pages(site):
    found = sorted(site.glob("*.html"))
    assert len(found) >= 10
    return found


def drawn(page):
    page.wait_for_function(ALL_DRAWN)
    marks = page.eval_on_selector_all(".chart", MARKS)
    assert all(marks), f"{page.url} has an empty chart"
    return len(marks)


@slow_unless_given
def test_every_chart_draws_from_disk_and_fits_a_phone(site, open_page, usability_faults):
    charts, audited = 0, set()
    for path in pages(site):
        page = open_page(path, width=375)
        charts += drawn(page)
        # An audit is slow, and pages such as game-greed and game-greed-two-dice share a template.
        if (kind := path.stem if THOROUGH else tuple(path.stem.split("-")[:2])) not in audited:
            assert not usability_faults(page), path.name
            audited.add(kind)
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path.name
        page.wait_for_function(SCROLLING_IS_SHOWN)
        page.close()
    assert charts >= 10


@slow_unless_given
def test_served_pages_are_light_and_their_links_lead_somewhere(site, address, open_page):
    for path in pages(site):
        page = open_page(address + path.name)
        drawn(page)
        loads = page.evaluate("performance.getEntries().map(e => [e.name, e.decodedBodySize || 0])")
        quartos = sum(size for name, size in loads if "/site_libs/" in name)  # shared by all pages
        assert 0 < quartos <= 1_200_000, path.name
        assert 0 < sum(size for _, size in loads) - quartos <= 2_000_000, path.name
        for link in page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"):
            if link.startswith("http://127.0.0.1"):
                assert link.startswith(address), link
                name = unquote(urlsplit(link.removeprefix(address)).path)
                target = site / (name or "index.html")
                assert target.is_file(), f"{path.name} links to {link}"
                if (anchor := urlsplit(link).fragment) and "=" not in anchor:
                    assert f'id="{anchor}"' in target.read_text(), f"{path.name} links to {link}"
        assert not re.search(r"\bNone\b|\bnan\b|&#\d|<<|<%", page.inner_text("main")), path.name
        page.close()


def test_a_games_charts_draw(site, open_page):
    assert drawn(open_page(max(site.glob("game-*.html")))) > 0


def test_every_page_links_to_the_licences_of_its_software(site):
    assert all('assets/licences.txt"' in path.read_text() for path in pages(site))
    notices = (site / "assets/licences.txt").read_text(encoding="utf-8")
    assert "University of Washington" in notices
    assert "Mike Bostock" in notices
    assert "The Bootstrap Authors" in notices
    wanted = json.loads((HOME / "reports/package.json").read_bytes())["dependencies"]
    for name in wanted.keys() - {"esbuild"}:
        assert re.search(f"\n{name} {wanted[name]}\n=+\n\n[^=]*Permission", notices), name


def test_the_site_names_no_local_path(site):
    places = [str(place).encode() for place in (HOME, site.parents[1], Path(sys.prefix))]
    for path in site.rglob("*"):
        if path.is_file():
            content = path.read_bytes()
            assert not [place for place in places if place + b"/" in content], path


def test_each_card_is_one_page(site):
    cards = list(site.glob("print-card-*.pdf"))
    assert cards
    for card in cards:
        assert len(re.findall(rb"/Type\s*/Page\b", card.read_bytes())) == 1, card.name


def printed_pages(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler's pdftotext")
    return subprocess.check_output(["pdftotext", pdf, "-"], text=True).split("\f")[:-1]


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_each_game_has_a_lesson_kit_whose_sheets_fit_the_paper(site, paper, size):
    games = [card.stem.removeprefix("print-card-") for card in site.glob("print-card-*.pdf")]
    assert games
    for game in games:
        kit = site / f"lesson-{game}-{paper}.pdf"
        assert kit.name in (site / f"game-{game}.html").read_text()
        boxes = re.findall(rb"/MediaBox\s*\[0 0 ([\d.]+) ([\d.]+)", kit.read_bytes())
        assert {(round(float(x)), round(float(y))) for x, y in boxes} == {size}
        titles = [re.search(SHEET, " ".join(page.split())) for page in printed_pages(kit)]
        sheets = [title[1] if title else "" for title in titles]
        assert sheets[:4] == [
            "lesson plan",
            "rules and scores",
            "record of rolls",
            "record of turns",
        ]
        assert sheets[4:] in (["worksheet", "key"], ["worksheet", "", "key"]), kit.name


@awkward_only
def test_names_stay_text_in_a_lesson_kit(site):
    name = load_game(STUDY / "games" / "Odd game.yaml").rules.name
    for page in printed_pages(next(site.glob("lesson-odd-*-a4.pdf")))[1:4]:
        assert " ".join(page.split()).startswith(name)


@awkward_only
def test_names_stay_text(site, open_page):
    name = load_game(STUDY / "games" / "Odd game.yaml").rules.name
    page = open_page(next(site.glob("game-odd-*.html")))
    assert page.inner_text("h1").startswith(name)
    assert page.title().startswith(name)
    assert page.inner_text(".navbar-brand").strip() == 'A $title$ & <b>"study"</b>'
    assert page.locator("main img, main i").count() == 0
    assert name in open_page(site / "games.html").inner_text("table")
    page = open_page(site / "experiment-grid.html")
    assert page.inner_text("h1") == "{{< include nothing.qmd >}} <script>alert(1)</script>"
    assert page.inner_text(".lead").strip() == "Is *this* <b>text</b>?"
    source = (STUDY / "strategies/quoted.py").read_text().strip()
    assert source in page.locator("pre.listing").all_text_contents()


@awkward_only
def test_names_stay_text_in_the_search(site, address, open_page):
    name = load_game(STUDY / "games" / "Odd game.yaml").rules.name
    page = open_page(address)
    page.locator("#quarto-search button").click()
    page.get_by_role("searchbox").fill("onerror")
    results = page.locator(".aa-Panel")
    expect(results.locator(".search-result-title", has_text=name).first).to_be_visible()
    expect(results.locator(".search-result-text", has_text="<img src=x").first).to_be_visible()
    assert results.locator("img, script").count() == 0


def search_results(page, words):
    page.locator("#quarto-search button").click()
    page.get_by_role("searchbox").fill(words)
    return page.locator(".aa-Panel .search-result-link")


@slow_unless_given
@pytest.mark.parametrize("words", ["expected value", "gambler's fallacy", "Monte Carlo"])
def test_the_search_finds_the_textbook_terms(address, open_page, words):
    expect(search_results(open_page(address), words).first).to_be_visible()


@pytest.mark.skipif(not GIVEN, reason="the awkward study's names are markup, and not words")
def test_a_games_name_finds_its_own_page_first(site, address, open_page):
    for path in sorted(site.glob("game-*.html")):
        name = open_page(path).inner_text("h1").rpartition(": ")[0]
        first = search_results(open_page(address), name).first
        expect(first).to_have_attribute("href", re.compile(re.escape(path.name)))


@awkward_only
def test_names_do_not_become_formulas(site):
    downloads = "".join(path.read_text() for path in site.glob("data/games-*.csv"))
    assert downloads.count("=SUM") == downloads.count("'=SUM") > 0
