import random
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import hotdice
from hotdice.paths import HOME
from tests.browser.driving import click, hinted, play_out, settled, take

pytestmark = pytest.mark.xdist_group("practice")

TOLERANCE = 1e-8  # The advisor's, added up over the rolls of a game.
GAMES = ("greed", "threes", "pig")

# Whole games without the page. You make a random play now and then.
PLAY_MATCHES = """async ([id, opponent, count]) => {
  const game = await modules.open(id);
  const matches = [];
  let step = 0;
  for (let seed = 1; seed <= count; seed++) {
    const first = seed % 2 ? "you" : "opponent";
    const match = new modules.Duel(game, { seed, first, opponent });
    for (await match.runOn(); !match.shares; await match.runOn()) {
      const plays = match.pending?.plays;
      await (plays ? match.take(plays[++step % 5 ? 0 : step % plays.length]) : match.throwDice());
    }
    const turns = match.turns.map(({ mover, rolls }) => ({ mover, ...rolls[0].position }));
    const faces = match.rolls.flatMap((roll) => roll.position.roll);
    const { shares: [share], split, scores, tosses } = match;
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
        faces = page.locator(".play-pad .die").evaluate_all("all => all.map((d) => d.ariaLabel)")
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
    assert [(d["keep"], d["action"]) for d in decisions] == taken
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
    expect(page.locator(".play-hand")).to_contain_text(outcome)
    assert usability_faults(page) == []


@pytest.mark.parametrize("opponent", ["perfect", "simple"])
@pytest.mark.parametrize("name", GAMES)
def test_every_result_is_the_sum_of_its_parts(with_modules, practice, name, opponent):
    matches = with_modules(practice()).evaluate(
        PLAY_MATCHES, [name, opponent, 150 if name == "threes" else 20]
    )
    seats = hotdice.solve(name, 2).win
    for match in matches:
        split = match["split"]
        assert split["start"] == pytest.approx(seats[match["first"] != "you"], abs=TOLERANCE)
        assert sum(split.values()) == pytest.approx(match["share"], abs=TOLERANCE)
        assert split["you"] <= TOLERANCE
        assert split["opponent"] >= -TOLERANCE
    gifts = sum(match["split"]["opponent"] for match in matches)
    assert (gifts > TOLERANCE) == (opponent == "simple")


def test_a_tie_is_replayed_and_the_lower_score_wins(with_modules, practice):
    matches = with_modules(practice()).evaluate(PLAY_MATCHES, ["threes", "perfect", 300])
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
def test_the_game_ends_as_its_rules_say(with_modules, practice, name, last_turns):
    for match in with_modules(practice()).evaluate(PLAY_MATCHES, [name, "perfect", 10]):
        yours, theirs = match["scores"]
        assert max(yours, theirs) >= 100
        assert match["share"] == (yours > theirs) + (yours == theirs) / 2
        assert sum(max(turn["scores"]) >= 100 for turn in match["turns"]) == last_turns


def test_following_the_hints_costs_nothing_and_a_link_replays(practice):
    page = practice("game=threes&hints=on&first=opponent&seed=7")
    play_out(page, hinted)
    assert parts_of(page)["you"] == parts_of(page)["opponent"] == 0
    again = practice("game=threes&hints=on&first=opponent&seed=7")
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


def test_penalties_are_charged_and_the_result_still_adds_up(
    with_modules, build_play_site, open_page, tmp_path
):
    (tmp_path / "debt.yaml").write_text(
        "{extends: greed-two-dice, target: 15, opening: 5, floor: -6, bust_penalty: {2: 1},"
        " bust_streak: {busts: 2, penalty: 3}}"
    )
    site = build_play_site({tmp_path / "debt.yaml": [2]})
    page = open_page((site / "practice.html").as_uri(), 1100)
    matches = with_modules(settled(page)).evaluate(PLAY_MATCHES, ["debt", "perfect", 30])
    assert min(min(turn["scores"]) for match in matches for turn in match["turns"]) == -6
    for match in matches:
        assert sum(match["split"].values()) == pytest.approx(match["share"], abs=TOLERANCE)


HOUSE_RULES = {
    "uneven": "extends: greed-two-dice\nending: exact\ntarget: 12\nweights: [[3, 1, 1, 1, 1, 1]]\n"
    "seats: [{}, {dice: 3, combos: {blank: {faces: [4], points: 0}}}]",
    "level": "{extends: greed-two-dice, target: 8, ending: equal-turns, ties: play-on,"
    " head_start: [1], events: {sixes: {faces: [6, 6], effect: win},"
    " ones: {faces: [1, 1], effect: wipe}}}",
    "rounds": "{extends: greed-two-dice, ending: rounds, rounds: 2, ties: play-on}",
    "rider": "{extends: greed-two-dice, target: 15, piggyback: true}",
    "dusk": "{extends: midnight, dice: 4, events: {moon: {alike: [3], effect: win}}, ties: share}",
}
HIDES_PLAYS = """[...document.querySelectorAll(".play-listed")]
  .some((list) => list.scrollHeight > list.clientHeight + 1)"""
IN_PYTHON = {path.stem: path for path in sorted(HOME.glob("tests/python_games/games/*.py"))}


@pytest.fixture(scope="module")
def varied(build_play_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for name, text in HOUSE_RULES.items():
        (folder / f"{name}.yaml").write_text(text)
    sources = {name: folder / f"{name}.yaml" for name in HOUSE_RULES} | IN_PYTHON
    return sources, build_play_site({path: [2] for path in sources.values()}) / "practice.html"


@pytest.mark.parametrize("name", [*HOUSE_RULES, *IN_PYTHON])
def test_house_rules_and_games_in_python_add_up_too(with_modules, varied, open_page, name):
    sources, path = varied
    page, seats = settled(open_page(path.as_uri())), hotdice.solve(sources[name], 2).win
    for opponent in "perfect", "simple":
        for match in with_modules(page).evaluate(PLAY_MATCHES, [name, opponent, 8]):
            split = match["split"]
            assert split["start"] == pytest.approx(seats[match["first"] != "you"], abs=TOLERANCE)
            assert sum(split.values()) == pytest.approx(match["share"], abs=TOLERANCE)


# Practice games are copied to a score sheet, with every other turn as just its points.
COPY_TO_SHEET = """async (id) => {
  const { chances, log, sheet, wholeTurn } = modules;
  const [game, found] = [await modules.open(id), []];
  const endings = await wholeTurn.endings(game);
  const whole = ({ outcome }) => outcome.kind
    ? endings.find((e) => e.outcome.kind === outcome.kind &&
        (e.outcome.points === outcome.points || !game.race)).step
    : wholeTurn.stepOfTyped(game, `${wholeTurn.pointsOf(game, outcome)}`);
  const rolled = ({ rolls }) => rolls.flatMap((roll) =>
    [log.ofRoll(roll.position.roll), roll.plays.length > 1 && log.ofPlay(roll, roll.play)]
  ).filter(Boolean);
  const after = async (turn) => (await chances.afterTurn(game, turn))?.value;
  for (let seed = 1; seed <= 5; seed++) {
    const match = new modules.Duel(game, { seed, first: "you", opponent: "simple" });
    for (await match.runOn(); !match.shares; await match.runOn()) {
      await (match.pending ? match.take(match.pending.plays[0]) : match.throwDice());
    }
    const turns = match.turns.map((turn, at) => ({
      player: turn.mover,
      steps: (at + seed) % 2 && !game.race?.piggyback ? [whole(turn)] : rolled(turn),
    }));
    const copy = await sheet.replay(game, 2, log.readTurns(log.writeTurns({ turns, tail: [] })));
    const other = endings[0]?.step ?? `${game.scores[0]}t`.replace("-", "m");
    const changed = await sheet.replay(game, 2, await sheet.corrected(copy, 0, [other]));
    const undone = await sheet.replay(game, 2, await sheet.corrected(changed, 0, turns[0].steps));
    found.push({
      scores: [match, copy.match, undone.match].map(({ scores }) => scores),
      problems: [...copy.entries, ...undone.entries].flatMap(({ problem }) => problem ?? []),
      turns: [match.turns, changed.entries].map(({ length }) => length),
      chances: await Promise.all([match, copy.match].map((m) => Promise.all(m.turns.map(after)))),
    });
  }
  return found;
}"""


def test_a_score_sheet_follows_every_game_and_a_correction_loses_nothing(
    with_modules, varied, open_page
):
    page = with_modules(settled(open_page(varied[1].as_uri())))
    for name in varied[0]:
        for found in page.evaluate(COPY_TO_SHEET, name):
            played, copied, corrected_twice = found["scores"]
            assert (found["problems"], copied, corrected_twice) == ([], played, played), name
            assert found["turns"][0] == found["turns"][1], name
            assert found["chances"][1] == pytest.approx(found["chances"][0], abs=TOLERANCE), name


@pytest.mark.parametrize("name", ["wager", "shut-the-box", "rider"])
def test_listed_plays_are_played_by_clicking(varied, open_page, usability_faults, name):
    page, listed = open_page(f"{varied[1].as_uri()}#game={name}&hints=on&seed=3", 375), 0
    while not (settled(page).get_by_role("button", name="New game").count() and listed):
        if (
            buttons := page.locator(".play-listed button, [data-key=main], [data-key=new]")
        ).count():
            listed += bool(page.locator(".play-listed").count())
            assert not page.evaluate(HIDES_PLAYS)
            click(buttons.last)
        else:
            take(page, *hinted(page))
    parts = parts_of(page)
    assert all("Played: " in text for text in page.locator(".play-worst li").all_inner_texts())
    assert listed and parts.pop("result") == pytest.approx(sum(parts.values()), abs=TOLERANCE)
    assert usability_faults(page) == []
