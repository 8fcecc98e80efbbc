"""The lab's compiler and solver, held equal to hotdice's own."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict
from functools import cache
from math import inf
from typing import Literal, get_args, get_origin

import pytest
import yaml

import hotdice
from hotdice.engines.choosing import choose_engine
from hotdice.engines.race.surveys.game import head_starts
from hotdice.engines.race.surveys.turn import thresholds
from hotdice.files.browser_data import letters
from hotdice.paths import HOME
from hotdice.report.lab import for_the_lab, lab_can_express
from hotdice.research.records.benchmarks import benchmarks_of
from hotdice.rules import BustStreak, Combo, PressRules, load_game, rules_in_words, with_rule
from hotdice.rules.combos import Event
from hotdice.rules.loading import FAMILIES
from hotdice.rules.words import exceptions, score_lines
from tests.browser.advising import assert_advice_equal, engines_advice, random_positions
from tests.browser.driving import settled
from tests.browser.random_rules import random_rules
from tests.support import THOROUGH

pytestmark = pytest.mark.xdist_group("lab")

BUILT_IN = {
    path.stem: path
    for path in sorted(HOME.glob("data/games/*.yaml"))
    if lab_can_express(load_game(path).rules.model_dump())
}
SEEDS = 300 if THOROUGH else 60
TRIED = SEEDS if THOROUGH else 20
QUICK_STEPS = 3e8 if THOROUGH else 5e7  # by the lab's estimate: a second or two, or far less
POINTS, CHANCE = 1e-9, 1e-8  # The lab's iteration stops at changes of 1e-10.
TOO_LARGE = {"zilch", "facebook-farkle", "ten-thousand"}  # to solve to win in a browser

SOLVE = """([given, toWin, forClass]) => {
  const { format, yaml, compile, solverFor } = modules;
  const answer = {};
  try {
    answer.code = format.encode(format.check(JSON.parse(given)));
    const rules = answer.rules = format.decode(answer.code);
    answer.file = yaml.text(rules);
    const solved = solverFor(rules);
    Object.assign(answer, { game: solved.file("game"), findings: solved.findings() });
    answer.graph = compile(rules).states.map(({ rolls }) => rolls.map((roll) => [
      roll.dice, roll.weight, roll.wipes, roll.wins,
      roll.moves.map(({ keep, points, next, mayStop }) => [keep, points, next, mayStop]),
    ]));
    if (forClass) answer.benchmarks = solved.file("benchmarks");
    if (toWin) answer.win = solved.toWin(() => {}).found;
  } catch (error) {
    if (!(error instanceof modules.Problem)) throw error;
    Object.assign(answer, { problem: error.message, tooLarge: error.tooLarge });
  }
  return JSON.stringify(answer);
}"""


@pytest.fixture(scope="module")
def solve(browser, with_modules):
    """`solve(rules as JSON, to_win, for_class)`, by the worker's modules in a page of their own."""
    page = with_modules(browser.new_page())
    yield lambda rules, to_win=False, for_class=False: json.loads(
        page.evaluate(SOLVE, [json.dumps(for_the_lab(rules)), to_win, for_class])
    )
    page.close()


def as_json(source):
    return load_game(source).rules.model_dump(mode="json")


def written(rules, folder):
    (path := folder / "drawn.yaml").write_text(yaml.safe_dump(rules, sort_keys=False))
    return path


def graph_of(turn):
    def roll(n):
        moves = [[letters(m.keep), m.points, m.state, m.may_stop] for m in turn.moves(n)]
        return [letters(turn.faces[n]), turn.weight[n], turn.wipes[n], turn.wins[n], moves]

    return [[roll(n) for n in turn.rolls(state)] for state in range(len(turn.states))]


def assert_same_rules(lab, source, folder):
    rules = load_game(source).rules
    assert lab["rules"] == for_the_lab(as_json(source))  # with every key, and each default
    (downloaded := folder / "downloaded.yaml").write_text(lab["file"], encoding="utf-8")
    assert as_json(downloaded) == as_json(source)
    assert list(load_game(downloaded).rules.events) == list(rules.events)


def assert_same_turn(lab, source):
    engine, game, findings = choose_engine(load_game(source)), lab["game"], lab["findings"]
    rules, turn = engine.game.rules, engine.model.turn
    assert game["rules"] == rules_in_words(rules)
    assert game["exceptions"] == list(exceptions(rules))
    assert [state[:4] for state in game["states"]] == [
        [state.dice, list(state.hot), state.label, state.penalty] for state in turn.states
    ]
    assert lab["graph"] == graph_of(turn)
    assert findings["mean"] == pytest.approx(hotdice.solve(source).mean, rel=POINTS, abs=POINTS)

    chances = Counter()
    for score, chance in findings["scores"]:
        chances[score] += chance
    assert chances.total() == pytest.approx(1, abs=POINTS)
    if game.get("race", {}).get("streak", 1) == 1:  # With a streak, the lab mixes its turns.
        pdf = Counter(hotdice.evaluate(source, "optimal-points").pdf)
        assert max(abs(pdf[score] - chances[score]) for score in pdf | chances) < POINTS
    if isinstance(rules, PressRules):
        lines = [line._asdict() | {"example": list(line.example)} for line in score_lines(rules)]
        assert game["combos"] == lines
        limits = [row for row in thresholds(engine.table.alone) if not row["hot"]]
        assert [(n["dice"], n["from"], n["single"]) for n in findings["banking"][0]] == [
            (row["dice"], row["bank_from"], row["single"]) for row in limits
        ]


def assert_same_win(lab, source):
    solved, found = hotdice.solve(source, 2, cores=1), lab["win"]
    allowed = CHANCE + solved.error + found.get("doubt", 0)
    assert found["share"] == pytest.approx(solved.win[0], abs=allowed)
    if fairest := found.get("headStart"):
        table = choose_engine(load_game(source)).table
        shares = {row["head_start"]: row["share"] for row in head_starts(table, fairest["seat"])}
        start = [fairest["points"] * (seat == fairest["seat"]) for seat in (0, 1)]
        given = choose_engine(with_rule(load_game(source), "head_start", start)).solve_win(
            2, cores=1
        )
        assert fairest["share"] == pytest.approx(given.win[0], abs=allowed + given.error)
        assert abs(fairest["share"] - 0.5) <= min(abs(n - 0.5) for n in shares.values()) + allowed
        assert (shares[0] - 0.5) * (1 if fairest["seat"] else -1) >= -allowed


def assert_same_benchmarks(lab, source):
    def assert_close(ours, theirs):
        ours, theirs = Counter(dict(ours)), Counter(dict(theirs))
        assert max(abs(ours[value] - theirs[value]) for value in ours | theirs) < POINTS

    ours = lab["benchmarks"]
    theirs = json.loads(json.dumps(asdict(benchmarks_of(choose_engine(load_game(source))))))
    for own, other in zip(ours.pop("strategies"), theirs.pop("strategies"), strict=True):
        assert_close(own.pop("chances"), other.pop("chances"))
        assert own == other | {"rolls": pytest.approx(other["rolls"], rel=POINTS)}
    for measure, chances in theirs.pop("never_banking").items():
        assert_close(ours["never_banking"].pop(measure), chances)
    assert_close(ours.pop("faces"), theirs.pop("faces"))
    assert ours == theirs | {"never_banking": {}}


def crawls(rules, findings):
    """With so many busts, or a loss on average, a race to a target can last millions of turns."""
    return "target" in rules and (findings["bust"] > 0.9 or findings["mean"] < 0)


@cache
def sift(solve, seed):
    """The seed's first rules that are quick to solve to win, and those refused on the way."""
    refused = []
    for rules in random_rules(seed):
        lab = solve(rules)
        verdict = lab["game"]["toWin"] if "game" in lab else lab
        if verdict.get("steps", inf) <= QUICK_STEPS and not crawls(rules, lab["findings"]):
            return rules, refused
        if "steps" not in verdict and not verdict.get("tooLarge"):
            refused.append(rules)
    raise AssertionError("there are always more")


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_turns_are_the_same(solve, name, tmp_path):
    for_class = THOROUGH or name != "ten-thousand"  # Its benchmarks take seconds.
    lab = solve(as_json(BUILT_IN[name]), for_class=for_class)
    if for_class:
        assert_same_benchmarks(lab, BUILT_IN[name])
    assert_same_rules(lab, BUILT_IN[name], tmp_path)
    assert_same_turn(lab, BUILT_IN[name])
    assert bool(lab["game"]["toWin"].get("tooLarge")) == (name in TOO_LARGE)


@pytest.mark.parametrize("name", sorted(BUILT_IN.keys() - TOO_LARGE))
def test_built_in_games_are_won_the_same(solve, name, tmp_path):
    rules = as_json(BUILT_IN[name])
    if not THOROUGH:  # At their own lengths, these games take eight minutes between them.
        if rules.get("rounds"):
            rules["rounds"] = 2
        elif name.startswith("greed") or name == "farkle":
            rules["target"] = rules["target"] // 5
    assert_same_win(solve(rules, to_win=True), written(rules, tmp_path))


@pytest.mark.parametrize("seed", range(TRIED))
def test_random_rules_are_solved_or_refused_alike(solve, seed, tmp_path):
    rules, refused = sift(solve, seed)
    for each in refused:
        with pytest.raises(hotdice.HotdiceError):
            hotdice.solve(written(each, tmp_path), 2, cores=1)
    source, lab = written(rules, tmp_path), solve(rules, to_win=True, for_class=True)
    assert_same_rules(lab, source, tmp_path)
    assert_same_benchmarks(lab, source)
    assert_same_turn(lab, source)
    if "exactly the target" in lab.get("problem", ""):  # Only solving shows that nobody can win.
        with pytest.raises(hotdice.HotdiceError, match="exactly the target"):
            hotdice.solve(source, 2, cores=1)
    else:
        assert_same_win(lab, source)


def has_advice(source, position):
    """Without a `floor` each solver sets its own, and neither is exact near it."""
    rules = load_game(source).rules
    if (
        isinstance(rules, PressRules)
        and rules.floor is None
        and min(position.get("scores", [0])) < 0
    ):
        return False
    try:
        engines_advice(source, position)
    except hotdice.HotdiceError as error:
        if "cannot arise" not in str(error):
            raise
        return False
    return True


@pytest.mark.parametrize("seed", range(TRIED // 10))
def test_the_advisor_plays_random_rules_as_hotdice_does(solve, lab_site, open_page, seed, tmp_path):
    rules, _ = sift(solve, seed)
    source, name = written(rules, tmp_path), f"lab.{solve(rules)['code']}"
    page = settled(open_page(lab_site / "advisor.html"))
    for players in 1, 2:
        drawn = [n for n in random_positions(source, players, seed, 10) if has_advice(source, n)]
        assert drawn
        assert_advice_equal(page, name, source, drawn)


def words_in(annotation):
    """The keywords that a field of this type may hold."""
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    return {word for part in get_args(annotation) for word in words_in(part)}


def test_the_random_rules_use_every_key_and_keyword(solve):
    """So a key that only hotdice knows fails here, or else above, where the lab refuses it."""
    given = defaultdict(list)
    for seed in range(SEEDS):
        rules, _ = sift(solve, seed)
        given[FAMILIES[rules["family"]]].append(rules)
        given[Combo] += rules.get("combos", {}).values()
        given[Event] += rules.get("events", {}).values()
        given[BustStreak].append(rules.get("bust_streak", {}))
    for model, files in given.items():
        for key, field in model.model_fields.items():
            if key == "seats":  # The lab leaves out the games that have any.
                continue
            used = [file[key] for file in files if key in file]
            assert any(value != field.default for value in used), (model, key)
            assert all(word in (*used, field.default) for word in words_in(field.annotation)), key


@pytest.mark.parametrize("name", ["greed", "threes"])
def test_the_lab_has_no_keyword_of_its_own(solve, name):
    rules = as_json(BUILT_IN[name])
    for key, field in FAMILIES[rules["family"]].model_fields.items():
        if key != "family" and get_origin(field.annotation) is Literal:
            offered = solve(rules | {key: "other"})["problem"].partition("one of ")[2]
            assert set(offered.removesuffix(".").split(", ")) == words_in(field.annotation)


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("greed", {"dice": 11}, "from 1 to 10"),
        ("greed", {"colour": "red"}, "cannot have the key “colour”"),
        ("greed", {"target": None}, "which score is the target"),
        ("greed", {"rounds": 3}, "no number of rounds"),
        ("greed", {"ending": "rounds", "target": None}, "how many turns"),
        ("greed", {"head_start": [0, 100]}, "less than the target"),
        ("greed", {"floor": 5}, "lowest score"),
        ("greed", {"weights": [1, 2]}, "each of the 6 sides"),
        ("greed", {"weights": [0] * 6}, "Every weight is zero"),
        ("greed", {"weights": [1, 1, 1, 1, 1, 1e-7]}, "too fine"),
        ("greed", {"labels": {1: "2"}}, "both 2 and 1"),
        ("greed", {"labels": {1: "a,b"}}, "Commas"),
        ("greed", {"combos": {"a": {"faces": [7], "points": 1}}}, "have no 7"),
        ("greed", {"combos": {"a": {"dice": 2, "total": 13, "points": 1}}}, "add up to 13"),
        ("greed", {"combos": {"a": {"faces": [1], "alike": [2], "points": 1}}}, "in one way"),
        ("greed", {"combos": {"a": {"faces": [1], "points": 1, "hot": True}}}, "To be hot"),
        ("greed", {"combos": {"a": {"alike": [5], "points": 1}}}, "No roll ever scores"),
        ("greed", {"combos": {"a": {"dice": 1, "points": 1}}}, "for ever"),
        ("greed", {"combos": {"a": {"faces": [1], "points": 0}}}, "is worth 0"),
        ("farkle", {"ending": "exact", "target": 1010}, "exactly 1,010"),
        ("greed", {"dice": 10, "sides": 20}, "too many"),
        ("threes", {"qualifiers": [1]}, "highest score must win"),
        ("threes", {"events": {"a": {"alike": [2], "effect": "bust"}}}, "wins at once"),
    ],
)
def test_what_hotdice_refuses_the_lab_refuses_plainly(solve, name, changes, message, tmp_path):
    rules = as_json(BUILT_IN[name]) | changes
    with pytest.raises(hotdice.HotdiceError):
        hotdice.solve(written(rules, tmp_path))
    lab = solve(rules)
    assert message in lab["problem"]
    assert not lab.get("tooLarge")  # which would point to the command line
