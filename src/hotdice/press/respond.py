"""One player's best response when the others' play is fixed."""

import numpy as np

from hotdice.native.jit import Floats, Ints
from hotdice.native.workers import Progress
from hotdice.press.batch import CERTAIN, best_turns
from hotdice.press.race import Race

REPLY_SETTLED = 1e-9  # a reply to a bust's worth that is this far out loses less than this a turn


def best_reply(
    race: Race,
    payoff: Floats,
    positions: Ints,
    base: Floats,
    again: Floats,
    cores: int,
    guess: Floats,
) -> Floats:
    """The mover's best value v in each position, where a bust is worth `base + again * v`.

    `again` is the chance that all the rivals bust too. This is policy iteration for one player,
    so it rises to the optimum and stops. `guess` is a first idea of v.
    """
    values, active = np.zeros(len(positions)), np.arange(len(positions))
    bust, first = base + again * guess, True
    while len(active):
        turns = race.turns(positions[active], bust)
        value, banks = best_turns(race.table, turns, [payoff, CERTAIN], cores)
        banked = value + (1 - banks) * (base[active] - bust)
        found = banked / np.maximum(banks + (1 - banks) * (1 - again[active]), 1e-300)
        rose = first | (found > values[active] + 1e-14)
        values[active] = np.clip(found, values[active], 1)
        actual = base[active] + again[active] * values[active]
        moving = rose & (abs(actual - bust) > REPLY_SETTLED) & (found <= 1)
        active, bust, first = active[moving], actual[moving], False
    return values


def gains_from_deviating(
    race: Race,
    after: Floats,
    assumed: Floats,
    banking: Floats,
    cores: int,
    progress: Progress | None,
) -> tuple[float, float]:
    """The most that one of three players can gain alone: from the start, and from anywhere."""
    deviator = after.copy()  # [k]: the share of one who sits k places on and plays the best reply
    done = 0
    for cycles in race.cycles:
        positions = cycles.ravel()
        turns = race.turns(positions, assumed[positions])
        _, *rival_banks = best_turns(race.table, turns, [after[0], *deviator[1:]], cores)
        as_next, as_last = np.reshape(rival_banks, (2, *cycles.shape))
        busts = 1 - banking[cycles]
        base = _ahead(as_last, 1) + _ahead(busts, 1) * _ahead(as_next, 2)
        again = _ahead(busts, 1) * _ahead(busts, 2)
        base, again, guess = base.ravel(), again.ravel(), race.shares(after, positions)[0]
        mover = best_reply(race, deviator[0], positions, base, again, cores, guess)
        mover = mover.reshape(cycles.shape)
        as_next = as_next + busts * _ahead(mover, 1)
        as_last = as_last + busts * _ahead(as_next, 1)
        race.place(deviator, positions, np.reshape([mover, as_next, as_last], (3, -1)))
        done += cycles.size
        if progress:
            progress((1 + min(1, done / len(assumed))) / 2)
    gains = (deviator - after)[:, :, : race.target]
    return max(0.0, float(gains[:, 0, 0].max())), max(0.0, float(gains.max()))


def _ahead(by_rotation: Floats, busts: int) -> Floats:
    return np.roll(by_rotation, -busts, axis=0)
