"""The equation in `sweep` for many positions of a race at once, a position to a vector lane.

Besides the payoff that the mover maximises, one or two more ride along with the choices made:
the chance of banking at all, or another player's share.
"""

from collections.abc import Sequence
from threading import local
from typing import Any, NamedTuple

import numpy as np

from hotdice.native.jit import Floats, Ints, inline, kernel
from hotdice.native.lanes import (
    LANES,
    add_scaled,
    all_greater,
    divide,
    if_greater,
    load,
    repeat,
    store,
)
from hotdice.native.memory import item
from hotdice.native.workers import run_together
from hotdice.press.sweep import NOISE
from hotdice.press.table import Menu, Table

CERTAIN = np.ones((1, 1))  # as a payoff, it measures the chance of banking
_scratch = local()


class Turns(NamedTuple):
    """Banking t points in turn i pays `payoff[row[i], start[i] + t]`, or the nearest entry."""

    row: Ints
    start: Ints
    floor: Ints  # the least that may be banked
    bust: Floats  # what the mover takes a bust to be worth


def best_turns(table: Table, turns: Turns, payoffs: Sequence[Floats], cores: int) -> Floats:
    """The mean of each payoff in each turn, when the mover maximises the first.

    A bust pays `turns.bust` in the first, and 0 in the others.
    """
    means, shares = np.empty((3, len(turns.row))), min(cores, -(-len(turns.row) // LANES))
    run_together(lambda share: _work(table, turns, payoffs, 1, share, shares, means), range(shares))
    return means[: len(payoffs)]


def rolling_values(table: Table, turns: Turns, payoff: Floats, width: int, cap: int) -> Floats:
    """For at most LANES turns, followed at least to `cap`: [turn, points below `width`, state]."""
    cells = _work(table, turns, [payoff], cap, 0, 1, np.empty((3, LANES)))
    rolled = cells[: 6 * width * len(table.states) : 6].T.reshape(LANES, width, -1)
    return rolled[np.argsort(np.argsort(turns.start, kind="stable"))]


def _work(
    table: Table,
    turns: Turns,
    payoffs: Sequence[Floats],
    least_cap: int,
    share: int,
    shares: int,
    means: Floats,
) -> Floats:
    """One thread's part of `means`. Returns the cells of its last batch."""
    order = np.argsort(turns.start, kind="stable")  # Lanes of like length waste least.
    length = max(payoffs[0].shape[1], int(turns.floor.max()), least_cap) + table.largest_roll
    cells, banks = _rows(length * len(table.states) * 6, length * 3)
    # One layout for every caller means one compilation.
    turns = Turns._make(map(np.ascontiguousarray, turns))
    three = tuple(np.ascontiguousarray(payoffs[channel]) for channel in (0, len(payoffs) // 2, -1))
    # From these turn points, the worth of rolling is needed only if somebody chooses to roll.
    skip_from = least_cap if table.merged.may_bank.all() else length
    game = table.merged, table.pruned, table.largest_roll
    asked = least_cap, skip_from, turns, three, len(payoffs)
    arguments = (*game, *asked, order, share, shares, cells, banks, means)
    _solve(*arguments)
    return cells


def _rows(first: int, second: int) -> tuple[Floats, Floats]:
    """Two blocks of lanes, aligned to cache lines, from memory that each thread keeps."""
    size = (first + second + 2) * LANES
    if len(getattr(_scratch, "memory", ())) < size:
        _scratch.memory = np.zeros(size)
    skip = -_scratch.memory.ctypes.data % 64 // 8
    rows = _scratch.memory[skip : skip + size - LANES].reshape(-1, LANES)
    return rows[:first], rows[first:]


@kernel
def _solve(
    merged: Menu,
    pruned: Menu,
    margin: int,
    least_cap: int,
    skip_from: int,
    turns: Turns,
    payoffs: tuple[Floats, ...],
    channels: int,
    order: Ints,
    share: int,
    shares: int,
    cells: Floats,
    banks: Floats,
    means: Floats,
) -> None:
    for first in range(share * LANES, len(order), shares * LANES):
        batch = order[first : first + LANES]
        cap = max(least_cap, payoffs[0].shape[1] - turns.start[batch[0]])
        for turn in batch:
            cap = max(cap, turns.floor[turn])
        rising_from = _gather(turns, payoffs, channels, batch, cap + margin, banks)
        bust, zero = load(banks, len(banks) - 1), repeat(0.0)
        top = bust
        for t in range(cap + margin - 1, -1, -1):
            bank = load(banks, 3 * t)
            top = if_greater(bank, top, bank, top)
            for state in range(len(merged.dice)):
                if t >= cap or (t >= skip_from and _beats_rolling(merged, state, bank, bust, top)):
                    a, b, c = bust, zero, zero
                else:
                    menu = pruned if t + 1 >= rising_from else merged
                    # A copy of the loop for each count, so that none carries an idle payoff.
                    if channels == 1:
                        a, b, c = _roll(menu, cells, t, state, bust, 1)
                    elif channels == 2:
                        a, b, c = _roll(menu, cells, t, state, bust, 2)
                    else:
                        a, b, c = _roll(menu, cells, t, state, bust, 3)
                cell = 6 * (t * len(merged.dice) + state)
                for channel, rolled in enumerate((a, b, c)):
                    if channel < channels:
                        store(cells, cell + channel, rolled)
                        kept = if_greater(a, bank, rolled, load(banks, 3 * t + channel))
                        store(cells, cell + 3 + channel, kept)
        for lane, turn in enumerate(batch):
            for channel in range(3):
                means[channel, turn] = cells[channel, lane]


@inline
def _beats_rolling(menu: Menu, state: int, bank: Any, bust: Any, top: Any) -> bool:
    """Whether banking is better in every lane, even if each roll that scores led to `top`."""
    risk = menu.bust[state] / menu.total[state]
    most = add_scaled(add_scaled(repeat(NOISE), risk, bust), 1 - risk, top)
    return all_greater(bank, most)  # type: ignore[no-any-return]


@inline
def _gather(
    turns: Turns,
    payoffs: tuple[Floats, ...],
    channels: int,
    batch: Ints,
    length: int,
    banks: Floats,
) -> int:
    """Lay out the payoffs by lane, and find the points from which more is better in every lane."""
    rising_from = 0
    for lane in range(LANES):
        turn = batch[min(lane, len(batch) - 1)]
        for channel in range(channels):
            payoff = payoffs[channel]
            row = payoff[min(turns.row[turn], len(payoff) - 1)]
            start, last = turns.start[turn], len(row) - 1
            for t in range(length):
                banks[3 * t + channel, lane] = item(row, min(start + t, last))
        for t in range(turns.floor[turn]):
            banks[3 * t, lane] = -np.inf
        for t in range(length - 1, max(1, rising_from), -1):
            if banks[3 * t - 3, lane] > banks[3 * t, lane] + NOISE:
                rising_from = t
                break
        banks[len(banks) - 1, lane] = turns.bust[turn]
    return rising_from


@inline
def _roll(menu: Menu, cells: Floats, t: int, state: int, bust: Any, channels: int) -> Any:
    states, zero = len(menu.dice), repeat(0.0)
    a, b, c = add_scaled(zero, menu.bust[state], bust), zero, zero
    for roll in range(menu.first_roll[state], menu.first_roll[state + 1]):
        first = item(menu.first_option, roll)
        cell = _cell(menu, states, t, first)
        best, rider, other = load(cells, cell), load(cells, cell + 1), load(cells, cell + 2)
        for option in range(first + 1, item(menu.first_option, roll + 1)):
            cell = _cell(menu, states, t, option)
            value = load(cells, cell)
            rider = if_greater(value, best, load(cells, cell + 1), rider)
            other = if_greater(value, best, load(cells, cell + 2), other)
            best = if_greater(value, best, value, best)
        weight = item(menu.weight, roll)
        a, b, c = (
            add_scaled(a, weight, best),
            add_scaled(b, weight, rider),
            add_scaled(c, weight, other),
        )
    total = menu.total[state]
    b, c = b if channels > 1 else zero, c if channels > 2 else zero  # LLVM drops their work.
    return divide(a, total), divide(b, total), divide(c, total)


@inline
def _cell(menu: Menu, states: int, t: int, option: int) -> int:
    node = (t + item(menu.points, option)) * states + item(menu.next_state, option)
    return 6 * node + 3 * item(menu.may_bank, option)  # type: ignore[no-any-return]
