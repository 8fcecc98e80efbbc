"""Zombie Dice with yellow dice and a highest score, by value iteration that shares no code."""

from itertools import product

import numpy as np
from numba import njit

GOAL = 13
ROLLS = np.array([(roll.count(0), roll.count(1)) for roll in product(range(3), repeat=3)])


@njit
def _turn(banking):
    """The chance to win from its start, given that of banking each number of brains."""
    most = len(banking) - 1
    worth = np.zeros((most + 1, 3))
    for brains in range(most, -1, -1):
        for shotguns in range(2, -1, -1):
            total, changes = 0.0, 0
            for more, shot in ROLLS:
                after = min(brains + more, most)
                if after > brains or shot:
                    changes += 1
                    total += banking[0] if shotguns + shot > 2 else worth[after, shotguns + shot]
            worth[brains, shotguns] = max(banking[brains], total / changes)
    return worth[0, 0]


@njit
def first_share(cap):
    """The second player wins if both reach the cap."""
    wins, change = np.zeros((2, cap + 1, cap + 1)), 1.0  # by seat, own score and the rival's
    while change > 1e-14:
        before = wins.copy()
        for seat, own, rival in np.ndindex(wins.shape):
            if own == rival == cap:
                wins[seat, own, rival] = seat
            elif seat == 0 and max(own, rival) >= GOAL and own != rival:
                wins[seat, own, rival] = own > rival
            else:
                wins[seat, own, rival] = _turn(1 - wins[1 - seat, rival, own:])
        change = np.abs(wins - before).max()
    return wins[0, 0, 0]
