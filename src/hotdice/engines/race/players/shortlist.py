"""The moves that a policy's `choose` leaves open in a roll.

A shortlist is an array of its length and then its moves. Kernels keep the addresses of those that
they have asked for, under a hash of the roll and of whatever else `choose` reads.
"""

from typing import Any

import numpy as np

from hotdice.engines.native.jit import inline
from hotdice.engines.native.memory import read_int, seldom, write_int
from hotdice.engines.policy import Policy
from hotdice.engines.race.table import RaceTable
from hotdice.engines.seat import ask, context_key
from hotdice.model.arrays import Ints
from hotdice.model.race_view import POINTS
from hotdice.model.views import Turn

SLOT_BITS = 20
OF_THE_ROLL = frozenset({"hot", "state"})  # A roll's number settles these.
_SPREAD = 0x2545F4914F6CDD1D


def moves_left_open(table: RaceTable, policy: Policy, roll: int, row: int, turn: Turn) -> list[int]:
    """`turn` tells what is the same all through the turn."""
    assert policy.choose
    rolls = table.rolls
    if len(moves := range(rolls.first_move[roll], rolls.first_move[roll + 1])) < 2:
        return list(moves)
    state = table.turn.state_of(roll)
    points, hot = int(row + rolls.offset[state]) * table.race.unit, int(rolls.hot[state])
    before = turn._replace(points=points, hot=hot, state=policy.own_state(state))
    return [moves[index] for index in policy.choose(before, roll)]


@inline
def shortlist(seat: Any, view: Ints, t: int, roll: int) -> int:
    """Its address."""
    key = (roll + 1 + (t * seat.by_row << 32)) * _SPREAD
    if seat.choice_strides:
        key += context_key(seat.choice_strides, view)
    slot = 2 * (key >> 64 - SLOT_BITS & (1 << SLOT_BITS) - 1)
    if seldom(seat.shortlists == 0 or read_int(seat.shortlists, slot) != key):
        view[POINTS] = t
        address = int(np.int64(ask(seat.choose, roll)))
        if seat.shortlists == 0:
            return address
        write_int(seat.shortlists, slot, key)
        write_int(seat.shortlists, slot + 1, address)
    return read_int(seat.shortlists, slot + 1)  # type: ignore[no-any-return]
