"""Monte Carlo for keep-and-reroll games: lone turns and whole games, in one kernel."""

from functools import lru_cache
from typing import Any

import numpy as np

from hotdice.engine import blocks
from hotdice.engine.ahead import (
    UNKNOWN,
    Ahead,
    begin_round,
    ended,
    going,
    learn,
    new_ahead,
    turn_end,
    unpack,
)
from hotdice.engine.chance import (
    NEXT_ROLL,
    Sampler,
    draw_below,
    make_sampler,
    roll_dice,
    turn_counter,
)
from hotdice.engine.results import Step
from hotdice.keep import player as at
from hotdice.keep.player import NOBODY, Player
from hotdice.keep.rounds import boards
from hotdice.keep.sweep import node_after
from hotdice.keep.table import Menu, Table
from hotdice.native.jit import Ints, inline, kernel
from hotdice.native.memory import item, read_float, seldom, set_item, write_float
from hotdice.players.seat import ask, asking, recall


def turn_limit(_table: Table) -> int:
    """Rounds, after which a game counts as unfinished."""
    return 1000


@lru_cache(maxsize=8)
def _sampler(table: Table) -> Sampler:
    return make_sampler(table.menu.first_roll, table.weights)


class Simulator(blocks.Simulator):
    def __init__(self, table: Table, run: blocks.Run, thread: int) -> None:
        super().__init__(run)
        self.table, players = table, len(run.policies)
        self.view = np.zeros(len(at.FIELDS), np.int64)
        seated = {
            p: Player(table, p, self.view, players, thread) for p in dict.fromkeys(run.policies)
        }
        self.seats = [seated[policy] for policy in run.policies]
        self.records = np.array([seat.record for seat in self.seats])
        self.standing = np.zeros((2, players), np.int64)
        dice = table.rules.dice
        self.ahead = new_ahead(players, (table.start + 1) * dice, len(table.weights), dice - 1)
        # Only the solver's play needs every earlier score.
        levels = boards(len(table.scores), players)[0] if any(p.plan for p in seated) else []
        self.larger = np.zeros((len(levels), *(levels[-1].larger.shape if levels else (0, 0))), int)
        for seat, level in enumerate(levels):
            self.larger[seat, : len(level.larger)] = level.larger

    def play(self, keys: Any, games: int, trace_from: int, trace: Ints) -> int:
        table, limit = self.table, self.run.turn_limit or turn_limit(self.table)
        with asking(self.seats):
            return _play(
                *(table.menu, _sampler(table), self.larger, self.records, self.view),
                *(self.ahead, self.standing, limit, keys),
                *(self.outcomes[:games], self.lengths[:games], trace_from, trace),
            )

    def step(self, row: list[int]) -> Step:
        game, turn, seat, roll, option, points, banked, score = row
        faces, keep = tuple(sorted(self.table.faces[roll])), self.table.keeps[option]
        action: Any = "bank" if banked else "roll"
        return Step(game + 1, turn + 1, seat + 1, faces, keep, points, action, score)


@inline
def _choose(menu: Menu, seat: Any, memo: int, view: Ints, node: int, roll: int) -> int:
    cell = item(menu.first_cell, node) + roll
    option = read_float(memo, cell) if seat.cells else np.nan
    if option != option:
        view[at.NODE], view[at.ROLL] = node, roll
        option = ask(seat.decide, 0)
        if seat.cells:
            write_float(memo, cell, option)
    return int(option)


@inline
def _reseat(order: Ints, made: Ints, counter: Any) -> None:
    """Worst score first: a shuffle, then a stable sort, leaves equal scores in random order."""
    for last in range(len(order) - 1, 0, -1):
        other = draw_below(last + 1, counter + np.uint64(last) * NEXT_ROLL)
        order[last], order[other] = order[other], order[last]
    for end in range(1, len(order)):
        for seat in range(end, 0, -1):
            if made[order[seat]] > made[order[seat - 1]]:
                order[seat], order[seat - 1] = order[seat - 1], order[seat]


@kernel
def _play(
    menu: Menu,
    sampler: Sampler,
    larger: Ints,
    seats: Any,
    view: Ints,
    ahead: Ahead,
    standing: Ints,
    limit: int,
    keys: Any,
    outcomes: Ints,
    lengths: Ints,
    trace_from: int,
    trace: Ints,
) -> int:
    order, made = standing[0], standing[1]  # players by seat, and ranks by player
    players, round_, traced = len(seats), 0, 0
    for game in range(len(outcomes)):
        turns, best, leader, tied = 0, NOBODY, 0, True
        while tied and turns < limit * players:
            if turns:
                _reseat(order, made, turn_counter(keys[players], round_))
            begin_round(ahead, sampler, seats, keys, round_)
            best, tied, board, first_round = NOBODY, False, 0, turns == 0
            for place in range(players):
                mover = place if first_round else item(order, place)
                end = turn_end(ahead, mover, round_)
                if seldom(end == UNKNOWN or game >= trace_from):
                    view[at.TO_BEAT], view[at.TIED], view[at.BOARD] = best, tied, board
                    view[at.TO_COME], view[at.GAME] = players - 1 - place, game
                    counter = turn_counter(keys[mover], round_)
                    log = (trace, traced, game >= trace_from, (game, turns, mover))
                    end, traced = _turn(menu, sampler, seats[mover], view, ahead, counter, log)
                rank, turns = unpack(end)[0], turns + 1
                set_item(order, place, mover)
                set_item(made, mover, rank)
                if best == NOBODY or rank <= best:
                    best, leader, tied = rank, mover, rank == best
                if len(larger):
                    board = larger[place, board, rank]
            round_ += 1
        outcomes[game] = menu.node_points[best] if players == 1 else 0 if tied else 1 << leader
        lengths[game] = turns
    return traced


@inline
def _turn(
    menu: Menu, sampler: Sampler, seat: Any, view: Ints, ahead: Ahead, counter: Any, log: Any
) -> tuple[int, int]:
    """Play a turn roll by roll. It ends with its rank."""
    trace, traced, tracing, (game, turns, mover) = log
    start = len(menu.node_dice) - 1
    node, dice, position, view[at.ROLLS] = start, menu.node_dice[start], 0, 1
    memo = recall(seat, view)
    while True:
        roll = roll_dice(sampler, dice - 1, counter)
        option = _choose(menu, seat, memo, view, node, roll)
        node, dice = node_after(menu, node, option), item(menu.left, option)
        after = start - node + seat.counts_rolls * view[at.ROLLS] * (start + 1)
        move = going(after, dice - 1) if dice else ended(node, 0)
        if seat.learns:
            learn(ahead, mover, position, roll, move)
        if seldom(tracing):
            points = menu.node_points[node]
            row = (game, turns, mover, roll, option, points, int(dice == 0), points)
            traced = blocks.record(trace, traced, row)
        if not dice:
            return move, traced
        position, counter = after, counter + NEXT_ROLL
        view[at.ROLLS] += 1
        if seat.counts_rolls:
            memo = recall(seat, view)
