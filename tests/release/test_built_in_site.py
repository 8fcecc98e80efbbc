"""The built-in study's site, which HOTDICE_SITE names, keeps its addresses."""

import os
from pathlib import Path

import pytest

from hotdice import open_results
from tests.release.frozen import recorded
from tests.release.pages import missing

SITE = os.environ.get("HOTDICE_SITE")


@pytest.mark.skipif(not SITE, reason="HOTDICE_SITE names no built site")
def test_the_site_keeps_its_addresses():
    """A site with all the games owes every address; a smaller one, those of what it has."""
    site = Path(SITE).resolve()
    results = open_results(site.parent)
    games = set(results.table("games")["game"])
    experiments = set(results.table("experiments")["experiment"])
    has_all_games = games >= recorded("built-in-rules").keys()
    has_groups = results.table("match_counts")["players"].max() > 2  # --quick has none

    def is_owed(page):
        if "experiment" in page and page["experiment"] not in experiments:
            return has_all_games and (has_groups or page["fewest players"] <= 2)
        return "game" not in page or page["game"] in games

    assert {"greed", "threes"} <= games
    pages = recorded("built-in-site")
    assert not list(
        missing(site, {n: page["anchors"] for n, page in pages.items() if is_owed(page)})
    )
