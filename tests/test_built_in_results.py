"""Right answers that take too long to find in a test, read from a build of the built-in study."""

import os
from pathlib import Path

import pytest

import hotdice
from tests.test_reference import digits

SITE = os.environ.get("HOTDICE_SITE")
pytestmark = pytest.mark.skipif(not SITE, reason="HOTDICE_SITE names no built site")


def table(name):
    return hotdice.open_results(Path(SITE).parent).table(name)


@pytest.mark.parametrize(("game", "share"), [("greed", "0.555941855"), ("threes", "0.47529098")])
def test_the_build_finds_the_reference_share(game, share):
    assert table("wins").filter(game=game, players=2, seat=1)["share"].item() == digits(share)


@pytest.mark.parametrize(("game", "share"), [("greed", 0.485), ("threes", 0.495)])
def test_the_card_comes_near_perfect_play(game, share):
    rules = table("heuristics").filter(game=game, aim="win").sort("size")
    assert share < rules["value"][-1] < 0.5
    assert rules["numbers"].diff().max() <= 3
