"""A race: banked points add up until somebody reaches the target.

The rules are the functions below, which change a *scoreboard* in place: an array with a column for
each seat. They keep to what Numba can compile, so that the kernels run this very code.
"""

from typing import NamedTuple

import numpy as np

from hotdice.model.arrays import Ints
from hotdice.model.turn import Outcome

# The rows of a scoreboard.
SCORE, BUSTS, OPENED, TURNS_LEFT = ROWS = range(4)
UNLIMITED = -1  # as turns left
OVER = -1  # as the next to move
NO_FLOOR = -(1 << 60)


class RacePosition(NamedTuple):
    mover: int
    scoreboard: tuple[tuple[int, ...], ...]


class Race(NamedTuple):
    """Scores are counted in units."""

    unit: int  # in points
    target: int
    shown_target: int  # in points, as the rules give it
    last_turn_ending: bool = False
    min_bank: int = 0
    opening: int = 0  # the least first bank, `min_bank` included
    streak: int = 1  # busts in a row that cost `streak_penalty`
    streak_penalty: int = 0
    floor: int = NO_FLOOR

    def alone(self) -> "Race":
        """The rules of a lone turn, which has no game score."""
        return self._replace(opening=self.min_bank, floor=NO_FLOOR)

    def start(self, players: int) -> RacePosition:
        scoreboard = np.zeros((len(ROWS), players), np.int64)
        scoreboard[OPENED], scoreboard[TURNS_LEFT] = self.opening <= self.min_bank, UNLIMITED
        return position_of(0, scoreboard)

    def mover(self, position: RacePosition) -> int:
        return position.mover

    def score(self, position: RacePosition, seat: int) -> int:
        return position.scoreboard[SCORE][seat]

    def least_bank(self, position: RacePosition) -> int:
        return least_bank(self, np.array(position.scoreboard), position.mover)

    def after(self, position: RacePosition, outcome: Outcome) -> list[RacePosition]:
        scoreboard, banked = np.array(position.scoreboard), outcome.kind == "bank"
        mover = end_turn(self, scoreboard, position.mover, banked, outcome.points)
        return [position_of(mover, scoreboard)]

    def shares(self, position: RacePosition) -> list[float] | None:
        if position.mover != OVER:
            return None
        scoreboard = np.array(position.scoreboard)
        return split_win(winners(scoreboard), scoreboard.shape[1])


def position_of(mover: int, scoreboard: Ints) -> RacePosition:
    return RacePosition(int(mover), tuple(map(tuple, scoreboard.tolist())))


def least_bank(race: Race, scoreboard: Ints, mover: int) -> int:
    return race.min_bank if scoreboard[OPENED, mover] else race.opening


def end_turn(race: Race, scoreboard: Ints, mover: int, banked: bool, points: int) -> int:
    """Enter an `Outcome`, and return the seat that moves next."""
    score_turn(race, scoreboard, mover, banked, points)
    players = scoreboard.shape[1]
    if scoreboard[TURNS_LEFT, mover] != UNLIMITED:
        scoreboard[TURNS_LEFT, mover] -= 1
    elif scoreboard[SCORE, mover] >= race.target:
        for seat in range(players):
            scoreboard[TURNS_LEFT, seat] = race.last_turn_ending and seat != mover
    following = mover + 1 if mover + 1 < players else 0
    return following if scoreboard[TURNS_LEFT, following] else OVER


def score_turn(race: Race, scoreboard: Ints, mover: int, banked: bool, points: int) -> None:
    busts = 0 if banked else scoreboard[BUSTS, mover] + 1
    if busts == race.streak:
        busts, points = 0, points - race.streak_penalty
    scoreboard[SCORE, mover] = max(scoreboard[SCORE, mover] + points, race.floor)
    scoreboard[BUSTS, mover] = busts
    scoreboard[OPENED, mover] |= banked


def winners(scoreboard: Ints) -> int:
    """A bit for each seat with the highest score."""
    best, seats = scoreboard[SCORE, 0], 0
    for seat in range(scoreboard.shape[1]):
        if scoreboard[SCORE, seat] > best:
            best, seats = scoreboard[SCORE, seat], 0
        seats |= int(scoreboard[SCORE, seat] == best) << seat
    return seats


def split_win(seats: int, players: int) -> list[float]:
    return [(seats >> seat & 1) / max(1, seats.bit_count()) for seat in range(players)]
