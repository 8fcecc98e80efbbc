"""The default endgame overrules a bank exactly where that bank is a certain loss."""

from itertools import product

import numpy as np
import pytest

from hotdice.engines.native.jit import kernel
from hotdice.model import race_view
from hotdice.model.race import BUSTS, SCORE, TURNS_LEFT, position_of
from hotdice.model.turn import BANK, Outcome
from tests.support import engine_for

FALLS = [
    {},
    {"bust_penalty": {1: 2, 2: 3}},
    {"bust_penalty": {2: 3}, "floor": 0},
    {"bust_streak": {"busts": 2, "penalty": 4}},
    {"events": {"sixes": {"faces": [6, 6], "effect": "wipe"}}, "bust_penalty": {2: 1}},
]


@kernel
def begin_turn(view, race, scoreboard, mover):
    race_view.begin_turn(view, race, race_view.SURE, scoreboard, mover)


def may_still_win(table, position, seat):
    """By the model's own rules, if everybody who has a turn left busts."""
    race = table.race
    if shares := race.shares(position):
        return shares[seat] > 0
    busts = zip(table.effects.tolist(), table.penalties.tolist(), strict=True)
    following = (race.after(position, Outcome(kind, -penalty, 0))[0] for kind, penalty in busts)
    return any(may_still_win(table, each, seat) for each in following)


@pytest.mark.parametrize("ties", ["share", "earlier"])
@pytest.mark.parametrize("falls", FALLS)
def test_a_last_turn_is_held_only_until_it_may_win(falls, ties):
    table = engine_for("greed-two-dice", rounds=2, ties=ties, **falls).table
    race, view = table.race, race_view.new_view(table.turn, table.race.shown_target, 3)
    for mover, busts, *scores in product(range(3), range(race.streak), *[(0, 2, 9)] * 3):
        scoreboard = race_view.new_scoreboard(race, 3)
        scoreboard[SCORE] = scores
        scoreboard[BUSTS] = busts
        scoreboard[TURNS_LEFT] = np.arange(3) >= mover
        begin_turn(view, race, scoreboard, mover)
        position = position_of(mover, scoreboard)
        hopeful = [
            points
            for points in range(1, 12)
            if may_still_win(table, race.after(position, Outcome(BANK, points, 0))[0], mover)
        ]
        assert view[race_view.HOLD] == hopeful[0], (mover, busts, scores)
