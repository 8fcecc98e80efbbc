"""The equation in `sweep` for many turns of a race at once, a turn to a vector lane.

A backward pass finds the best play. A forward pass then follows it, to find how the turn ends.

A turn is followed up to a cap, past which it is banked as soon as the rules allow. That costs at
most the best chance of getting there, times the spread of the payoffs from there on.
"""

from threading import local
from typing import Any, NamedTuple

import numpy as np

from hotdice.model.arrays import Floats, Ints
from hotdice.native.jit import inline, kernel, subroutine
from hotdice.native.lanes import (
    LANES,
    add,
    add_scaled,
    all_greater,
    any_greater,
    divide,
    if_greater,
    load,
    repeat,
    store,
)
from hotdice.native.memory import item
from hotdice.native.workers import run_together
from hotdice.solver.grouping import Groups, Layout, layout_of
from hotdice.solver.outcomes import TurnDistributions
from hotdice.solver.sweep import LONGEST_REACH, NOISE, reach_from_start
from hotdice.solver.transitions import Table

EXACT = 1e-15  # as a tolerance
_memory = local()


class Turns(NamedTuple):
    """Banking t points in turn i pays `worth[successor[row[i], start[i] + t]]`.

    Past either end of a row, its nearest entry stands.
    """

    worth: Floats
    successor: Any
    row: Ints
    start: Ints
    least: Ints  # that may be banked
    bust: Floats  # [turn, kind]: what the mover takes a bust to be worth
    tolerance: Floats  # by turn: what the cap may cost, and again a dip in the payoffs

    def length(self, table: Table, width: int = 0) -> int:
        """No turn is followed to these points."""
        longest = max(self.successor.shape[1] - self.start.min(), self.least.max(), width, 1)
        return int(longest) + table.largest_roll

    def later(self, points: int, width: int) -> "Turns":
        """The rest of one turn that has these points, for payoffs up to `width` more and beyond."""
        first = self.start[0] + points
        most = max(1, min(self.successor.shape[1] - first, width + LONGEST_REACH))
        row = self.successor[self.row[0]].take(first + np.arange(most), mode="clip")
        zero, least = np.zeros(1, np.int64), (self.least - points).clip(0)
        return self._replace(successor=row[None], row=zero, start=zero, least=least)

    def banks(self, width: int) -> Floats:
        """[turn, points]: the payoff, or -inf where banking is forbidden."""
        t = np.arange(width)
        columns = (self.start[:, None] + t).clip(0, self.successor.shape[1] - 1)
        payoffs = self.worth[self.successor[self.row[:, None], columns]]
        return np.where(t >= self.least[:, None], payoffs, -np.inf)


class Request(NamedTuple):
    order: Ints
    reach: Floats  # by points: the best chance that a turn adds so many
    width: int  # turn points for which the worth of rolling is wanted
    known: Floats  # by turn: its distribution is wanted only if its value is more than this
    negligible: float  # a cell that is less likely than this is not followed
    values: Floats
    distributions: TurnDistributions


class Scratch(NamedTuple):
    """Arrays of lanes, and `solved_at`."""

    cells: Floats  # the worth of each cell of the `Layout`
    mass: Floats  # the chance of getting there; all zero between turns
    bank: Floats  # by turn points
    bust: Floats  # by kind
    banked: Floats  # by turn points
    busted: Floats  # by kind
    ceiling: Floats  # by state: rolling is worth no more than this
    groups: Floats
    rolled: Floats  # by turn points below `width`, and state
    solved_at: Ints  # by family: the turn points for which `groups` holds its groups


def blank_distributions(table: Table, turns: Turns) -> TurnDistributions:
    return TurnDistributions.blank(len(turns.row), turns.length(table), len(table.penalties))


def best_turns(
    table: Table,
    turns: Turns,
    distributions: TurnDistributions,
    cores: int = 1,
    known: Floats | None = None,
    negligible: float = 0.0,
) -> Floats:
    """The value of each turn. How it ends is written into `distributions`."""
    count = len(turns.row)
    known = np.full(count, -np.inf) if known is None else known
    request = _request(table, turns, 0, known, negligible, distributions)
    shares = min(cores, -(-count // LANES))
    run_together(lambda share: _work(table, turns, request, share, shares), range(shares))
    return request.values


def rolling_values(table: Table, turns: Turns, width: int) -> Floats:
    """For at most LANES turns: [turn, turn points below `width`, state]."""
    nothing, never = TurnDistributions.blank(0, 0, 0), np.full(len(turns.row), np.inf)
    request = _request(table, turns, width, never, 0.0, nothing)
    rolled = _work(table, turns, request, 0, 1).rolled.T.reshape(LANES, width, -1)
    return rolled[np.argsort(request.order)]


def _request(
    table: Table,
    turns: Turns,
    width: int,
    known: Floats,
    negligible: float,
    distributions: TurnDistributions,
) -> Request:
    order = np.argsort(turns.start, kind="stable")  # Lanes of like length waste least.
    reach, values = reach_from_start(table, width > 0), np.empty(len(order))
    return Request(order, reach, width, known, negligible, values, distributions)


def _work(table: Table, turns: Turns, request: Request, share: int, shares: int) -> Scratch:
    layout, states, kinds = layout_of(table), len(table.states), turns.bust.shape[1]
    length = turns.length(table, request.width)
    groups = max(len(layout.merged.first_roll), len(layout.pruned.first_roll))
    cells = length * layout.cells
    sizes = cells, cells, length, kinds, length, kinds, states, groups, request.width * states
    arrays = (_lanes(name, rows) for name, rows in zip(Scratch._fields, sizes, strict=False))
    scratch = Scratch._make((*arrays, np.empty(states, np.int64)))
    _solve(layout, turns, request, share, shares, scratch)
    return scratch


def _lanes(name: str, rows: int) -> Floats:
    """Aligned to cache lines, in memory that each thread keeps."""
    if len(getattr(_memory, name, ())) <= rows:
        memory = np.zeros((rows + rows // 4 + 2) * LANES)
        skip = -memory.ctypes.data % 64 // 8
        setattr(_memory, name, memory[skip : skip - LANES].reshape(-1, LANES))
    held: Floats = getattr(_memory, name)
    return held[:rows]


@kernel
def _solve(
    layout: Layout, turns: Turns, request: Request, share: int, shares: int, scratch: Scratch
) -> None:
    for first in range(share * LANES, len(request.order), shares * LANES):
        batch, cap = request.order[first : first + LANES], max(1, request.width)
        for turn in batch:
            cap = max(cap, _cap(turns, request, turn))
        rising_from = _gather(turns, batch, cap + layout.largest_roll, scratch)
        _backward(layout, scratch, cap, rising_from, request.width)
        wanted = False
        for lane, turn in enumerate(batch):
            request.values[turn] = scratch.cells[layout.forced[0], lane]
            wanted |= request.values[turn] > request.known[turn]
        if wanted:
            end = _forward(layout, scratch, cap, rising_from, request.negligible)
            for lane, turn in enumerate(batch):
                _write(scratch, lane, end, request.distributions, turn)


@inline
def _cap(turns: Turns, request: Request, turn: int) -> int:
    row, start = turns.successor[turns.row[turn]], turns.start[turn]
    cap: int = len(row) - 1 - start
    low = high = turns.worth[row[-1]]
    while cap > max(1, turns.least[turn]):
        payoff = item(turns.worth, item(row, max(0, start + cap - 1)))
        low, high = min(low, payoff), max(high, payoff)
        beyond = min(max(0, cap - 1 - request.width), len(request.reach) - 1)
        if request.reach[beyond] * (high - low) > turns.tolerance[turn]:
            break
        cap -= 1
    return max(cap, int(turns.least[turn]))


@inline
def _gather(turns: Turns, batch: Ints, length: int, scratch: Scratch) -> int:
    """Lay out the payoffs by lane, and find the points from which more is better in every lane."""
    rising_from, bank = 0, scratch.bank
    for lane in range(LANES):
        turn = batch[min(lane, len(batch) - 1)]
        row, start = turns.successor[turns.row[turn]], turns.start[turn]
        for t in range(length):
            bank[t, lane] = item(turns.worth, item(row, min(max(0, start + t), len(row) - 1)))
        for t in range(max(1, turns.least[turn])):
            bank[t, lane] = -np.inf
        lowest = np.inf
        for t in range(length - 1, max(1, rising_from), -1):
            lowest = min(lowest, bank[t, lane])
            if bank[t - 1, lane] > lowest + max(NOISE, turns.tolerance[turn]):
                rising_from = t
                break
        for kind in range(len(scratch.bust)):
            scratch.bust[kind, lane] = turns.bust[turn, kind]
    return rising_from


@subroutine
def _backward(layout: Layout, scratch: Scratch, cap: int, rising_from: int, width: int) -> None:
    states, cells, top = len(layout.forced), scratch.cells, repeat(0.0)
    for kind in range(len(scratch.bust)):
        top = _higher(top, load(scratch.bust, kind))
    for state in range(states):
        scratch.solved_at[state] = -1
        store(scratch.ceiling, state, repeat(np.inf))
    for t in range(cap + layout.largest_roll - 1, -1, -1):
        bank, row, rising = load(scratch.bank, t), t * layout.cells, t + 1 >= rising_from
        top = _higher(top, bank)
        for state in range(states):
            forced = item(layout.forced, state)
            if t >= cap:
                store(cells, row + state, bank)
                if forced:
                    store(cells, row + forced, _escaping(layout, scratch, state, bank))
            elif t >= width and not forced and _must_bank(layout, scratch, state, t, top, rising):
                store(cells, row + state, bank)
            else:
                rolled = _roll(
                    layout, layout.pruned if rising else layout.merged, scratch, t, state
                )
                store(scratch.ceiling, state, rolled)
                store(cells, row + state, _higher(rolled, bank))
                if forced:
                    store(cells, row + forced, rolled)
                if t < width:
                    store(scratch.rolled, t * states + state, rolled)


@inline
def _higher(first: Any, second: Any) -> Any:
    return if_greater(second, first, second, first)


@inline
def _escaping(layout: Layout, scratch: Scratch, state: int, bank: Any) -> Any:
    worth = add_scaled(repeat(0.0), layout.escape[state, -1], bank)
    for kind in range(len(scratch.bust)):
        worth = add_scaled(worth, layout.escape[state, kind], load(scratch.bust, kind))
    return worth


@inline
def _must_bank(layout: Layout, scratch: Scratch, state: int, t: int, top: Any, rising: bool) -> Any:
    """Whether a bound shows that banking is better in every lane.

    No roll that scores leads to more than the `top` payoff. And where more points are better,
    rolling is worth no more than it was with more of them.
    """
    bank, risk = load(scratch.bank, t), layout.bust[state] / layout.total[state]
    if rising and all_greater(bank, add(load(scratch.ceiling, state), repeat(NOISE))):
        return True
    most = add_scaled(repeat(NOISE), risk, load(scratch.bust, item(layout.kind, state)))
    return all_greater(bank, add_scaled(most, 1 - risk, top))


@inline
def _roll(layout: Layout, groups: Groups, scratch: Scratch, t: int, state: int) -> Any:
    bust = load(scratch.bust, item(layout.kind, state))
    total = add_scaled(repeat(0.0), item(layout.bust, state), bust)
    family = item(groups.family, state)
    if item(scratch.solved_at, family) != t:
        scratch.solved_at[family] = t
        for group in range(item(groups.first_group, family), item(groups.first_group, family + 1)):
            worth = repeat(0.0)
            for roll in range(item(groups.first_roll, group), item(groups.first_roll, group + 1)):
                best = _best(groups, scratch.cells, t * layout.cells, roll)
                worth = add_scaled(worth, item(groups.weight, roll), best)
            store(scratch.groups, group, worth)
    for use in range(item(groups.first_use, state), item(groups.first_use, state + 1)):
        worth = load(scratch.groups, item(groups.group, use))
        total = add_scaled(total, item(groups.times, use), worth)
    return divide(total, item(layout.total, state))


@inline
def _best(groups: Groups, cells: Floats, row: int, roll: int) -> Any:
    first = item(groups.first_move, roll)
    best = load(cells, row + item(groups.step, first))
    for move in range(first + 1, item(groups.first_move, roll + 1)):
        best = _higher(best, load(cells, row + item(groups.step, move)))
    return best


@subroutine
def _forward(
    layout: Layout, scratch: Scratch, cap: int, rising_from: int, negligible: float
) -> int:
    """Fill `banked` and `busted`, and return the turn points that no lane reached."""
    zero, t, end = repeat(0.0), 0, 1
    for kind in range(len(scratch.busted)):
        store(scratch.busted, kind, zero)
    for group in range(len(scratch.groups)):
        store(scratch.groups, group, zero)
    store(scratch.mass, layout.forced[0], repeat(1.0))
    while t < end:
        groups, moving = layout.pruned if t + 1 >= rising_from else layout.merged, False
        store(scratch.banked, t, zero)
        for state in range(len(layout.forced)):
            rolling = _decide(layout, scratch, t, state)
            if t >= cap:
                _escape(layout, scratch, t, state, rolling)
            elif any_greater(rolling, repeat(negligible)):
                _spread(layout, groups, scratch, state, rolling)
                moving = True
        if moving:
            _move(groups, scratch, t * layout.cells)
            end = t + layout.largest_roll + 1
        t += 1
    return end


@inline
def _decide(layout: Layout, scratch: Scratch, t: int, state: int) -> Any:
    """Take the chance of being in this state, bank what banks, and return what rolls."""
    zero, cell, bank = repeat(0.0), t * layout.cells + state, load(scratch.bank, t)
    mass, rolling = load(scratch.mass, cell), zero
    if any_greater(mass, zero):
        kept = add_scaled(zero, 1 - NOISE, load(scratch.cells, cell))
        rolling = if_greater(kept, bank, mass, zero)
        _add_to(scratch.banked, t, 1.0, if_greater(kept, bank, zero, mass))
        store(scratch.mass, cell, zero)
    forced = item(layout.forced, state)
    if forced:
        rolling = add(rolling, load(scratch.mass, t * layout.cells + forced))
        store(scratch.mass, t * layout.cells + forced, zero)
    return rolling


@inline
def _add_to(array: Floats, row: int, weight: float, value: Any) -> None:
    store(array, row, add_scaled(load(array, row), weight, value))


@inline
def _escape(layout: Layout, scratch: Scratch, t: int, state: int, rolling: Any) -> None:
    if item(layout.forced, state):
        _add_to(scratch.banked, t, layout.escape[state, -1], rolling)
        for kind in range(len(scratch.busted)):
            _add_to(scratch.busted, kind, layout.escape[state, kind], rolling)


@inline
def _spread(layout: Layout, groups: Groups, scratch: Scratch, state: int, rolling: Any) -> None:
    part = divide(rolling, item(layout.total, state))
    _add_to(scratch.busted, item(layout.kind, state), item(layout.bust, state), part)
    for use in range(item(groups.first_use, state), item(groups.first_use, state + 1)):
        _add_to(scratch.groups, item(groups.group, use), item(groups.times, use), part)


@inline
def _move(groups: Groups, scratch: Scratch, row: int) -> None:
    """Pass each roll's chance to the first of its best moves."""
    zero, cells = repeat(0.0), scratch.cells
    for group in range(len(groups.first_roll) - 1):
        part = load(scratch.groups, group)
        if not any_greater(part, zero):
            continue
        store(scratch.groups, group, zero)
        for roll in range(item(groups.first_roll, group), item(groups.first_roll, group + 1)):
            best, left = _best(groups, cells, row, roll), part
            for move in range(item(groups.first_move, roll), item(groups.first_move, roll + 1)):
                cell = row + item(groups.step, move)
                taken = if_greater(best, load(cells, cell), zero, left)
                if any_greater(taken, zero):
                    _add_to(scratch.mass, cell, item(groups.weight, roll), taken)
                    left = if_greater(taken, zero, zero, left)
                    if not any_greater(left, zero):
                        break


@inline
def _write(scratch: Scratch, lane: int, end: int, found: TurnDistributions, turn: int) -> None:
    """The chances are scaled to sum to 1, since some may have been too small to follow."""
    row, first, stop, total = found.row[turn], 0, 0, 0.0
    for kind in range(len(scratch.busted)):
        total += scratch.busted[kind, lane]
    for t in range(1, end):
        if scratch.banked[t, lane]:
            first, stop, total = first or t, t + 1, total + scratch.banked[t, lane]
    found.first[row], found.stop[row] = first, stop
    for t in range(first, stop):
        found.chance[found.offset[row] + t] = scratch.banked[t, lane] / total
    for kind in range(len(scratch.busted)):
        found.bust[row, kind] = scratch.busted[kind, lane] / total
