"""Monte Carlo for press-your-luck games: lone turns and whole games, in one kernel."""

from functools import lru_cache
from typing import Any

import numpy as np

from hotdice.engine import blocks
from hotdice.engine.ahead import (
    TURNS,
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
from hotdice.engine.chance import NEXT_ROLL, Sampler, make_sampler, roll_dice, turn_counter
from hotdice.engine.results import Step
from hotdice.native.jit import Ints, inline, kernel
from hotdice.native.memory import item, seldom, set_item
from hotdice.players.seat import asking, recall
from hotdice.press import view as at
from hotdice.press.player import banks, choose, seat_players
from hotdice.press.sweep import rare_points
from hotdice.press.table import Menu, Table, Terms, owners, scorer
from hotdice.press.view import NEVER, NOT_LAST, ROLLS, begin_turn, new_view, note_situation

BUST = -1  # as an option
ROLLS_LEARNT = 24  # for a policy that counts rolls; later moves are not written down


def turn_limit(table: Table) -> int:
    """Turns for each player, after which a game counts as unfinished."""
    return max(1000, 5 * table.terms.target)


@lru_cache(maxsize=8)
def _sampler(table: Table) -> Sampler:
    return make_sampler(table.rolls.first_roll, table.weights)


class Simulator(blocks.Simulator):
    def __init__(self, table: Table, run: blocks.Run, thread: int) -> None:
        super().__init__(run)
        self.table, self.unit, players = table, table.terms.unit, len(run.policies)
        self.view = new_view(table.terms, players)
        # With a plan for each pair of scores, narrow memos keep them all in memory.
        many_plans = any(p.plan and p.reads - {"busts"} for p in run.policies)
        width = rare_points(table, 1e-2 if many_plans else 1e-7, enough=2048) + 1
        self.seats, self.records = seat_players(table, run.policies, self.view, width, thread)
        self.limit = players * (run.turn_limit or turn_limit(table)) if players > 1 else 1
        self.standing = np.zeros((3, players), np.int64)
        self.ahead = new_ahead(players, width * ROLLS_LEARNT, len(table.weights), 0)
        # A policy that rates keeps is overruled as soon as any keep would win.
        rates = self.records["rate"].any() and not table.terms.last_turn_ending
        self.near = table.terms.target - rates * table.largest_roll if players > 1 else NEVER
        self.state_of = owners(table.rolls.first_roll)

    def play(self, keys: Any, games: int, trace_from: int, trace: Ints) -> int:
        table, outcomes, lengths = self.table, self.outcomes[:games], self.lengths[:games]
        means = table.rolls, table.terms, _sampler(table), self.records, self.view, self.ahead
        game = int(self.near), self.standing, int(self.run.busts), int(self.limit), keys
        arguments = (*means, *game, outcomes, lengths, trace_from, trace)
        with asking(self.seats):
            return _play(*arguments)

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
    ahead: Ahead,
    near: int,
    standing: Ints,
    first_busts: int,
    limit: int,
    keys: Any,
    outcomes: Ints,
    lengths: Ints,
    trace_from: int,
    trace: Ints,
) -> int:
    """`near` is the game score from which the target may bear on a move."""
    scores, busts, unopened = standing[0], standing[1], standing[2]
    players, round_, traced = len(seats), -1, 0
    must_open = players > 1 and terms.opening > terms.min_bank
    history_matters = must_open or terms.streak > 1 or terms.streak_penalty > 0
    clinches = players > 1 and not (terms.last_turn_ending or history_matters)
    for option in range(len(menu.may_bank)):
        clinches &= menu.may_bank[option] == 1
    for mover in range(players):
        clinches &= seats[mover].endgame != at.OWN
    for game in range(len(outcomes)):
        for mover in range(players):
            scores[mover], busts[mover], unopened[mover] = 0, first_busts, must_open
        mover, turns, all_turns, reached = 0, 0, limit, False
        while turns < all_turns:
            if mover == 0:
                round_ += 1
                begin_round(ahead, sampler, seats, keys, round_)
            if players > 1 and not (reached or history_matters or game >= trace_from):
                room = min(all_turns - turns, (TURNS - (round_ & TURNS - 1)) * players - mover)
                mover, round_, played = _coast(ahead, scores, near, mover, round_, room - 1)
                turns += played
            score, end = item(scores, mover), turn_end(ahead, mover, round_)
            usual = near - score  # Below these turn points, the moves are those of any turn.
            if reached or (history_matters and busts[mover] + unopened[mover]):
                usual = 0
            peak = unpack(end)[0] >> 1
            if clinches and game < trace_from and peak >= max(terms.target - score, terms.min_bank):
                end = ended(2 * peak + 1, 0)  # Wherever the turn would have stopped, it won.
            elif seldom(not _ends_below(end, usual) or game >= trace_from):
                seat, to_come = seats[mover], all_turns - turns - 1 if reached else NOT_LAST
                begin_turn(view, terms, seat.endgame, scores, mover, to_come, not unopened[mover])
                view[at.GAME], view[at.BUSTS] = game, busts[mover]
                if seat.prepare:
                    note_situation(view, scores, mover, to_come)
                counter, usual = turn_counter(keys[mover], round_), usual * seat.learns
                log = (trace, traced, game >= trace_from, (game, turns, mover, score))
                end, traced = _turn(menu, terms, sampler, seat, view, ahead, usual, counter, log)
            score += _gain(end)
            if history_matters:
                banked = unpack(end)[0] & 1
                streak = (busts[mover] + 1) * (1 - banked)
                score -= (streak == terms.streak) * terms.streak_penalty
                busts[mover] = streak * (streak < terms.streak)
                unopened[mover] &= 1 - banked
            set_item(scores, mover, score)
            if seldom(game >= trace_from) and traced <= len(trace):
                trace[traced - 1, -1] = score
            turns += 1
            if seldom(players > 1 and score >= terms.target) and not reached:
                reached, all_turns = True, turns + terms.last_turn_ending * (players - 1)
            mover = mover + 1 if mover + 1 < players else 0
        outcomes[game] = scores[0] if players == 1 else _winners(scores) if reached else 0
        lengths[game] = turns
    return traced


@inline
def _ends_below(end: int, points: int) -> bool:
    return end != UNKNOWN and unpack(end)[0] < 2 * points


@inline
def _gain(end: int) -> int:
    """By arithmetic, since a branch on the bust would be a guess."""
    outcome, penalty = unpack(end)
    return (outcome >> 1) * (outcome & 1) - penalty


@inline
def _coast(
    ahead: Ahead, scores: Ints, near: int, mover: int, round_: int, most: int
) -> tuple[int, int, int]:
    """Add up turns that were played ahead, for as long as nothing else needs doing."""
    for played in range(most):
        score, end = item(scores, mover), turn_end(ahead, mover, round_)
        if not _ends_below(end, near - score):
            return mover, round_, played
        set_item(scores, mover, score + _gain(end))
        mover += 1
        if mover == len(scores):
            mover, round_ = 0, round_ + 1
    return mover, round_, most


@inline
def _turn(
    menu: Menu,
    terms: Terms,
    sampler: Sampler,
    seat: Any,
    view: Ints,
    ahead: Ahead,
    usual: int,
    counter: Any,
    log: Any,
) -> tuple[int, int]:
    """Play a turn roll by roll. It ends with twice its points, plus 1 if banked, and a penalty."""
    trace, traced, tracing, (game, turns, mover, score) = log
    t, state, position, view[ROLLS] = 0, 0, 0, 1
    memo = recall(seat, view)
    while True:
        roll = roll_dice(sampler, state, counter)
        option, banked, penalty = BUST, False, item(menu.penalty, state)
        if item(menu.first_option, roll) < item(menu.first_option, roll + 1):
            option = choose(menu, seat, memo, view, terms.unit, t, roll)
            t, state = t + item(menu.points, option), item(menu.next_state, option)
            banked, penalty = banks(menu, seat, memo, view, terms.unit, t, option), 0
        over, after = banked or option == BUST, t
        if seat.counts_rolls:
            after = t * ROLLS_LEARNT + view[ROLLS] if view[ROLLS] < ROLLS_LEARNT else 1 << 40
        move = ended(2 * t + banked, penalty) if over else going(after, state)
        if t < usual:
            learn(ahead, mover, position, roll, move)
        if seldom(tracing):
            row = (game, turns, mover, roll, option, t, int(banked), score)
            traced = blocks.record(trace, traced, row)
        if over:
            return move, traced
        position, counter = after, counter + NEXT_ROLL
        view[ROLLS] += 1
        if seat.counts_rolls:
            memo = recall(seat, view)
