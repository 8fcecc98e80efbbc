"""What a study's own pages can do, as a reader sees it from disk."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from hotdice.files.names import slug
from hotdice.study.pages import Coverage, list_pages, site_files

pytestmark = pytest.mark.xdist_group("report")

CLASS = slug("Our class")


def test_the_site_has_the_listed_pages_and_no_advisor(built):
    made = {path.name for suffix in ("html", "pdf") for path in built.site.glob(f"*.{suffix}")}
    assert made == set(site_files(list_pages(built.folder, Coverage())))
    assert {f"{CLASS}.html", f"{CLASS}.pdf"} <= made
    assert not [path for path in built.site.glob("*.html") if "advisor.html" in path.read_text()]


def test_nothing_is_written_to_the_home_folder(built):
    assert not list(built.home.iterdir())


def test_cells_run_beside_jinja(built, open_page):
    page = open_page(built.site / "cells.html")
    expect(page.locator("main")).to_contain_text("The shift is 16, and Jinja says 42.")
    expect(page.locator("#tbl-class td")).to_have_text(
        ["Ann", "11", "1.5000", "<b>*x*</b>", "Bob", "12", "1.5000", "<b>*x*</b>"]
    )
    download = page.get_by_role("link", name="Download the data").get_attribute("href")
    assert "Bob,12" in (built.site / download).read_text()


def test_a_long_table_has_all_its_rows(built, open_page):
    rows = open_page(built.site / "prose.html").locator("tbody tr").all_inner_texts()
    assert rows == [f"{n}\t{37 * n:,}" for n in range(40)]


def test_any_chart_draws_and_tabs_switch(built, open_page):
    page = open_page(built.site / "cells.html", width=390)
    expect(page.locator(".chart[data-drawn]:has(.role-mark path)")).to_have_count(4)
    page.get_by_role("tab", name="Many rows").click()
    line = page.locator(".tab-pane.active .mark-line path")
    page.wait_for_function("line => line.getBBox().width > 200", arg=line.element_handle())
    assert line.get_attribute("d").count("L") == sum(x % 7 < 5 for x in range(6000)) - 1
    page.get_by_role("slider").fill("7")
    page.wait_for_function(
        "() => document.querySelector('.active .mark-line path').getAttribute('d').split('L')"
        ".length == 6000"
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_authors_callouts_references_and_pictures(built, open_page):
    page = open_page(built.site / "cells.html")
    expect(page.locator("#title-block-header")).to_contain_text("Ada Lovelace")
    expect(page.locator(".callout-note")).to_contain_text("zebra")
    expect(page.locator("a.quarto-xref")).to_have_text(["Figure 1", "Table 1"])
    assert page.eval_on_selector_all("main img", "all => all.map(i => i.naturalWidth > 0)") == [
        True,
        True,
    ]
    page.get_by_role("link", name="the class").click()
    expect(page.locator("h1")).to_have_text("Our class")
    expect(page.locator(".chart .mark-rect path")).to_have_count(2)


def test_a_missing_picture_is_a_warning(built):
    line = (built.folder / "pages/cells.qmd").read_text().splitlines().index("![Gone](gone.png)")
    assert built.warnings == [
        f"warning: pages/cells.qmd, line {line + 1}: there is no picture gone.png"
    ]


def test_contents_are_on_long_pages_and_where_asked_for(built, open_page):
    wide = open_page(built.site / "cells.html", width=1300)
    wide.locator("#TOC").get_by_text("Pictures").click()
    expect(wide.locator("#TOC a.active")).to_have_text("Pictures")
    narrow = open_page(built.site / "cells.html", width=390)
    narrow.locator("#TOC-body summary").click()
    narrow.locator("#TOC-body").get_by_text("Pictures").click()
    expect(narrow.get_by_role("heading", name="Pictures")).to_be_in_viewport()
    assert 'id="TOC"' in (built.site / f"{CLASS}.html").read_text()
    assert 'id="TOC"' not in (built.site / "prose.html").read_text()


def test_search_works_from_disk(built, open_page):
    page = open_page(built.site / "prose.html", width=390)
    page.locator("#quarto-search button").click()
    page.get_by_role("searchbox").fill("zebra")
    page.locator(".search-result-link").first.click()
    expect(page.locator("h1")).to_have_text("Cells")


def test_a_figure_is_printed(built):
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler's pdftotext")
    text = subprocess.check_output(["pdftotext", built.site / f"{CLASS}.pdf", "-"], text=True)
    assert 'A "chart" #of {{< meta x >}}' in text
    assert "Grace Hopper" in text
    assert "There are 2 pupils" in text
    assert "Bob" in text  # a label of its axis
