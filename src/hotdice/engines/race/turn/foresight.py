"""A quick prediction of whether the two bounds in `points.py` can meet within the limits.

It lets hotdice refuse a game with very long turns in seconds, and not after minutes of sweeps.

The upper bound treats rolling past the cap as free of risk. So its policy may gamble on reaching
the cap. Wherever that gamble is worth more than real play, the bounds differ. At the start of the
turn they then differ by that excess, times the chance of getting there. A few short sweeps estimate
both numbers. Each estimate leans towards meeting, so a game in doubt gets its full sweeps.
"""

from math import log

import numpy as np

from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn.sweep import (
    MUST_ROLL,
    least_decay,
    longest_turn,
    plan_turn,
    reach_chances,
)

PROBES = 24


def bounds_stay_apart(table: RaceTable, cap: int, stretch: int, gap: float) -> bool:
    """Whether they would differ by more than `gap`, if the turn were followed up to `cap`."""
    if 4 * PROBES * stretch > longest_turn(table):  # The full sweeps cost little more.
        return False
    reach = reach_chances(table, 4 * stretch)
    decay = least_decay(table, reach)
    if reach[-1, 0] < 0.5 or not 0 < decay < 1:
        return False
    bonus = 2 * log(0.5 / reach[-1, 0]) / log(decay)  # about `points._free_points`
    penalty = table.largest_fall
    arriving, spacing = 1.0, cap // PROBES
    for points in range(spacing, cap - stretch, spacing):
        survival = _survival(table, points, stretch)
        arriving *= survival ** (spacing / stretch)
        if arriving * (cap + bonus) <= gap:
            break
        gamble = reach[-1, 0] * decay ** (cap - points) * (cap + bonus) - penalty
        further = stretch / (1 - survival) if survival < 1 else np.inf  # the mean still to come
        real = min(points + further, cap + table.largest_roll)
        if arriving * (gamble - real) > gap:
            return True
    return False


def _survival(table: RaceTable, points: int, stretch: int) -> float:
    """The chance that best play with these turn points neither banks nor busts for a stretch.

    A point added to the highest banks raises each value by the chance of getting to them.
    """
    bank = table.points_in(points, points + 3 * stretch + table.largest_roll)
    bust = -(table.penalties + table.race.streak_penalty).astype(float)
    plain, raised = (
        plan_turn(table, bank + extra * (bank >= points + 2 * stretch), bust)[:, 0, MUST_ROLL]
        for extra in (0, 1)
    )
    far, near = (raised - plain)[[0, stretch]]
    return float(np.clip(far / near, 0, 1)) if near > 1e-3 else 0.0
