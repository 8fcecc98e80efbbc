"""Monte Carlo for keep-and-reroll games: lone turns and whole games, in one kernel."""

from functools import lru_cache
from typing import Any

import numpy as np

from hotdice.engine import blocks
from hotdice.engine.chance import Generator, Sampler, draw_below, make_sampler, roll_dice
from hotdice.engine.jit import Ints, inline, kernel
from hotdice.engine.native import item, read_float, write_float
from hotdice.engine.results import Step
from hotdice.engine.seat import ask, asking, recall
from hotdice.keep import player as at
from hotdice.keep.player import NOBODY, Player
from hotdice.keep.rounds import boards
from hotdice.keep.sweep import node_after
from hotdice.keep.table import Menu, Table


def turn_limit(_table: Table) -> int:
    """Rounds, after which a game counts as unfinished."""
    return 1000


@lru_cache(maxsize=8)
def _sampler(table: Table) -> Sampler:
    return make_sampler(table.menu.first_roll, table.weights)


class Simulator(blocks.Simulator):
    def __init__(self, table: Table, run: blocks.Run) -> None:
        super().__init__(run)
        self.table, players = table, len(run.policies)
        self.view = np.zeros(len(at.FIELDS), np.int64)
        seated = {p: Player(table, p, self.view, players) for p in dict.fromkeys(run.policies)}
        self.seats = [seated[policy] for policy in run.policies]
        self.records = np.array([seat.record for seat in self.seats])
        self.standing = np.zeros((2, players), np.int64)
        # Only the solver's play needs every earlier score.
        levels = boards(len(table.scores), players)[0] if any(p.plan for p in seated) else []
        self.larger = np.zeros((len(levels), *(levels[-1].larger.shape if levels else (0, 0))), int)
        for seat, level in enumerate(levels):
            self.larger[seat, : len(level.larger)] = level.larger

    def play(self, generator: Any, games: int, trace_from: int, trace: Ints) -> int:
        table, limit = self.table, self.run.turn_limit or turn_limit(self.table)
        with asking(self.seats, at.SEAT):
            return _play(
                *(table.menu, _sampler(table), self.larger, self.records, self.view),
                *(self.standing, limit, generator),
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
        option = ask(seat.decide, view, 0)
        if seat.cells:
            write_float(memo, cell, option)
    return int(option)


@inline
def _reseat(order: Ints, made: Ints, generator: Generator) -> Generator:
    """Worst score first: a shuffle, then a stable sort, leaves equal scores in random order."""
    for last in range(len(order) - 1, 0, -1):
        other, generator = draw_below(last + 1, generator)
        order[last], order[other] = order[other], order[last]
    for end in range(1, len(order)):
        for seat in range(end, 0, -1):
            if made[order[seat]] > made[order[seat - 1]]:
                order[seat], order[seat - 1] = order[seat - 1], order[seat]
    return generator


@kernel
def _play(
    menu: Menu,
    sampler: Sampler,
    larger: Ints,
    seats: Any,
    view: Ints,
    standing: Ints,
    limit: int,
    seed: Any,
    outcomes: Ints,
    lengths: Ints,
    trace_from: int,
    trace: Ints,
) -> int:
    generator: Generator = (seed[0], seed[1], seed[2], seed[3])
    order, made = standing[0], standing[1]  # players by seat, and ranks by player
    players, traced = len(seats), 0
    for game in range(len(outcomes)):
        view[at.GAME] = game
        for place in range(players):
            order[place] = place
        turns, best, leader, tied = 0, NOBODY, 0, True
        while tied and turns < limit * players:
            if turns:
                generator = _reseat(order, made, generator)
            best, tied, board = NOBODY, False, 0
            for place in range(players):
                mover = order[place]
                seat, node, dice = seats[mover], len(menu.node_dice) - 1, menu.node_dice[-1]
                view[at.TO_BEAT], view[at.TIED], view[at.BOARD] = best, tied, board
                view[at.TO_COME], view[at.SEAT], view[at.ROLLS] = players - 1 - place, mover, 1
                memo = recall(seat, view)
                while dice:
                    roll, generator = roll_dice(sampler, dice - 1, generator)
                    option = _choose(menu, seat, memo, view, node, roll)
                    node, dice = node_after(menu, node, option), item(menu.left, option)
                    if game >= trace_from:
                        points = menu.node_points[node]
                        row = (game, turns, mover, roll, option, points, int(dice == 0), points)
                        traced = blocks.record(trace, traced, row)
                    view[at.ROLLS] += 1
                    if seat.counts_rolls and dice:
                        memo = recall(seat, view)
                made[mover], turns = node, turns + 1
                if best == NOBODY or node <= best:
                    best, leader, tied = node, mover, node == best
                if len(larger):
                    board = larger[place, board, node]
        outcomes[game] = menu.node_points[best] if players == 1 else 0 if tied else 1 << leader
        lengths[game] = turns
    return traced
