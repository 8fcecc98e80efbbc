import random
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

import hotdice
from hotdice.engines.choosing import choose_engine
from hotdice.model.race import OUT, TURNS_LEFT
from hotdice.model.turn import BANK, Outcome
from hotdice.paths import HOME
from hotdice.study.folder import Study
from tests.browser.advising import (
    FOLLOW_LINKS,
    TOLERANCE,
    assert_advice_equal,
    link_to,
    random_positions,
)
from tests.browser.driving import serving, settled, tap_in

pytestmark = pytest.mark.xdist_group("advisor")

MARKUP = "<img src=x onerror=alert(1)></script> & Co"
OWN_GAMES = {
    "strict": f"""
        name: "{MARKUP}"
        family: press-your-luck
        dice: 3
        sides: 12
        weights: [5, 1, 1, 0, 3, 1, 1, 1, 1, 2, 1, 4]
        combos:
          one: {{faces: [1], points: 10}}
          twelve: {{faces: [12], points: 5, must_roll: true}}
          pair: {{alike: [2], points: 15, hot: true}}
        min_bank: 15
        opening: 30
        target: 98
        ending: last-turn
        """,
    "falling": """
        name: Falling
        family: press-your-luck
        dice: 3
        sides: 4
        combos:
          one: {faces: [1], points: 10}
          pair: {alike: [2], points: {2: 20, 3: 30}, hot: true}
          run: {faces: [2, 3, 4], points: 40, must_roll: true}
        bust_penalty: {3: 30}
        target: 150
        ending: last-turn
        """,
    "streaks": """
        extends: greed-two-dice
        bust_streak: {busts: 3, penalty: 4}
        bust_penalty: {2: 1}
        opening: 5
        floor: -6
        target: 20
        ending: first-to-target
        """,
    "debts": """
        name: Debts
        family: keep-and-reroll
        dice: 3
        sides: 11
        weights: [1, 0, 2, 0, 0, 1, 0, 0, 0, 3, 1]
        values: {1: -4, 11: 3}
        goal: highest
        """,
    "handful": "{name: Handful, family: keep-and-reroll, dice: 10, sides: 3, goal: lowest}",
    "level": """
        extends: greed-two-dice
        labels: {1: "<b>one</b>", 6: six-six}
        events: {sixes: {faces: [6, 6], effect: win}, ones: {faces: [1, 1], effect: wipe}}
        head_start: [0, 3]
        target: 12
        ending: equal-turns
        ties: play-on
        """,
    "rounds": "{extends: greed-two-dice, ending: rounds, rounds: 3, ties: earlier, take: most}",
    "rider": "{extends: greed-two-dice, target: 20, piggyback: true, opening: 4}",
    "sudden": """
        extends: greed-two-dice
        events: {sixes: {faces: [6, 6], effect: win}}
        hot_dice: must-roll
        target: 40
        ties: earlier
        """,
    "bullseye": """
        extends: greed-two-dice
        ending: exact
        target: 20
        piggyback: true
        bust_penalty: {1: 2}
        floor: 0
        """,
    "lopsided": """
        extends: greed-two-dice
        target: 15
        bust_streak: {busts: 2, penalty: 2}
        ties: play-on
        seats: [{}, {dice: 3, sides: 8, combos: {blank: {faces: [8], points: 0}}}]
        """,
    "crooked": """
        extends: greed
        dice: 3
        weights: [[3, 1, 1, 0, 1, 1], [1, 1, 1, 1, 1, 4]]
        combos: {pair: {alike: [2], points: {2: 0, 3: 4}, hot: true}}
        ending: exact
        target: 25
        """,
    "dusk": """
        extends: midnight
        dice: 4
        events: {moon: {alike: [4], effect: win}}
        ties: share
        """,
    "twenty": "{name: Twenty, family: keep-and-reroll, dice: 2, sides: 20, goal: highest}",
}
IN_PYTHON = {path.stem: path for path in sorted(HOME.glob("tests/python_games/games/*.py"))}
PLAYERS = {
    "greed": [2],
    "pig": [2],
    "zilch": [],
    "ten-thousand": [],
    "threes": [2, 3, 4, 5],
    "strict": [2],
    "falling": [2],
    "streaks": [2],
    "debts": [2, 3],
    "handful": [],
    "twenty": [2],
    **{name: [2] for name in ("level", "rounds", "rider", "sudden", "dusk", "hog", *IN_PYTHON)},
    **{name: [2] for name in ("bullseye", "lopsided", "crooked")},
}
UNSOLVED_GROUPS = {"pig": [4]} | {
    n: [5] for n in ("greed", "strict", "falling", "streaks", "sudden")
}
END_TURN = """async ([id, position, outcome]) => {
  const game = await modules.open(id);
  return game.family.endTurn(game, position, outcome);
}"""
CUT_CHOICES = """(boxes) => boxes.filter((box) => {
  const copy = document.createElement("select");
  copy.append(box.selectedOptions[0].cloneNode(true));
  box.after(copy);
  copy.style = "position: absolute; width: auto; max-width: none";
  const hasRoom = box.offsetWidth < box.closest(".play-fields").offsetWidth;
  return hasRoom && copy.offsetWidth > box.offsetWidth;
}).map((box) => box.selectedOptions[0].text)"""
START = """async (id) => {
  const game = await modules.open(id);
  return game.family.start(game, 4);
}"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for name, text in OWN_GAMES.items():
        (folder / f"{name}.yaml").write_text(text)
    own = {name: folder / f"{name}.yaml" for name in OWN_GAMES}
    return {name: name for name in PLAYERS} | own | IN_PYTHON


@pytest.fixture(scope="module")
def site(build_play_site, sources):
    return build_play_site({sources[name]: players for name, players in PLAYERS.items()})


@pytest.fixture
def advisor(open_page, site):
    def open_(link="", width=1100):
        return settled(open_page(f"{(site / 'advisor.html').as_uri()}#{link}", width))

    return open_


@pytest.mark.parametrize("name", PLAYERS)
def test_advice_equals_the_engines(advisor, sources, name):
    page = advisor()
    for players in 1, *PLAYERS[name], *UNSOLVED_GROUPS.get(name, []):
        drawn = random_positions(sources[name], players, f"{name} {players}", 12)
        assert_advice_equal(page, name, sources[name], drawn)


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("greed", {"roll": [1, 1, 2, 2], "turn": 30, "scores": [90, 100]}),
        ("threes", {"roll": [1, 3, 6], "turn": 0, "scores": [30]}),
    ],
)
def test_equal_plays_are_in_the_engines_order(advisor, name, position):
    plays = hotdice.advise(name, **position)
    assert plays[0].value == pytest.approx(plays[1].value, abs=1e-14)
    [answer] = advisor().evaluate(FOLLOW_LINKS, [link_to(name, position)])
    assert [(row["keep"], row["action"]) for row in answer["rows"]] == [
        (",".join(map(str, play.keep)), play.action) for play in plays
    ]


def test_a_turn_is_tapped_in_and_carried_on(advisor):
    page = advisor(width=375)
    page.get_by_label("Aim").select_option("2")
    page.get_by_label("Roller’s score").fill("40")
    page.get_by_label("Rival’s score").fill("55")
    tap_in(page, 3, 5, 6)
    page.get_by_role("button", name="Remove 6").click()
    tap_in(page, 5, 5)
    best, second, *_ = hotdice.advise("greed", "3555", scores=[40, 55])
    assert page.url.endswith("#game=greed&roll=3,5,5,5&scores=40,55")
    expect(page.locator(".play-verdict")).to_contain_text(f"Chance to win: {best.value:.1%}")
    expect(page.locator("tbody tr").nth(1)).to_contain_text(f"{best.value - second.value:.2%}")

    page.get_by_role("button", name="Keep 5, 5. Roll 2 dice").click()
    tap_in(page, 3, 4)
    assert page.url.endswith("roll=3,4&turn=10&scores=40,55")
    page.get_by_role("button", name="Bank 17").click()
    assert page.url.endswith("#game=greed&scores=55,57")


def test_hot_faces_and_busts_are_carried_on(advisor):
    page = advisor("game=ten-thousand&roll=2,3,3,3,4,6")
    page.get_by_role("button", name="Keep 3, 3, 3. Roll 3 dice").click()
    expect(page.get_by_role("button", name="3 is hot")).to_have_attribute("aria-pressed", "true")
    page = advisor("game=zilch&roll=2,3&turn=400&busts=1")
    page.get_by_role("button", name="Next turn").click()
    expect(page.get_by_label("Busts in a row")).to_have_value("2")


def test_a_bank_is_offered_to_the_next_player(advisor, sources):
    page = advisor("game=rider&roll=3,4&turn=2&scores=3,5")
    page.get_by_role("button", name="Bank 9").click()
    assert settled(page).url.endswith("turn=9&scores=5,12&offer=1")
    outlook = hotdice.advise(sources["rider"], turn=9, dice=2, scores=[5, 12])
    rows = page.locator("tbody tr").evaluate_all("all => all.map((row) => ({...row.dataset}))")
    assert {row["name"]: float(row["value"]) for row in rows} == pytest.approx(
        {"Take over": outlook.value, "Start afresh": outlook.fresh}, abs=TOLERANCE
    )
    page.get_by_role("button", name="Take over").click()
    assert page.url.endswith("turn=9&scores=5,12")


def test_a_choice_before_the_roll_is_ranked_and_carried_on(advisor):
    page, (best, *_) = (
        advisor("game=hog&scores=10,50"),
        hotdice.advise("hog", scores=[10, 50]).plays,
    )
    expect(page.locator(".play-verdict")).to_contain_text(f"Best: {best.name}, roll")
    expect(page.locator(".play-verdict")).to_contain_text(f"{best.value:.1%}")
    page.locator("tbody button").first.click()
    expect(page.get_by_label("So far", exact=True)).to_have_value(best.state)


def test_a_state_that_fixes_the_turns_points_fills_them_in(advisor, sources):
    page = advisor("game=toll&state=1&roll=4")
    expect(page.get_by_label("Turn points so far")).to_have_value("-1")
    expect(page.locator(".play-verdict")).to_contain_text("Expected points: 3")
    assert hotdice.advise(sources["toll"], "4", state="1")[0].value == pytest.approx(3)
    with pytest.raises(hotdice.HotdiceError, match="here a turn holds -1"):
        hotdice.advise(sources["toll"], "4", state="1", turn=2)


def test_the_history_of_a_game_in_python_shows_the_dice_that_were_kept(advisor):
    page = advisor("mode=score&game=three-tries")
    tap_in(page, *[2] * page.locator(".play-slot").count())
    page.locator(".play-listed button", has_text="keep").filter(has_text="roll").first.click()
    expect(page.locator(".play-latest")).to_contain_text("kept")


def test_a_faces_name_stays_text(advisor):
    page = advisor("game=level&roll=1,SIX-SIX")
    expect(page.get_by_role("button", name="Remove six-six")).to_be_visible()
    expect(page.locator(".play-tray")).to_contain_text("<b>one</b>")


def test_a_finished_seat_joins_the_earlier_scores(advisor):
    page = advisor("game=threes&roll=2&turn=4&scores=9&players=3")
    page.get_by_role("button", name="Finish on 6").click()
    expect(page.get_by_label("Seat 2 scored")).to_have_value("6")
    assert page.url.endswith("#game=threes&scores=9,6")


def test_the_keyboard_is_enough_and_keeps_its_place(advisor):
    page = advisor()
    page.get_by_label("Aim").focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("Aim")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.type("40")
    for key in ["Tab"] * 4 + ["Enter", "6", "Backspace", "5", "5", "5"]:
        page.keyboard.press(key)
    assert settled(page).url.endswith("roll=1,5,5,5&scores=40,0")
    expect(page.get_by_role("button", name="Add 1")).to_be_focused()
    page.locator("tbody button").first.press("Enter")
    expect(page.get_by_role("button", name="Add 1")).to_be_focused()


BAD_LINKS = {
    "game=chess": "“chess” is not on this page",
    "game=greed&rol=1": "“rol” means nothing",
    "roll=1,7": "cannot show “7”",
    "game=strict&roll=4": "cannot show “4”",
    "roll=1,1,1,1,1": "has 5 dice",
    "roll=1&turn=many": "takes whole numbers",
    "roll=1&turn=-1": "must be from 0",
    "roll=1&scores=40": "give every score",
    "roll=1&scores=1,2,3,4,5,6": "no advice for 6 players",
    "roll=1&scores=100,3": "has reached the target",
    "roll=1&hot=3": "cannot be hot",
    "roll=1&busts=1": "cannot be 1",
    "game=zilch&roll=1&turn=75": "multiple of 50",
    "game=ten-thousand&roll=1,2,3,4,5&hot=1,2,3,4,5,6": "cannot arise",
    "game=rounds&roll=1&scores=0,0&round=4": "“round” cannot be 4",
    "game=level&roll=1&scores=3,12&seat=1": "has reached the target",
    "game=greed&scores=0,9&offer=1": "“offer” cannot be 1",
    "game=bag&roll=gem,ruby": "cannot show “ruby”",
    "game=bag&roll=gem,gem&state=9": "in the state “9” cannot arise",
    "game=threes&roll=1&turn=25": "cannot be 25",
    "game=threes&roll=1&scores=31": "No turn can score 31",
    "game=threes&roll=1&scores=3,4&players=2": "players=3 or more",
}


def test_a_bad_link_says_what_is_wrong_and_leaves_a_working_page(advisor):
    page = advisor()
    for link, message in BAD_LINKS.items():
        page.evaluate("link => { location.hash = link }", link)
        expect(page.locator(".play-problem")).to_contain_text(message)
        expect(page.locator("tbody tr")).to_have_count(0)
        assert unquote(page.url).endswith(link)
    page.get_by_label("Game", exact=True).select_option("pig")
    tap_in(settled(page), 4)
    expect(page.locator("tbody tr")).to_have_count(2)


def test_a_games_name_stays_text(advisor):
    page = advisor("game=strict")
    expect(page.locator("summary")).to_have_text(f"The rules of {MARKUP}")
    expect(page.locator("img")).to_have_count(0)


def test_a_missing_table_is_reported_and_asked_for_again(open_page, site, tmp_path):
    copy = Path(shutil.copytree(site, tmp_path / "site"))
    hidden = (table := next(copy.glob("play/*/game-0/points.js"))).rename(copy / "hidden")
    page = open_page(f"{(copy / 'advisor.html').as_uri()}#roll=1,2,3,4")
    expect(page.locator(".play-problem")).to_contain_text("did not load")
    assert page.url.endswith("#roll=1,2,3,4")
    assert f"failed: {table.as_uri()}" in page.faults
    hidden.rename(table)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".play-verdict")).to_contain_text("Best")
    page.faults[:] = [fault for fault in page.faults if fault.startswith("page error")]


@pytest.mark.parametrize(
    "link",
    [
        "game=ten-thousand&roll=1,1,1,5,5,5&turn=12000",
        "game=threes&roll=1,2,3,4,6&scores=4,7,9,9",
        "game=handful&roll=1,1,1,1,2,2,2,3,3,3",
        "game=twenty&roll=7,20&scores=30",
        "game=chess",
        "game=rounds&scores=0,0",
        "game=hog&scores=10,50",
        "game=unlike&roll=red 4,H",
    ],
)
def test_it_is_usable_on_a_phone(advisor, usability_faults, link):
    page = advisor(link, width=320)
    assert usability_faults(page) == []
    assert page.locator(".play select").evaluate_all(CUT_CHOICES) == []
    sizes = page.locator("button:visible, select, input").evaluate_all(
        "all => all.map((each) => Math.min(each.offsetWidth, each.offsetHeight))"
    )
    assert min(sizes) >= 44


def test_positions_load_under_two_megabytes_from_a_subpath(open_page, site):
    with serving(site) as address:
        for link in ("game=ten-thousand&roll=1,5", "game=threes&roll=1,5&scores=4,5,6,7"):
            page = settled(open_page(f"{address}advisor.html#{link}"))
            expect(page.locator(".play-verdict")).to_contain_text("Best")
            # Quarto's own files are shared by all pages, and have a limit of their own.
            loads = page.evaluate("performance.getEntries().map((e) => e.toJSON())")
            own = [each for each in loads if "/site_libs/" not in each["name"]]
            assert 0 < sum(each.get("decodedBodySize", 0) for each in own) < 2_000_000


@pytest.mark.parametrize(
    "name", ["strict", "falling", "streaks", "level", "rounds", "rider", "lopsided"]
)
def test_the_dice_pass_round_a_table_as_the_model_says(with_modules, advisor, sources, name):
    engine, rng = choose_engine(Study.find(None).game(sources[name])), random.Random(name)
    turn, race, page = engine.model.turn, engine.model.match, advisor()
    endings = [turn.ending(s, roll) for s in range(len(turn.states)) for roll in turn.rolls(s)]
    for _ in range(8):
        position, shown = race.start(4), with_modules(page).evaluate(START, name)
        while not race.shares(position):
            playing = [(position.mover + step) % 4 for step in range(4)]
            playing = [seat for seat in playing if position.scoreboard[TURNS_LEFT][seat] != OUT]
            assert shown["scores"] == [race.score(position, seat) * race.unit for seat in playing]
            if race.seats_differ:
                assert (shown["seats"] or [shown["seat"]])[0] == position.mover + 1
            assert bool(shown["offer"]) == bool(position.offer)
            outcome = Outcome(BANK, race.least_bank(position) + 3 * rng.randrange(2) + 2, 0)
            outcome = outcome if rng.random() < 0.6 else rng.choice([*filter(None, endings)])
            (position,) = race.after(position, outcome)
            ended = page.evaluate(END_TURN, [name, shown, outcome._asdict()])
            shown |= {"offer": 0} | ended.get("next", {})
        assert ended["shares"] == [race.shares(position)[seat] for seat in playing]
