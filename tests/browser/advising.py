"""Random positions, and the advisor's answers to them beside the engine's."""

import random
from functools import partial
from urllib.parse import urlencode

import pytest

import hotdice
from hotdice.engines.choosing import choose_engine
from hotdice.engines.race.export import WINDOW
from hotdice.model.race import EQUAL_TURNS, LAST_TURN, PLAY_ON, ROUNDS
from hotdice.rules import KeepRules
from hotdice.study.folder import Study
from tests.support import seeds

# Chances are exported to 12 digits, and a turn is followed until 1e-10 of the stake is left.
TOLERANCE = 1e-9
HEADLINES = {
    "exact": "Best:",
    "approximate": "Near-best:",
    "estimate": "Near-best:",
    "points": "Best for points:",
}
CERTAIN = {"win": "1", None: "0", "loss": "-1"}
FOLLOW_LINKS = """async (links) => {
  const root = document.getElementById("advisor");
  const answers = [];
  for (const link of links) {
    await new Promise((resolve) => {
      const watcher = new MutationObserver(() => {
        if (root.ariaBusy === "false") resolve(watcher.disconnect());
      });
      watcher.observe(root, { attributeFilter: ["aria-busy"] });
      location.hash = link;
    });
    const rows = [...root.querySelectorAll("tbody tr")].map((row) => ({ ...row.dataset }));
    answers.push({ rows, verdict: root.querySelector(".play-verdict").textContent });
  }
  return answers;
}"""


def some_roll(rng, turn, state):
    # Even chances, so that the rare faces of loaded dice are tried as much as the others.
    return list(turn.names.shown(turn.faces[rng.choice(turn.rolls(state))]))


def press_position(rng, engine, players):
    table, race, turn = engine.table, engine.table.race, engine.model.turn
    state = rng.choice([number for number, each in enumerate(turn.states) if each.dice])
    position = {"roll": some_roll(rng, turn, state), "hot": list(turn.states[state].hot)}
    position |= {"state": label} if (label := turn.states[state].label) else {}
    usual = table.rolls.regular and not race.piggyback
    row = rng.choice([rng.randrange(8), rng.randrange(30), *[WINDOW, 1500] * usual])
    row *= not table.fixed_points[state]
    position["turn"] = race.unit * (row + int(table.rolls.offset[state]))
    position["busts"] = [rng.randrange(race.streak) for _ in range(players)]
    if race.seats_differ:  # The roller's seat must have this state's dice.
        seat = race.first_states.index(turn.states[state].start) + 1
        if seat > players > 1:
            return press_position(rng, engine, players)
        position["seat"] = seat
    if players == 1:
        return position
    lowest = max(race.floor, -10) if table.has_penalties else 0
    highest = race.target or 9
    scores = [rng.choice([0, *rng.choices(range(lowest, highest), k=4)]) for _ in range(players)]
    if race.ends_exactly:
        if position["turn"] > race.unit * (race.target - lowest):
            return press_position(rng, engine, players)
        # Mostly near the target, where the rule bites.
        highest = min(race.target - 1, race.target - position["turn"] // race.unit)
        scores[0] = max(lowest, highest - rng.choice([0, 1, 2, 4, 7, race.target]))
    if race.ending in (EQUAL_TURNS, ROUNDS):
        position.setdefault("seat", rng.randint(1, players))
    follows_in_round = race.finishes_round and position["seat"] > 1
    if race.rounds:
        position["round"] = rng.randint(min(2, race.rounds), race.rounds)
    elif race.ties == PLAY_ON and not race.seats_differ and rng.random() < 0.2:
        position["seat"] = min(2, position.get("seat", 2))
        scores, position["play_off"] = [race.target + 1, race.target + position["seat"]], True
        position["busts"] = position["busts"][:2]
    elif (race.ending == LAST_TURN or follows_in_round) and rng.random() < 0.3:
        has_moved = players - position["seat"] + 1 if follows_in_round else 1
        score, leader = race.target + rng.randrange(30), rng.randrange(has_moved, players)
        scores[leader], position["busts"][leader] = score, 0
    position["opened"] = [rng.randrange(2) * table.has_penalties for _ in scores]
    return position | {"scores": [score * race.unit for score in scores]}


def keep_position(rng, engine, players):
    table, turn, state, points, kept = engine.table, engine.model.turn, 0, 0, []
    for _ in range(rng.randrange(3)):
        move = rng.choice(turn.moves(rng.choice(turn.rolls(state))))
        if turn.rolls(move.state):
            state, points, kept = move.state, points + move.points, [*kept, *move.keep]
    position = {"roll": some_roll(rng, turn, state), "players": players, "turn": points}
    position |= {"state": label} if (label := turn.states[state].label) else {}
    position |= {"kept": kept} if isinstance(engine.game.rules, KeepRules) else {}
    # Mostly the better scores, so that ties come up.
    pool = table.scores[: rng.choice([3, 12, None])]
    return position | {"scores": rng.choices(pool, k=rng.randrange(players))}


def engines_advice(source, position):
    """A rule file's state goes by the dice kept."""
    given = {
        key: value for key, value in position.items() if key != "state" or "kept" not in position
    }
    return hotdice.advise(source, **given)


def link_to(name, position):
    fields = {k: ",".join(map(str, v)) if isinstance(v, list) else v for k, v in position.items()}
    fields.pop("kept", None)
    fields |= {"playoff": 1} if fields.pop("play_off", False) else {}
    return urlencode({"game": name} | fields)


def random_positions(source, players, seed, count):
    engine, rng = choose_engine(Study.find(None).game(source)), random.Random(seed)
    draw = press_position if engine.game.rules.family == "press-your-luck" else keep_position
    return [draw(rng, engine, players) for _ in seeds(count)]


def assert_advice_equal(page, name, source, drawn):
    """`page` is the advisor, and `name` the id there of the game at `source`."""
    names = choose_engine(Study.find(None).game(source)).model.turn.names

    def faces_in(text):
        return names.shown(tuple(int(face) for face in text.split(",") if face))

    # Neighbours share a sweep, which saves seconds in the largest game.
    positions = {link_to(name, each): each for each in sorted(drawn, key=lambda p: p["turn"])}
    answers = page.evaluate(FOLLOW_LINKS, list(positions))
    for (link, position), answer in zip(positions.items(), answers, strict=True):
        plays = engines_advice(source, position)
        expected = {(p.keep, p.name, p.state, p.action): p.value for p in plays}
        shown = {
            (faces_in(row["keep"]), row["name"], row["state"], row["action"]): float(row["value"])
            for row in answer["rows"]
        }
        close = partial(pytest.approx, rel=TOLERANCE, abs=TOLERANCE)
        headline = HEADLINES["exact" if plays and plays[0].certain == "win" else plays.basis]
        headline = {None: headline, "win": "This roll wins"}.get(plays.ending, "Bust")
        assert answer["verdict"].startswith(headline), link
        assert shown == close(expected), link
        assert [row["certain"] for row in answer["rows"]] == [CERTAIN[p.certain] for p in plays], (
            link
        )
        assert list(shown.values()) == close(list(expected.values())), link
