"""Monte Carlo for press-your-luck games: lone turns and whole games, in one kernel."""

from functools import lru_cache
from typing import Any

import numpy as np

from hotdice.engine import blocks
from hotdice.engine.chance import Generator, Sampler, make_sampler, roll_dice
from hotdice.engine.jit import Ints, inline, kernel
from hotdice.engine.native import item
from hotdice.engine.results import Step
from hotdice.engine.seat import asking, recall
from hotdice.press import view as at
from hotdice.press.player import banks, choose, seat_players
from hotdice.press.sweep import rare_points
from hotdice.press.table import Menu, Table, Terms, owners, scorer
from hotdice.press.view import NOT_LAST, ROLLS, begin_turn, new_view, note_situation

BUST = -1  # as an option


def turn_limit(table: Table) -> int:
    """Turns for each player, after which a game counts as unfinished."""
    return max(1000, 5 * table.terms.target)


@lru_cache(maxsize=8)
def _sampler(table: Table) -> Sampler:
    return make_sampler(table.rolls.first_roll, table.weights)


class Simulator(blocks.Simulator):
    def __init__(self, table: Table, run: blocks.Run) -> None:
        super().__init__(run)
        self.table, self.unit, players = table, table.terms.unit, len(run.policies)
        self.view = new_view(table.terms, players)
        # With a plan for each pair of scores, narrow memos keep them all in memory.
        many_plans = any(p.plan and p.reads - {"busts"} for p in run.policies)
        width = rare_points(table, 1e-2 if many_plans else 1e-7) + 1
        self.seats, self.records = seat_players(table, run.policies, self.view, width, exact=False)
        self.limit = players * (run.turn_limit or turn_limit(table)) if players > 1 else 1
        self.standing = np.zeros((3, players), np.int64)
        self.state_of = owners(table.rolls.first_roll)

    def play(self, generator: Any, games: int, trace_from: int, trace: Ints) -> int:
        table, outcomes, lengths = self.table, self.outcomes[:games], self.lengths[:games]
        with asking(self.seats, at.SEAT):
            return _play(
                *(table.rolls, table.terms, _sampler(table), self.records, self.view),
                *(self.standing, self.run.busts, self.limit, generator),
                *(outcomes, lengths, trace_from, trace),
            )

    def step(self, row: list[int]) -> Step:
        game, turn, seat, roll, option, points, banked, score = row
        faces, keep = self.table.faces[roll], ()
        if option != BUST:
            hot = self.table.states[self.state_of[roll]][1]
            options = scorer(self.table).options(faces, hot)
            keep = options[option - self.table.rolls.first_option[roll]].keep
        action: Any = "bust" if option == BUST else "bank" if banked else "roll"
        points, score = points * self.unit, score * self.unit
        return Step(game + 1, turn + 1, seat + 1, faces, keep, points, action, score)


@inline
def _winners(scores: Ints) -> int:
    best, mask = scores[0], 0
    for seat in range(len(scores)):
        if scores[seat] > best:
            best, mask = scores[seat], 0
        mask |= (scores[seat] == best) << seat
    return mask


@kernel
def _play(
    menu: Menu,
    terms: Terms,
    sampler: Sampler,
    seats: Any,
    view: Ints,
    standing: Ints,
    first_busts: int,
    limit: int,
    seed: Any,
    outcomes: Ints,
    lengths: Ints,
    trace_from: int,
    trace: Ints,
) -> int:
    generator: Generator = (seed[0], seed[1], seed[2], seed[3])
    scores, busts, opened = standing[0], standing[1], standing[2]
    players, unit, traced = len(seats), terms.unit, 0
    for game in range(len(outcomes)):
        view[at.GAME] = game
        for mover in range(players):
            scores[mover], busts[mover], opened[mover] = 0, first_busts, players == 1
        mover, turns, to_come, finished = 0, 0, NOT_LAST, False
        while not finished and (turns < limit or to_come != NOT_LAST):
            seat = seats[mover]
            begin_turn(view, terms, seat.endgame, scores, mover, to_come, opened[mover] != 0)
            view[at.BUSTS], view[ROLLS] = busts[mover], 1
            if seat.prepare:
                note_situation(view, scores, mover, to_come)
            memo = recall(seat, view)
            t, state = 0, 0
            while True:
                roll, generator = roll_dice(sampler, state, generator)
                option, banked = BUST, False
                if item(menu.first_option, roll) == item(menu.first_option, roll + 1):
                    scores[mover] -= item(menu.penalty, state)
                    busts[mover] += 1
                    if terms.streak_penalty and busts[mover] == terms.streak:
                        scores[mover] -= terms.streak_penalty
                    if busts[mover] >= terms.streak:
                        busts[mover] = 0
                else:
                    option = choose(menu, seat, memo, view, unit, t, roll)
                    t, state = t + item(menu.points, option), item(menu.next_state, option)
                    banked = banks(menu, seat, memo, view, unit, t, option)
                    if banked:
                        scores[mover], busts[mover], opened[mover] = scores[mover] + t, 0, 1
                if game >= trace_from:
                    row = (game, turns, mover, roll, option, t, int(banked), scores[mover])
                    traced = blocks.record(trace, traced, row)
                if banked or option == BUST:
                    break
                if seat.counts_rolls:
                    view[ROLLS] += 1
                    memo = recall(seat, view)
            turns += 1
            if to_come != NOT_LAST:
                finished, to_come = to_come == 0, to_come - 1
            elif scores[mover] >= terms.target and players > 1:
                finished, to_come = not terms.last_turn_ending, players - 2
            mover = mover + 1 if mover + 1 < players else 0
        outcomes[game] = scores[0] if players == 1 else _winners(scores) if finished else 0
        lengths[game] = turns
    return traced
