"""How a race goes from its start, once it is known how each position's turn ends.

Both functions push probability forward through the Markov chain of `chain.py`. Lengths need the
turns to be counted, so they take one pass over all positions for each turn. Visits do not, so they
take the stages in the order of play, and one pass is then enough unless scores can fall.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hotdice.engines.native.jit import kernel
from hotdice.engines.native.memory import item
from hotdice.engines.race.solver.positions import Positions
from hotdice.engines.race.turn.outcomes import TurnDistributions
from hotdice.model.arrays import Floats, Ints

MAX_TURNS = 20_000
NEGLIGIBLE = 1e-12  # as the chance that a game is still going


class Visits(NamedTuple):
    mean: Floats  # [seat, position]: the expected number of turns that the seat plays from there
    cut_short: bool  # whether some games went on for too long to follow


def length_chances(positions: Positions, seats: Sequence[TurnDistributions]) -> list[float]:
    """The chance that the first turn ends the game, that the second does, and so on."""
    mass = np.eye(1, len(positions), positions.opening)[0]
    everywhere, over, ended = np.arange(len(positions)), positions.keys < 0, list[float]()
    nowhere = np.zeros(len(positions), np.int64)
    while mass.sum() > NEGLIGIBLE and len(ended) < MAX_TURNS:
        before, mass = mass, np.zeros(len(mass))
        _pass_on(positions, seats[len(ended) % len(seats)], everywhere, before, nowhere, mass)
        ended.append(float(mass[over].sum()))
        mass[over] = 0.0
    return ended


def visits(positions: Positions, first: TurnDistributions, second: TurnDistributions) -> Visits:
    """In a game for two.

    A plain bust often hands the same scores to the rival, whose own bust hands them back. The
    visits to such a pair of positions form a geometric series, which is summed at once.
    """
    seats, going_on = (first, second), positions.keys >= 0
    mirror = positions.after_bust[:, 0]
    is_paired = (mirror[mirror] == np.arange(len(mirror))) & going_on
    is_paired &= positions.stage[mirror] == positions.stage
    busts = np.array([ends.bust[ends.entry, 0] for ends in seats]) * is_paired
    rival_busts = busts[::-1, mirror]
    leaves = (1 - busts * rival_busts).clip(NEGLIGIBLE)
    summed = is_paired.astype(np.int64)
    mean, arrived = np.zeros((2, 2, len(positions)))
    arrived[0, positions.opening] = 1.0
    for _ in range(MAX_TURNS):
        for stage in reversed(positions.stages):
            handed_back = rival_busts[:, stage] * arrived[::-1, mirror[stage]]
            played = (arrived[:, stage] + handed_back) / leaves[:, stage]
            arrived[:, stage] = 0.0
            mean[:, stage] += played
            for seat, ends in enumerate(seats):
                _pass_on(positions, ends, stage, played[seat].copy(), summed, arrived[1 - seat])
        if arrived[:, going_on].sum() <= NEGLIGIBLE:
            break
    return Visits(mean, cut_short=bool(arrived[:, ~going_on].sum() < 1 - 1e-9))


def _pass_on(
    at: Positions, ends: TurnDistributions, where: Ints, mass: Floats, summed: Ints, after: Floats
) -> None:
    """Add to `after` where these turns lead, but for the plain busts that are `summed` already."""
    _push(at.successor, at.line, at.start, at.after_bust, ends, where, mass, summed, after)


@kernel
def _push(
    successor: Any,
    lines: Ints,
    starts: Ints,
    after_bust: Ints,
    ends: TurnDistributions,
    where: Ints,
    masses: Floats,
    summed: Ints,
    after: Floats,
) -> None:
    last = successor.shape[1] - 1
    for index, position in enumerate(where):
        mass = masses[index]
        if mass > 1e-20:
            entry, onward, start = (
                ends.entry[position],
                successor[lines[position]],
                starts[position],
            )
            for t in range(ends.first[entry], ends.stop[entry]):
                following = item(onward, min(max(0, start + t), last))
                after[following] += mass * item(ends.chance, ends.offset[entry] + t)
            for kind in range(summed[position], after_bust.shape[1]):
                after[after_bust[position, kind]] += mass * ends.bust[entry, kind]
