"""What a press-your-luck strategy sees, and the array in which kernels keep it."""

import numpy as np

from hotdice.native.jit import Ints, inline
from hotdice.players.views import Turn
from hotdice.press.table import Terms

FIELDS = (
    *Turn._fields,
    *("state", "game"),
    *("floor", "hold", "stop", "won"),  # turn points in units: see `begin_turn`
    *("situation0", "situation1", "situation2"),  # see `note_situation`
)
POINTS, DICE, ROLLS, HOT, SCORE, BEST_RIVAL, TARGET, PLAYERS, BUSTS = range(9)
CAN_BANK, LAST_TURN, TO_COME = range(9, 12)
STATE, GAME, FLOOR, HOLD, STOP, WON, SITUATION = range(12, 19)

OWN, SURE, RACE = range(3)
ENDGAMES = {"own": OWN, "sure": SURE, "race": RACE}
NEVER = 1 << 60
NOT_LAST = -1  # as a count of players to come


def new_view(terms: Terms, players: int) -> Ints:
    view = np.zeros(len(FIELDS), np.int64)
    view[TARGET], view[PLAYERS] = terms.shown_target, players
    return view


def as_turn(view: Ints) -> Turn:
    fields = view[:STATE].tolist()
    fields[CAN_BANK], fields[LAST_TURN] = bool(fields[CAN_BANK]), bool(fields[LAST_TURN])
    return Turn._make(fields)


@inline
def begin_turn(
    view: Ints, terms: Terms, endgame: int, scores: Ints, seat: int, to_come: int, opened: bool
) -> None:
    """Describe a turn's start, with the turn points at which the choice is not the policy's.

    Below `floor` the rules forbid banking. Below `hold` the endgame does; from `stop` it banks;
    and from `won` a bank wins for certain.
    """
    score, best = scores[seat], -NEVER if len(scores) > 1 else 0
    for rival in range(len(scores)):
        if rival != seat:
            best = max(best, scores[rival])
    floor = terms.min_bank if opened else terms.opening
    hold, stop, won = floor, NEVER, NEVER
    if len(scores) > 1 and endgame != OWN:
        if to_come == NOT_LAST:
            goal, certain = terms.target - score, not terms.last_turn_ending
        else:
            goal, certain = best - score + 1, to_come == 0
            hold = max(floor, goal if endgame == RACE else goal - 1)
        stop = goal if certain or endgame == RACE else NEVER
        won = goal if certain else NEVER
    view[SCORE], view[BEST_RIVAL] = score * terms.unit, best * terms.unit
    view[LAST_TURN], view[TO_COME] = to_come != NOT_LAST, max(0, to_come)
    view[FLOOR], view[HOLD], view[STOP], view[WON] = floor, hold, stop, won


@inline
def note_situation(view: Ints, scores: Ints, seat: int, to_come: int) -> None:
    """All that best play to win depends on, for up to three players.

    Normally that is the scores in playing order. In a last turn it is how far behind the mover
    and the next to come are (doubled, plus 1 if yet to open), and how many share the lead.
    """
    players, best, leaders = len(scores), 0, 0
    for score in scores:
        leaders = leaders + (score == best) if score <= best else 1
        best = max(best, score)
    for place in range(3):
        score = scores[(seat + place) % players] if place < players else 0
        if to_come != NOT_LAST:
            score = 2 * (best - score) + (score == 0) if place <= to_come else 0
        view[SITUATION + place] = score
    if to_come != NOT_LAST:
        view[SITUATION + 2] = leaders
