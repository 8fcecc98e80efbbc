import random
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import hotdice

pytestmark = pytest.mark.xdist_group("practice")

TOLERANCE = 1e-8  # The advisor's, added up over the rolls of a game.
GAMES = ("greed", "threes", "pig")

# Whole games without the page. You make a random play now and then.
PLAY_MATCHES = """async ([id, opponent, count]) => {
  const game = await Hotdice.open(Hotdice.games.find((each) => each.id === id));
  const matches = [];
  for (let seed = 1; seed <= count; seed++) {
    const first = seed % 2 ? "you" : "opponent";
    const match = new Hotdice.Match(game, { seed, first, opponent });
    for (await match.runOn(); match.share === null; await match.runOn()) {
      const plays = match.pending?.plays;
      const pick = () => (match.random() < 0.2 ? Math.floor(match.random() * plays.length) : 0);
      await (plays ? match.take(plays[pick()]) : match.roll());
    }
    const turns = match.turns.map(({ mover, rolls }) => ({ mover, ...rolls[0].position }));
    const faces = match.rolls.flatMap((roll) => roll.position.roll);
    const { share, split, scores, tosses } = match;
    matches.push({ first, share, split, scores, tosses, turns, faces });
  }
  return matches;
}"""


@pytest.fixture(scope="module")
def site(build_play_site):
    return build_play_site({name: [2] for name in GAMES} | {"zilch": []})


@pytest.fixture
def practice(open_page, site):
    def open_(link="", width=375):
        return settled(open_page(f"{(site / 'practice.html').as_uri()}#{link}", width))

    return open_


def settled(page):
    expect(page.locator("#practice")).to_have_attribute("aria-busy", "false", timeout=60_000)
    return page


def click(button):
    # Forced, since waiting for each button to hold still would take most of the test's time.
    button.click(force=True)


def take(page, keep, action):
    for face in keep:
        click(page.get_by_role("button", name=f"Keep {face}", pressed=False).first)
    click(page.locator(f"button[data-key={action}]"))


def hinted(page):
    tip = page.locator(".play-tip")
    keep = tip.locator(".die").evaluate_all("dice => dice.map((die) => die.ariaLabel)")
    return keep, "roll" if ", roll" in tip.inner_text() else "bank"


def play_out(page, choose):
    while not settled(page).get_by_role("button", name="New game").count():
        if (roll := page.get_by_role("button", name="Roll the dice")).count():
            click(roll)
        else:
            take(page, *choose(page))


def parts_of(page):
    rows = page.locator("[data-part]").evaluate_all("all => all.map((r) => ({...r.dataset}))")
    return {row["part"]: float(row["value"]) for row in rows}


def advice_at(link):
    fields = dict(parse_qsl(urlsplit(link).fragment))
    scores = [int(score) for score in fields.get("scores", "").split(",") if score]
    turn = int(fields.get("turn", 0))
    return hotdice.advise(fields["game"], fields["roll"], turn=turn, scores=scores, players=2)


@pytest.mark.parametrize("name", ["greed", "threes"])
def test_a_whole_game_is_played_by_clicking_and_graded(practice, usability_faults, name):
    page = practice(f"game={name}&opponent=simple&hints=on&seed=1")
    rng, taken = random.Random(1), []

    def carelessly(page):
        faces = page.locator(".play-hand .die").evaluate_all("all => all.map((d) => d.ariaLabel)")
        keep, action = hinted(page)
        if name == "threes":
            keep = sorted(rng.sample(faces, min(2, len(faces))))
            action = "roll" if len(faces) > 2 else "bank"
        elif rng.random() < 0.3:
            action = "bank"
        taken.append((",".join(keep), action))
        return keep, action

    play_out(page, carelessly)
    decisions = page.locator(".play-decisions li").evaluate_all(
        "all => all.map((li) => ({...li.dataset, link: li.querySelector('a').href}))"
    )
    # The last die of Threes is no decision.
    assert [(d["keep"], d["action"]) for d in decisions] == [
        play for play in taken if name == "greed" or len(play[0]) > 1
    ]
    for decision in decisions:
        plays = advice_at(decision["link"])
        values = {(",".join(map(str, play.keep)), play.action): play.value for play in plays}
        cost = plays[0].value - values[decision["keep"], decision["action"]]
        assert float(decision["cost"]) == pytest.approx(cost, abs=TOLERANCE)

    parts = parts_of(page)
    result = parts.pop("result")
    assert parts["start"] == pytest.approx(hotdice.solve(name, 2).win[0], abs=TOLERANCE)
    assert parts["you"] == pytest.approx(-sum(float(d["cost"]) for d in decisions))
    assert parts["you"] < 0
    assert sum(parts.values()) == pytest.approx(result, abs=TOLERANCE)
    outcome = {0: "You lost", 0.5: "A draw", 1: "You won"}[result]
    expect(page.locator(".play-story")).to_contain_text(outcome)
    assert usability_faults(page) == []


@pytest.mark.parametrize("opponent", ["perfect", "simple"])
@pytest.mark.parametrize("name", GAMES)
def test_every_result_is_the_sum_of_its_parts(practice, name, opponent):
    matches = practice().evaluate(PLAY_MATCHES, [name, opponent, 150 if name == "threes" else 20])
    seats = hotdice.solve(name, 2).win
    for match in matches:
        split = match["split"]
        assert split["start"] == pytest.approx(seats[match["first"] != "you"], abs=TOLERANCE)
        assert sum(split.values()) == pytest.approx(match["share"], abs=TOLERANCE)
        assert split["you"] <= TOLERANCE
        assert split["opponent"] >= -TOLERANCE
    gifts = sum(match["split"]["opponent"] for match in matches)
    assert (gifts > TOLERANCE) == (opponent == "simple")


def test_a_tie_is_replayed_and_the_lower_score_wins(practice):
    matches = practice().evaluate(PLAY_MATCHES, ["threes", "perfect", 300])
    assert {first for match in matches for first in match["tosses"]} == {0, 1}
    for match in matches:
        yours, theirs = match["scores"]
        assert yours != theirs
        assert match["share"] == (yours < theirs)
        assert [turn["mover"] for turn in match["turns"][2::2]] == match["tosses"]
    faces = [face for match in matches for face in match["faces"]]
    five_errors = 5 * (5 / 36 / len(faces)) ** 0.5
    shares = [faces.count(face) / len(faces) for face in range(1, 7)]
    assert shares == pytest.approx([1 / 6] * 6, abs=five_errors)


@pytest.mark.parametrize(("name", "last_turns"), [("greed", 1), ("pig", 0)])
def test_the_game_ends_as_its_rules_say(practice, name, last_turns):
    for match in practice().evaluate(PLAY_MATCHES, [name, "perfect", 10]):
        yours, theirs = match["scores"]
        assert max(yours, theirs) >= 100
        assert match["share"] == (yours > theirs) + (yours == theirs) / 2
        assert sum(max(turn["scores"]) >= 100 for turn in match["turns"]) == last_turns


def test_following_the_hints_costs_nothing_and_a_link_replays(practice):
    page = practice("game=threes&hints=on&first=opponent&seed=7")
    play_out(page, hinted)
    assert parts_of(page)["you"] == parts_of(page)["opponent"] == 0
    again = practice(urlsplit(page.url).fragment)
    play_out(again, hinted)
    assert again.locator("#practice").inner_html() == page.locator("#practice").inner_html()


def test_the_keyboard_is_enough_and_hints_are_optional(practice, usability_faults):
    page = practice("game=threes&seed=1")
    page.get_by_role("button", name="Roll the dice").press("Enter")
    first = settled(page).locator(".play-hand button").first
    expect(first).to_be_focused()
    expect(page.locator(".play-tip")).to_have_count(0)
    page.keyboard.press("Space")
    expect(first).to_be_focused()
    for key in ["Tab"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    expect(settled(page).locator(".play-hand button")).to_have_count(4)
    expect(first).to_be_focused()
    page.get_by_label("Hints").select_option("on")
    expect(page.locator(".play-tip")).to_be_visible()
    expect(page.locator(".play-hand button")).to_have_count(4)
    assert usability_faults(page) == []


def test_only_solved_games_are_offered(practice):
    page = practice("game=zilch")
    expect(page.get_by_role("alert")).to_contain_text("“zilch” is not on this page")
    expect(page.get_by_label("Game", exact=True).locator("option")).to_have_count(len(GAMES))
    expect(page.get_by_role("button", name="Roll the dice")).to_be_visible()


def test_penalties_are_charged_and_the_result_still_adds_up(build_play_site, open_page, tmp_path):
    (tmp_path / "debt.yaml").write_text(
        "{extends: greed-two-dice, target: 15, opening: 5, floor: -6, bust_penalty: {2: 1},"
        " bust_streak: {busts: 2, penalty: 3}}"
    )
    site = build_play_site({tmp_path / "debt.yaml": [2]})
    page = open_page((site / "practice.html").as_uri(), 1100)
    matches = settled(page).evaluate(PLAY_MATCHES, ["debt", "perfect", 30])
    assert min(min(turn["scores"]) for match in matches for turn in match["turns"]) == -6
    for match in matches:
        assert sum(match["split"].values()) == pytest.approx(match["share"], abs=TOLERANCE)
