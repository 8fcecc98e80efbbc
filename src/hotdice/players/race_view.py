"""What a strategy sees in a race, and the array in which kernels keep it."""

import numpy as np

from hotdice.model import race as rules
from hotdice.model.arrays import Ints
from hotdice.model.race import TURNS_LEFT, UNLIMITED, Race
from hotdice.native.jit import inline
from hotdice.players.views import Turn

FIELDS = (
    *Turn._fields,
    *("state", "game", "mover"),
    *("least", "hold", "stop", "won"),  # turn points in units: see `begin_turn`
    *("position", "crowd"),  # the numbers of situations, for `Optimal` and `NearBest`
)
POINTS, DICE, ROLLS, HOT, SCORE, BEST_RIVAL, TARGET, PLAYERS, BUSTS = range(9)
CAN_BANK, LAST_TURN, TO_COME = range(9, 12)
STATE, GAME, MOVER, LEAST, HOLD, STOP, WON, POSITION, CROWD = range(12, 21)

OWN, SURE, RACE = range(3)
ENDGAMES = {"own": OWN, "sure": SURE, "race": RACE}
NEVER = 1 << 60


def new_view(race: Race, players: int) -> Ints:
    view = np.zeros(len(FIELDS), np.int64)
    view[TARGET], view[PLAYERS] = race.shown_target, players
    return view


def new_scoreboard(race: Race, players: int, busts: int = 0) -> Ints:
    scoreboard = np.array(race.start(players).scoreboard)
    scoreboard[rules.BUSTS] = busts
    return scoreboard


def as_turn(view: Ints) -> Turn:
    fields = view[:STATE].tolist()
    fields[CAN_BANK], fields[LAST_TURN] = bool(fields[CAN_BANK]), bool(fields[LAST_TURN])
    return Turn._make(fields)


@inline
def begin_turn(view: Ints, race: Race, endgame: int, scoreboard: Ints, mover: int) -> None:
    """Describe a turn's start, with the turn points at which the choice is not the policy's.

    Below `least` the rules forbid banking. Below `hold` the endgame does; from `stop` it banks;
    and from `won` a bank wins for certain.
    """
    players, score = scoreboard.shape[1], scoreboard[rules.SCORE, mover]
    best, to_come = -NEVER if players > 1 else 0, 0
    for rival in range(players):
        if rival != mover:
            best = max(best, scoreboard[rules.SCORE, rival])
            to_come += scoreboard[TURNS_LEFT, rival] > 0
    last_turn = scoreboard[TURNS_LEFT, mover] != UNLIMITED
    least = rules.least_bank(race, scoreboard, mover)
    hold, stop, won = least, NEVER, NEVER
    if players > 1 and endgame != OWN:
        if last_turn:
            goal, certain = best - score + 1, to_come == 0
            hold = max(least, goal if endgame == RACE else goal - 1)
        else:
            goal, certain = race.target - score, not race.last_turn_ending
        stop = goal if certain or endgame == RACE else NEVER
        won = goal if certain else NEVER
    view[SCORE], view[BEST_RIVAL] = score * race.unit, best * race.unit
    view[BUSTS], view[MOVER] = scoreboard[rules.BUSTS, mover], mover
    view[LAST_TURN], view[TO_COME] = last_turn, to_come
    view[LEAST], view[HOLD], view[STOP], view[WON] = least, hold, stop, won
