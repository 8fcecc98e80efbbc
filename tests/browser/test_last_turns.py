"""The site's advice in games that it has not solved, and in last turns."""

import pytest
from playwright.sync_api import expect

import hotdice
from hotdice.paths import HOME
from tests.advisor.positions import refuse_to_solve
from tests.advisor.test_last_turns import ONE_THROW
from tests.browser.advising import assert_advice_equal, random_positions
from tests.browser.driving import hinted, settled, take, tap_in

pytestmark = pytest.mark.xdist_group("advisor")

SHORT = "extends: greed-two-dice, target: 12"
WINS = "sixes: {faces: [6, 6], effect: win}"
WIPES = "ones: {faces: [1, 1], effect: wipe}"
MOON = "moon: {alike: [4], effect: win}"
GAMES = {
    "chase.yaml": f"{{{SHORT}, opening: 4, bust_penalty: {{2: 1}}, ties: earlier}}",
    "dash.yaml": f"{{{SHORT}, ending: first-to-target, hot_dice: must-roll}}",
    "level.yaml": f"{{{SHORT}, ending: equal-turns, ties: play-on}}",
    "rider.yaml": f"{{{SHORT}, piggyback: true, ties: play-on}}",
    "sudden.yaml": f"{{{SHORT}, hot_dice: must-roll, events: {{{WINS}, {WIPES}}}}}",
    "throws.py": ONE_THROW.format(match='ending="rounds", rounds=3'),
    "low.yaml": "{extends: threes, dice: 3}",
    "dusk.yaml": f"{{extends: midnight, dice: 4, ties: share, events: {{{MOON}}}}}",
}
# After two rounds Ann has 8,000 and Bob 10,000. Cy busts, and Ann has the game's last turn.
TEN_THOUSAND = (
    "mode=score&game=ten-thousand&players=3&p1=Ann&p2=Bob&p3=Cy&log="
    "111111-111111b-111123-1111b-223346-"
    "111111-111111b-111111-111111r-111123-1111b-223346"
)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for name, text in GAMES.items():
        (folder / name).write_text(text)
    files = [*folder.iterdir(), HOME / "tests" / "python_games" / "games" / "toll.py"]
    return {file.stem: file for file in files}


@pytest.fixture(scope="module")
def site(build_play_site, sources):
    return build_play_site({source: [] for source in (*sources.values(), "ten-thousand")})


@pytest.fixture
def phone(open_page, site):
    return lambda link="": settled(open_page(f"{(site / 'advisor.html').as_uri()}#{link}", 390))


@pytest.mark.parametrize("name", [*(file.partition(".")[0] for file in GAMES), "toll"])
def test_advice_with_no_solution_equals_the_engines(phone, sources, name, monkeypatch):
    refuse_to_solve(monkeypatch)
    drawn = [each for n in (2, 3, 5) for each in random_positions(sources[name], n, name, 8)]
    assert_advice_equal(phone(), name, sources[name], drawn)


def test_the_final_mover_rolls_on_when_behind_and_banks_a_win(phone, usability_faults):
    page = phone(TEN_THOUSAND)
    expect(page.locator(".play-hand")).to_contain_text("Last turn: 2,050 to win")
    tap_in(page, 1, 1, 1, 1, 2, 3)
    assert hinted(page) == (["1"] * 4, "roll")
    expect(page.locator(".play-verdict")).to_contain_text("Chance to win: 55.6%")

    page = phone(f"{TEN_THOUSAND}-111111")
    assert hinted(page) == (["1"] * 6, "bank")
    take(page, [1] * 6, "bank")
    expect(page.locator(".play-hand")).to_contain_text("Ann wins.")
    in_points, in_chances = page.locator(".play-players").all()
    expect(in_chances.locator("tbody tr").first).to_contain_text("1 of 1")
    expect(in_points.locator("tbody tr").first).to_contain_text("of 2")
    assert usability_faults(page) == []


def test_the_review_marks_down_a_certain_win_that_was_passed_up(phone):
    # Player 1 could bank 15 and win, rolls on and busts. Player 2 then banks a win.
    page = phone("mode=score&game=dash&log=34-34-15-1r-6-66-15-1b")
    expect(page.locator(".play-hand")).to_contain_text("Player 2 wins.")
    expect(page.locator(".play-grade")).to_have_text(["Blunder, risks the win"])


def test_near_the_solvers_floor_the_page_gives_the_error(open_page, build_play_site, tmp_path):
    (game := tmp_path / "owing.yaml").write_text("{extends: pig, target: 8, bust_penalty: {1: 1}}")
    page = settled(open_page(build_play_site({game: [2]}) / "advisor.html"))
    floor = hotdice.solve(game, 2).floor
    drawn = [{"roll": [2], "turn": 0, "scores": [n, n]} for n in range(0, floor - 1, -4)]
    assert {hotdice.advise(game, **each).basis for each in drawn} == {"exact", "approximate"}
    assert_advice_equal(page, "owing", game, drawn)
    expect(page.locator(".play-verdict")).to_contain_text("The chances here may be out by")


def test_advice_for_points_says_so_and_takes_a_certain_win(phone):
    page = phone("mode=score&game=dash&log=34-34-15")
    expect(page.locator(".play-verdict")).to_contain_text("That wins for certain.")
    page = phone("mode=score&game=dash&log=15")
    expect(page.locator(".play-verdict")).to_contain_text("This advice is for points only.")
