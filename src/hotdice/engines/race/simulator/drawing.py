"""A solver's turns, drawn whole from their distributions.

Rolling a turn out needs a plan for its position. In a large game those are too many to hold, and
each costs far more to find than to play.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hotdice.engines.ahead import ended
from hotdice.engines.native.chance import Counter, draw
from hotdice.engines.native.jit import inline
from hotdice.engines.native.lanes import LANES
from hotdice.engines.native.memory import read_float, read_int
from hotdice.engines.race.players.optimal import planner_of, positions_of
from hotdice.engines.race.players.seat import RaceSeat
from hotdice.engines.race.simulator.turn import dice_of
from hotdice.engines.race.solver.frames import Frame, pack
from hotdice.engines.race.solver.near_best import Duels, NearBest, crowd_number, no_duels
from hotdice.engines.race.solver.planner import Planner
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn.outcomes import TurnDistributions
from hotdice.engines.seat import ask
from hotdice.model import race_view as at
from hotdice.model.arrays import Ints

PLAN_BYTES = 1 << 29  # If the plans of all situations take more, turns are drawn.
NEGLIGIBLE = 1e-9  # Rarer parts of a turn are left out, far below what a sample could show.
BANKS, FIRST, STOP, BUSTS, ENTRY_WORDS = range(5)


class Guide(NamedTuple):
    """What it takes to number a situation inside the kernel."""

    frame: Frame
    keys: Ints
    duels: Duels
    codes: Ints  # by kind


class _Index:
    """Where each situation's distribution lies in memory. It is found when first needed."""

    def __init__(self, planner: Planner) -> None:
        self.planner, self.held = planner, list[TurnDistributions]()
        self.entries = np.zeros((planner.situations, ENTRY_WORDS), np.int64)
        if planner.stored:
            self._enter(np.arange(planner.situations), planner.stored)

    def fill(self, number: int) -> float:
        block = self.planner.block(number // LANES)
        self._enter(block, self.planner.distributions(block, NEGLIGIBLE))
        return 0.0

    def _enter(self, numbers: Ints, ends: TurnDistributions) -> None:
        self.held.append(ends)
        entry, entries = ends.entry, self.entries
        entries[numbers, BANKS] = ends.chance.ctypes.data + 8 * ends.offset[entry]
        entries[numbers, FIRST], entries[numbers, STOP] = ends.first[entry], ends.stop[entry]
        # Last, since another thread takes this as the sign that the entry is whole.
        entries[numbers, BUSTS] = ends.bust.ctypes.data + ends.bust.strides[0] * entry


_index = lru_cache(maxsize=2)(_Index)


def seat_drawers(table: RaceTable, players: Sequence[RaceSeat], width: int, always: bool) -> Guide:
    """Have planners draw their turns: `always`, or else only if their plans would not fit."""
    frame = Frame(table.race, len(players), 0, 0, 0, 0, by_deficit=True)
    guide = Guide(frame, np.zeros(0, np.int64), no_duels(), dice_of(table).codes)
    for player in dict.fromkeys(players):
        planner = planner_of(player.policy)
        if positions := positions_of(player.policy):
            guide, field = guide._replace(frame=positions.frame, keys=positions.keys), at.POSITION
        elif isinstance(planner, NearBest):
            guide, field = guide._replace(duels=planner.duels), at.CROWD
        else:
            continue
        player.record["situation"] = field
        if planner and (always or 24 * planner.situations * width * len(table.states) > PLAN_BYTES):
            index = _index(planner)
            player.draw_from(index.entries, index.fill)
    return guide


@inline
def note_situations(guide: Guide, seat: Any, view: Ints, scoreboard: Ints, mover: int) -> None:
    if seat.situation == at.POSITION:
        key, low, high = pack(guide.frame, scoreboard, mover), 0, len(guide.keys)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if guide.keys[middle] <= key else (low, middle)
        view[at.POSITION] = low
    elif seat.situation == at.CROWD:
        view[at.CROWD] = crowd_number(guide.duels, scoreboard, mover)


@inline
def draw_turn(guide: Guide, seat: Any, view: Ints, counter: Counter) -> int:
    entry = seat.drawn + 8 * ENTRY_WORDS * view[seat.situation]
    if not read_int(entry, BUSTS):
        ask(seat.fill, view[seat.situation])
    left, end = (draw(counter) >> np.uint64(11)) * 2.0**-53, 0
    for kind, code in enumerate(guide.codes):
        chance = read_float(read_int(entry, BUSTS), kind)
        left, end = left - chance, ended(0, code) if chance else end
        if left < 0:
            return end
    for t in range(read_int(entry, FIRST), read_int(entry, STOP)):
        left, end = left - read_float(read_int(entry, BANKS), t), ended(2 * t + 1, 0)
        if left < 0:
            break
    return end
