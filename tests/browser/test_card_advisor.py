"""The advisor for scorecards, against `hotdice.advise`, through whole games."""

from random import Random
from urllib.parse import parse_qsl

import pytest
import yaml
from playwright.sync_api import expect

import hotdice
from hotdice.rules import load_game
from tests.browser.driving import click, control, settled, tap_in

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("card advisor")]
PLAYS = "rows => rows.map(({dataset: d}) => [d.box ?? d.keep, +d.value])"
TINY = {
    **{
        "name": "Tiny <b>",
        "family": "scorecard",
        "dice": 2,
        "sides": 3,
        "rolls": 2,
        "ties": "play-on",
    },
    "boxes": {
        "a, <i>b</i>": {"face": 3},
        "pair": {"alike": [2], "points": 6},
        "run": {"run": 2, "points": 5, "first_roll": 2},
    },
    "bonus": {"boxes": ["a, <i>b</i>", "run"], "from": 9, "points": 4},
    "repeat": {"box": "pair", "points": 3, "joker": "forced"},
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    (path := tmp_path_factory.mktemp("card") / "tiny.yaml").write_text(yaml.safe_dump(TINY))
    return path


@pytest.fixture(scope="module")
def site(build_play_site, tiny):
    return build_play_site({"yahtzee": [], tiny: [2]})


@pytest.fixture
def phone(open_page, site):
    return lambda link: settled(open_page(f"{site.as_uri()}/advisor.html#{link}", 390))


def advice_for(page, game, mover):
    """The command is given the cards and totals that the page shows."""
    rules, given = load_game(game).rules, dict(parse_qsl(page.url.partition("#")[2]))
    totals = [int(text) for text in page.locator(".play-sheets tfoot td").all_inner_texts()]
    seats = [(mover + step) % len(totals) for step in range(len(totals))]
    cards = [given.get(f"card{seat + 1}", "") for seat in seats]
    left = int(given.get("left", rules.rolls - 1))
    return hotdice.advise(
        game, given["roll"], card=cards, scores=[totals[s] for s in seats], rolls_left=left
    )


def play_out(page, game, rng, faces, turns, players, first=0):
    """Random plays, each of whose rolls is checked. Returns the kinds of advice that were met."""
    met, turn = set(), 0
    while turn < turns:
        tap_in(page, *rng.choices(faces, k=page.locator(".play-slot").count()))
        shown, plays = (
            page.locator(".play-plays tbody tr").evaluate_all(PLAYS),
            advice_for(page, game, (first + turn) % players),
        )
        wanted = {play.box or ",".join(map(str, play.keep)): play.value for play in plays}
        assert dict(shown) == pytest.approx(wanted, abs=1e-6)
        assert [value for _, value in shown] == pytest.approx([p.value for p in plays], abs=1e-6)
        verdict = page.locator(".play-verdict").inner_text()
        assert ("advice is for the average total" in verdict) == (plays.basis == "points")
        met.add(plays.basis)
        rank = rng.randrange(min(3, len(shown)))
        turn += shown[rank][0] in {play.box for play in plays}
        click(control(page, f"play-{rank}"))
        settled(page)
    return met


def test_a_whole_game_of_yahtzee(phone):
    page = phone("game=yahtzee")
    expect(page.locator(".play-verdict")).to_contain_text("254.59")
    play_out(page, "yahtzee", Random(1), [1, 2, 6, 6, 6, 6, 6, 6], 13, 1)
    expect(page.locator(".play-verdict")).to_contain_text("The card is full")
    assert "repeats1=" in page.url


def test_the_best_play_is_one_tap_away_on_a_phone(phone):
    page = phone("game=yahtzee&players=2&left=0")
    tap_in(page, 1, 1, 6, 6, 6)
    expect(control(page, "next")).to_be_in_viewport()
    click(control(page, "next"))
    assert "card1=full-house=25" in settled(page).url


def test_the_last_round_of_three_players_is_played_to_win(phone, usability_faults):
    full = "ones=3,twos=6,threes=9,fours=12,fives=15,three-of-a-kind=20,full-house=25,"
    full += "small-straight=30,large-straight=0,yahtzee=0,four-of-a-kind=0"
    page = phone(f"game=yahtzee&card1={full},chance=20&card2={full},sixes=12&card3={full}&p1=<b>A")
    expect(page.locator(".play-verdict")).to_contain_text("Player 3 to play")
    assert play_out(page, "yahtzee", Random(2), range(1, 7), 4, 3, first=2) == {"points", "exact"}
    expect(page.locator(".play-verdict")).to_contain_text("<b>A has")
    assert not usability_faults(page)


def test_a_small_card_is_played_to_win_throughout(phone, tiny):
    page = phone("game=tiny&players=2")
    assert play_out(page, tiny, Random(0), [1, 2, 3], 6, 2) == {"exact"}
    assert not page.locator("#advisor i, #advisor b").count()


def test_it_loads_only_the_values_that_it_needs(open_page, site):
    page, asked = open_page(f"{site.as_uri()}/advisor.html#game=tiny", 390), []
    page.on("request", lambda request: asked.append(request.url))
    control(settled(page), "game").select_option("yahtzee")
    expect(page.locator(".play-verdict")).to_contain_text("254.59")
    assert (
        0
        < sum("/values-" in url for url in asked)
        < len([*site.glob("play/*/game-0/values-*")]) / 8
    )


def test_a_cell_can_be_corrected_and_a_bad_link_is_explained(phone):
    page = phone("game=yahtzee&roll=11666&left=0")
    click(control(page, "write-8"))
    control(settled(page), "cell-0-8").select_option("0")
    assert "card1=full-house=0" in settled(page).url
    page.get_by_text("Change the names").click()
    page.get_by_label("Player 1").fill("Nineteen characters😀")
    click(control(page, "undo"))
    expect(page.locator(".play-sheets tfoot td")).to_have_text("25")
    expect(page.locator(".play-sheets thead td")).to_have_text("Nineteen characters😀")
    click(control(page, "redo"))
    expect(page.locator(".play-sheets tfoot td")).to_have_text("0")
    expect(phone("game=yahtzee&card1=twos=3").locator(".play-problem")).to_contain_text(
        "Twos cannot hold"
    )
