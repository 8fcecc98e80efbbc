"""A check of usability, and a small site that needs no Quarto."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe

from hotdice.engines import Engine
from hotdice.paths import HOME
from hotdice.study import Study
from hotdice.web import PlayableGame, export_game, manifest_script, page_tags

SHELL = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{page}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="assets/theme.css">
<main><h1>{page}</h1><div id="{page}"></div></main>
{tags}
"""


@pytest.fixture(scope="session")
def usability_faults():
    """A page's serious axe-core findings, and whether it scrolls sideways."""

    def find(page):
        # Preloading would request the stylesheets again, which a page on disk may not do.
        options = {"resultTypes": ["violations"], "preload": False}
        violations = Axe().run(page, options=options).response["violations"]
        found = [
            f"{violation['id']}: {violation['nodes'][0]['html']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append("the page scrolls sideways")
        return found

    return find


@pytest.fixture(scope="session")
def build_play_site(tmp_path_factory):
    """`build_play_site({game id or file: player counts})`: a folder with both pages."""

    def build(games):
        site = tmp_path_factory.mktemp("play") / "a subpath"
        shutil.copytree(HOME / "reports" / "assets", site / "assets")
        listed = []
        for number, (name, players) in enumerate(games.items()):
            game, slug = Study.find(None).game(name), f"game-{number}"
            export_game(Engine(game), players, site / "play" / slug)
            listed.append(PlayableGame(game.id, slug, game.rules.name, game.rules.family, players))
        (site / "play" / "games.js").write_text(manifest_script(listed))
        for page in ("advisor", "practice"):
            (site / f"{page}.html").write_text(SHELL.format(page=page, tags=page_tags(page)))
        return site

    return build
