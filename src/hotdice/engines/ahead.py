"""Turns played ahead of their games, a thousand at a time, from moves that a policy made before.

A turn played alone leaves the processor waiting: each roll needs the last, and nobody can predict
when the turn ends. But a policy that reads no scores makes the same move in the same position of
almost any turn. So each move is written down when it is first made, and a seat's next turns are
rolled together through that table, with no branch that depends on the dice.

A turn that meets an unknown move, or that the scores turn out to bear on, is played again in the
ordinary way. Its draws depend on its number alone, so the table changes no result.
"""

from typing import Any, NamedTuple

import numpy as np

from hotdice.engines.native.chance import (
    NEXT_ROLL,
    Sampler,
    draw,
    roll_dice,
    roll_for,
    turn_counter,
)
from hotdice.engines.native.jit import CPU_FEATURES, inline, subroutine
from hotdice.engines.native.memory import item, seldom, set_item
from hotdice.model.arrays import Ints

TURNS = 1024
# Without AVX-512, a separate loop lists the unfinished turns, so that no store's address has to
# wait for a look-up. On a Zen 3, that rolls the turns of Greed 1.5 times as fast.
LISTS_AS_IT_ROLLS = "+avx512dq" in CPU_FEATURES
MAX_MOVES = 1 << 21
UNKNOWN = 0
_LOW_BITS = 22
_GOING, _ENDED = -(1 << 63), 1 << 62


class Ahead(NamedTuple):
    moves: Ints  # [seat, position, roll]: `going`, `ended` or UNKNOWN. Position 0 starts a turn
    ends: Ints  # [seat, round modulo TURNS]
    unfinished: Ints  # scratch
    words: Any  # scratch
    first_states: Ints  # by seat: the sampler's state in which its turns start


def new_ahead(players: int, positions: int, rolls: int) -> Ahead:
    moves = np.zeros((players, max(1, min(positions, MAX_MOVES // rolls)), rolls), np.int64)
    ends = np.zeros((players, TURNS), np.int64)
    scratch = np.zeros(TURNS, np.int64), np.zeros(TURNS, np.uint64)
    return Ahead(moves, ends, *scratch, np.zeros(players, np.int64))


@inline
def going(position: int, state: int) -> int:
    """A move after which the sampler's `state` is rolled from `position`."""
    return _GOING | position << _LOW_BITS | state


@inline
def ended(large: int, small: int) -> int:
    """A move that ends the turn, with two numbers that say how."""
    return _ENDED | large << _LOW_BITS | small


@inline
def unpack(move: int) -> tuple[int, int]:
    return (move & _ENDED - 1) >> _LOW_BITS, move & (1 << _LOW_BITS) - 1


@inline
def learn(ahead: Ahead, seat: int, position: int, roll: int, move: int) -> None:
    room = ahead.moves.shape[1]
    if position < room and (move > 0 or unpack(move)[0] < room):
        ahead.moves[seat, position, roll] = move


@inline
def starts_batch(round_: int) -> bool:
    """Whether this is the first of the TURNS rounds that are played together."""
    return round_ & TURNS - 1 == 0


@inline
def begin_round(ahead: Ahead, sampler: Sampler, seats: Any, keys: Any, round_: int) -> None:
    """Rounds are numbered through a whole block of games, and must begin in order."""
    if seldom(starts_batch(round_)):
        for seat in range(len(seats)):
            if seats[seat].learns:
                _roll_together(ahead, sampler, seat, turn_counter(keys[seat], round_))


@inline
def turn_end(ahead: Ahead, seat: int, round_: int) -> int:
    """The move that ends the seat's turn in this round, or UNKNOWN."""
    return item(ahead.ends, seat * TURNS + (round_ & TURNS - 1))  # type: ignore[no-any-return]


@subroutine
def _roll_together(ahead: Ahead, sampler: Sampler, seat: int, counter: Any) -> None:
    moves, ends, unfinished = ahead.moves[seat], ahead.ends[seat], ahead.unfinished
    rolls, left, first = moves.shape[1], len(ends), going(0, ahead.first_states[seat])
    for lane in range(left):
        ends[lane], unfinished[lane] = first, lane
    while left:
        rolling, left = left, 0
        for index in range(rolling):  # A loop of its own hashes several draws at once.
            ahead.words[index] = draw(turn_counter(counter, unfinished[index]))
        for index in range(rolling):
            lane = item(unfinished, index)
            position, state = unpack(item(ends, lane))
            roll = roll_for(sampler, state, item(ahead.words, index))
            if seldom(roll < 0):
                roll = roll_dice(sampler, state, turn_counter(counter, lane))
            move = item(moves, position * rolls + roll)
            set_item(ends, lane, move)
            if LISTS_AS_IT_ROLLS:
                left = _list_if_going(unfinished, left, lane, move)
        if not LISTS_AS_IT_ROLLS:
            for index in range(rolling):
                lane = item(unfinished, index)
                left = _list_if_going(unfinished, left, lane, item(ends, lane))
        counter += NEXT_ROLL


@inline
def _list_if_going(unfinished: Ints, listed: int, lane: int, move: int) -> int:
    """Returns the list's new length. The lane is written either way, which needs no branch."""
    set_item(unfinished, listed, lane)
    return listed + (move < 0)
