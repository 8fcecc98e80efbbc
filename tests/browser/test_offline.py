"""The service worker, on hosts that redirect a page's address and on those that do not."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from time import monotonic

import pytest
from playwright.sync_api import Error, expect

from hotdice.report.offline import write_worker
from tests.browser.driving import Quiet, serving, settled, tap_in

pytestmark = pytest.mark.xdist_group("lab")

# What each page says once its scripts and its tables have loaded.
PAGES = {"advisor": "Pig", "practice": "Practice needs a game that is solved", "lab": "See results"}
FRONT_PAGE = """<!doctype html><link rel="icon" href="assets/icon.svg"><h1>Dice</h1>
<script defer src="charts/index-1.js"></script>"""
FIRST_WORKER = Path(__file__).with_name("workers") / "first-release.js"


class Redirecting(Quiet):
    """Shows `advisor.html` as `advisor` and `index.html` as `./`, as Cloudflare Pages does."""

    def do_GET(self):
        if self.path.endswith(".html"):
            self.send_response(308)
            self.send_header("Location", re.sub(r"(index)?\.html$", "", self.path))
            self.send_header("Cache-Control", "no-store")
            return self.end_headers()
        if Path(self.translate_path(f"{self.path}.html")).is_file():
            self.path += ".html"
        return super().do_GET()


@pytest.fixture
def site(lab_site, scripts, tmp_path):
    site = shutil.copytree(lab_site, tmp_path / "a site")
    (site / "index.html").write_text(FRONT_PAGE)
    (site / "charts").mkdir(exist_ok=True)
    (site / "charts/index-1.js").write_text("document.title = 'drawn';")
    write_worker(site, [path.name for path in sorted(site.glob("play/game-*"))], scripts["offline"])
    return site


@pytest.fixture
def page(browser):
    """With no HTTP cache to stand in for the worker once the server has gone."""
    with browser.new_context() as context:
        page = context.new_page()
        context.new_cdp_session(page).send("Network.setCacheDisabled", {"cacheDisabled": True})
        yield page


def first_visit(page, address):
    page.goto(f"{address}advisor.html")
    page.wait_for_function("navigator.serviceWorker.controller")


def open_everything(page, address, endings):
    for name, words in PAGES.items():
        for ending in endings:
            page.goto(f"{address}{name}{ending}#game=pig")
            expect(settled(page).locator(f"#{name}")).to_contain_text(words)
    for front in ("", "index.html", "?from=chat"):
        page.goto(address + front)
        expect(page).to_have_title("drawn")


@pytest.mark.parametrize(("host", "endings"), [(Redirecting, [".html", ""]), (Quiet, [".html"])])
def test_every_address_opens_after_a_visit_online_and_offline(page, site, host, endings):
    with serving(site, host) as address:
        first_visit(page, address)
        open_everything(page, address, endings)
    open_everything(page, address, endings)


def test_a_new_build_shows_at_once_behind_a_redirect(page, site):
    with serving(site, Redirecting) as address:
        first_visit(page, address)
        (site / "index.html").write_text(FRONT_PAGE.replace("Dice", "Rebuilt"))
        page.goto(f"{address}index.html")
        assert (page.url, page.inner_text("h1")) == (address, "Rebuilt")


def test_an_unfinished_game_is_found_under_either_address(page, site):
    with serving(site, Redirecting) as address:
        first_visit(page, address)
        page.goto(f"{address}advisor#mode=score&game=pig&p1=Ann&p2=Bob")
        tap_in(settled(page), 1)
    page.goto(f"{address}advisor.html#mode=score&game=greed")
    expect(page.locator(".play-saved")).to_contain_text("Ann")


def test_a_visitor_who_holds_the_first_releases_worker_recovers(page, site):
    worker = site / "offline.js"
    current = worker.read_text()
    listing = re.sub(r'"version":\s*"\w+"', '"version":"first"', current.partition("\n")[0])
    worker.write_text(f"{listing}\n{FIRST_WORKER.read_text()}")
    with serving(site, Redirecting) as address:
        first_visit(page, address)
        with pytest.raises(Error, match="ERR_FAILED"):
            page.goto(f"{address}lab.html")

        # Even a visit that fails makes the browser look for a new worker, a moment later.
        worker.unlink()
        worker.write_text(current)
        deadline = monotonic() + 60
        while not page.url.endswith("/lab") and monotonic() < deadline:
            page.wait_for_timeout(1500)
            with suppress(Error):
                page.goto(f"{address}lab.html")
        open_everything(page, address, [".html"])
    open_everything(page, address, [".html"])
