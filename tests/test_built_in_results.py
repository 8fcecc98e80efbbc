"""Right answers that take too long to find in a test, read from a build of the built-in study."""

import os
from pathlib import Path

import pytest

import hotdice
from tests.test_reference import digits
from tests.test_reference_variants import FIRST_OF_TWO

SITE = os.environ.get("HOTDICE_SITE")
pytestmark = pytest.mark.skipif(not SITE, reason="HOTDICE_SITE names no built site")


def first_of_two(game):
    wins = hotdice.open_results(Path(SITE).parent).table("wins")
    return wins.filter(game=game, players=2, seat=1).row(0, named=True)


def test_facebook_farkle():
    found = first_of_two("facebook-farkle")
    assert found["error"] < 1e-9
    assert found["share"] == pytest.approx(0.53487026, abs=5e-9)


@pytest.mark.parametrize(("game", "share"), FIRST_OF_TWO.items())
def test_the_build_finds_the_reference_share(game, share):
    assert first_of_two(game)["share"] == digits(share)


def test_zilch_is_solved():
    found = first_of_two("zilch")
    assert found["converged"] and found["error"] < 1e-6


@pytest.mark.parametrize(("game", "share"), [("greed", 0.485), ("threes", 0.495)])
def test_the_card_comes_near_perfect_play(game, share):
    rules = hotdice.open_results(Path(SITE).parent).table("heuristics")
    rules = rules.filter(game=game, aim="win").sort("size")
    assert share < rules["value"][-1] < 0.5
    assert rules["numbers"].diff().max() <= 3
