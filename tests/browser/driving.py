"""Using the advisor and the practice game as a person would."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from time import monotonic, sleep
from urllib.parse import quote

from playwright.sync_api import expect

PATIENCE = 60  # seconds


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(site, handler=Quiet):
    """The site's address, under a subpath."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=site.parent)) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{quote(site.name)}/"
        finally:
            server.shutdown()


def soon(attempt):
    """Its first true result. It is tried again if it fails an assertion or cannot connect."""
    deadline = monotonic() + PATIENCE
    while True:
        try:
            result = attempt()
            assert result
            return result
        except (AssertionError, ConnectionError):
            if monotonic() > deadline:
                raise
            sleep(0.05)


def settled(page):
    page.wait_for_function("document.querySelector('.play')?.ariaBusy === 'false'", timeout=60_000)
    return page


def click(button):
    # Not with the pointer: a test is quick enough for that to count as a stray second tap.
    button.dispatch_event("click")


def press(page, name):
    click(page.get_by_role("button", name=name, exact=True))
    return settled(page)


def tap_in(page, *faces):
    for face in faces:
        press(page, f"Add {face}")


def take(page, keep, action):
    if not page.locator(".play-hand [aria-pressed=true]").count():
        for face in keep:
            click(page.get_by_role("button", name=f"Keep {face}", pressed=False).first)
    click(page.locator(f"button[data-key={action}]"))
    settled(page)


def hinted(page):
    tip = page.locator(".play-tip .play-headline, .play-verdict .play-headline")
    expect(tip).to_be_visible()
    keep = tip.locator(".die").evaluate_all("dice => dice.map((die) => die.ariaLabel)")
    return keep, "roll" if ", roll" in tip.inner_text() else "bank"


def play_out(page, choose):
    while not settled(page).get_by_role("button", name="New game").count():
        if (roll := page.get_by_role("button", name="Roll the dice")).count():
            click(roll)
        else:
            take(page, *choose(page))


def control(page, key):
    return page.locator(f"[data-key='{key}']")


def score(page, points):
    """Enter a turn of Keep score as just its points."""
    control(page, "points").fill(str(points))
    return press(page, "Score")


def scores(page):
    shown = page.locator(".play-scores strong").all_inner_texts()
    numbers = [each.strip("–").replace("−", "-").replace(",", "") for each in shown]
    return [int(each) if each else None for each in numbers]


def exported(page, folder, link="Download this game"):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).dispatch_event("click")
    download.value.save_as(folder / "game.csv")
    return folder / "game.csv"


def enter(page, values):
    """Fill in the lab, by the controls' keys. Folds are opened on the way."""
    for key, value in values.items():
        while (shut := page.locator(f"details:not([open]):has([data-key='{key}'])")).count():
            shut.first.locator("summary").first.click()
        found = control(page, key)
        if value is True:
            found.check()
        elif found.evaluate("control => control.tagName") == "SELECT":
            found.select_option(str(value))
        else:
            found.fill(str(value))
    return settled(page)


def downloaded(page, folder):
    """The lab's rule file."""
    with page.expect_download() as started:
        page.get_by_role("link", name="Download rule file").first.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path
