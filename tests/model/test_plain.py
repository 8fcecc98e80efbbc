"""The fast paths against the plain solver, which is their specification."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from pytest import approx

from hotdice.errors import EndlessError
from hotdice.model.pot import Pot
from hotdice.model.race import TURNS_LEFT, UNLIMITED, Race
from hotdice.rules import PressRules
from hotdice.solver import plain, race
from hotdice.solver.sweep import rare_points
from tests.oracle import games
from tests.race.test_penalties import with_floor
from tests.support import COIN, engine_for

few = settings(max_examples=settings().max_examples // 3)
CLOSE = 1e-9


def assert_races_agree(engine, players, longest):
    fast = race.solved(engine.table, players)
    for position, shares in plain.solve(engine.model, players, longest).items():
        scoreboard = np.roll(position.scoreboard, -position.mover, axis=1)
        if position.mover >= 0 and scoreboard[TURNS_LEFT, 0] == UNLIMITED:
            found = fast.shares[:, fast.positions.find(scoreboard[None])[0]]
            assert found == approx(np.roll(shares, -position.mover), abs=fast.summary.error + CLOSE)


@pytest.mark.slow
@few
@given(games.races(players=2) | with_floor(2))
def test_races_for_two(rules):
    engine = engine_for(rules)
    longest = rare_points(engine.table, 1e-11) + 1
    assume(longest < 60 and engine.table.race.target - min(0, rules.floor or 0) < 8)
    assert_races_agree(engine, 2, longest)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "changes"),
    [
        (3, {"target": 2, "ending": "last-turn", "weights": [9, 1]}),
        (3, {"target": 2, "bust_penalty": {1: 1}, "floor": -1, "weights": [1, 1]}),
        (4, {"target": 3}),
        (5, {"target": 2}),
    ],
)
def test_races_for_more(players, changes):
    engine = engine_for("pig", **COIN | {"weights": [3, 1]} | changes)
    assert_races_agree(engine, players, longest=8 if "ending" in changes else changes["target"] + 1)


@few
@given(games.keep_games(max_dice=2, max_sides=3))
def test_pots_for_two(rules):
    engine = engine_for(rules)
    shares = plain.solve(engine.model, 2, longest=100)[engine.model.match.start(2)]
    assert engine.solve_win(2).win == approx(shares, abs=CLOSE)


@pytest.mark.slow
def test_a_pot_for_three():
    engine = engine_for("threes", dice=2, sides=3)
    shares = plain.solve(engine.model, 3, longest=100)[engine.model.match.start(3)]
    assert engine.solve_win(3).win == approx(shares, abs=CLOSE)


def test_a_pressing_turn_can_play_for_a_pot():
    """With one flip each the seats are alike. With more, the second knows what to beat."""
    model = replace(engine_for("pig", **COIN, weights=[1, 2]).model, match=Pot(sign=1))
    assert plain.solve(model, 2, longest=1)[model.match.start(2)] == approx([0.5, 0.5])
    assert plain.solve(model, 2, longest=6)[model.match.start(2)][0] < 0.5


def test_a_finite_turn_can_run_a_race():
    """One die of 1 or 2, to 2: the first wins with a 2, or when the second rolls a 1 too."""
    model = engine_for("threes", values={}, dice=1, sides=2).model
    model = replace(model, match=Race(unit=1, target=2, shown_target=2))
    assert plain.solve(model, 2, longest=9)[model.match.start(2)] == approx([0.75, 0.25])


def test_shares_that_do_not_settle_are_an_error(monkeypatch):
    monkeypatch.setattr(plain, "MAX_PASSES", 2)
    with pytest.raises(EndlessError):
        plain.solve(engine_for("pig", **COIN, target=2).model, 2, longest=2)


@pytest.mark.slow
def test_a_turn_rolls_on_for_a_win_at_once_however_far_it_leads():
    combos = {"six": {"faces": [6], "points": 6}, "nothing": {"nothing": 2, "points": 3}}
    rules = {"name": "Sudden", "family": "press-your-luck", "dice": 2, "combos": combos}
    rules |= {"events": {"blank": {"nothing": 2, "effect": "win"}}, "ending": "rounds", "rounds": 2}
    engine = engine_for(PressRules(**rules, weights=[1, 1, 0, 2, 0, 1], head_start=[3, 0]))
    shares = plain.solve(engine.model, 2, longest=44)[engine.model.match.start(2)]
    assert engine.solve_win(2).win == approx(shares, abs=1e-9)
