"""Monte Carlo for races, and for their lone turns, in one kernel."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hotdice.model import race as rules
from hotdice.model.arrays import Ints
from hotdice.model.race import BUSTS, NO_FLOOR, OPENED, OVER, SCORE, TURNS_LEFT, UNLIMITED, Race
from hotdice.native.chance import (
    NEXT_ROLL,
    NEXT_TRY,
    Sampler,
    make_sampler,
    roll_dice,
    turn_counter,
)
from hotdice.native.jit import inline, kernel
from hotdice.native.memory import item, seldom, set_item
from hotdice.players import race_view as at
from hotdice.players.race_seat import banks, choose, seat_players
from hotdice.players.race_view import NEVER, ROLLS, begin_turn, new_scoreboard, new_view
from hotdice.players.seat import asking, recall
from hotdice.simulator import blocks
from hotdice.simulator.ahead import (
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
from hotdice.simulator.blocks import BUST
from hotdice.simulator.drawing import Guide, draw_turn, note_situations, seat_drawers
from hotdice.solver.sweep import rare_points
from hotdice.solver.transitions import Table, Transitions

ROLLS_LEARNT = 24  # for a policy that counts rolls; later moves are not written down
MAX_TRIES = 1 << 28


class Shortcuts(NamedTuple):
    """When a turn that was played ahead, with no game around it, can stand."""

    near: int  # the game score from which the target may bear on a move
    coasts: bool  # Below that, a turn only adds to the score.
    clinches: bool  # Any turn that gets to the target wins.


def turn_limit(table: Table) -> int:
    """Turns for each player, after which a game counts as unfinished."""
    return max(1000, 5 * table.race.target)


@lru_cache(maxsize=8)
def _sampler(table: Table) -> Sampler:
    return make_sampler(table.turn.first_roll, table.turn.weight)


class RaceSimulator(blocks.Simulator):
    def __init__(self, table: Table, run: blocks.Run, thread: int) -> None:
        super().__init__(table.model, run)
        self.table, players = table, len(run.policies)
        self.race = table.race if players > 1 else table.race.alone()
        self.view, self.scoreboard = (
            new_view(self.race, players),
            new_scoreboard(self.race, players),
        )
        self.first = new_scoreboard(self.race, players, run.busts)
        self.first[SCORE, : len(run.head_start)] = run.head_start
        self.first[OPENED] |= self.first[SCORE] > 0
        # With a plan for each pair of scores, narrow memos keep them all in memory.
        many_plans = any(policy.planner for policy in run.policies)
        width = rare_points(table, 1e-2 if many_plans else 1e-7, enough=2048) + 1
        self.seats, _ = seat_players(table, run.policies, self.view, self.scoreboard, width, thread)
        self.guide = seat_drawers(table, self.seats, width)
        self.records = np.array([seat.record for seat in self.seats])
        self.limit = players * (run.turn_limit or turn_limit(table)) if players > 1 else 1
        self.ahead = new_ahead(players, width * ROLLS_LEARNT, len(table.turn.weight))

    def _shortcuts(self) -> Shortcuts:
        table, race, seats = self.table, self.race, self.records
        if len(seats) == 1:
            return Shortcuts(NEVER, coasts=False, clinches=False)
        # A policy that rates keeps is overruled as soon as any keep would win.
        rates = seats["rate"].any() and not race.last_turn_ending
        plain = race.opening <= race.min_bank and not race.streak_penalty and race.floor == NO_FLOOR
        sure = (seats["endgame"] != at.OWN).all() and table.rolls.may_stop.all()
        clinches = bool(plain and sure and not race.last_turn_ending)
        return Shortcuts(int(race.target - rates * table.largest_roll), plain, clinches)

    def play(self, keys: Any, games: int, trace_from: int, trace: Ints) -> int:
        table, outcomes, lengths = self.table, self.outcomes[:games], self.lengths[:games]
        means = table.rolls, self.race, _sampler(table), self.records, self.view, self.ahead
        game = self._shortcuts(), self.guide, self.scoreboard, self.first, int(self.limit)
        with asking(self.seats):
            return _play(*means, *game, keys, outcomes, lengths, trace_from, trace, self.rolled)


@kernel
def _play(
    transitions: Transitions,
    race: Race,
    sampler: Sampler,
    seats: Any,
    view: Ints,
    ahead: Ahead,
    shortcuts: Shortcuts,
    guide: Guide,
    scoreboard: Ints,
    first: Ints,
    limit: int,
    keys: Any,
    outcomes: Ints,
    lengths: Ints,
    trace_from: int,
    trace: Ints,
    rolled: bool,
) -> int:
    scores, players, round_, traced = scoreboard[SCORE], len(seats), -1, 0
    for game in range(len(outcomes)):
        for cell in range(first.size):
            set_item(scoreboard, cell, item(first, cell))
        mover, turns, tracing, ending = 0, 0, game >= trace_from, False
        while mover != OVER and (turns < limit or ending):
            if mover == 0:
                round_ += 1
                begin_round(ahead, sampler, seats, keys, round_)
            if shortcuts.coasts and not (ending or tracing):
                room = min(limit - turns, (TURNS - (round_ & TURNS - 1)) * players - mover)
                mover, round_, played = _coast(
                    ahead, scores, shortcuts.near, mover, round_, room - 1
                )
                turns += played
            score, end = item(scores, mover), turn_end(ahead, mover, round_)
            usual = shortcuts.near - score  # Below these turn points, moves are those of any turn.
            if ending or scoreboard[BUSTS, mover] or not scoreboard[OPENED, mover]:
                usual = 0
            peak = unpack(end)[0] >> 1
            if (
                shortcuts.clinches
                and not tracing
                and peak >= max(race.target - score, race.min_bank)
            ):
                end = ended(2 * peak + 1, 0)  # Wherever the turn would have stopped, it won.
            elif seldom(not _ends_below(end, usual) or tracing):
                seat, counter = seats[mover], turn_counter(keys[mover], round_)
                begin_turn(view, race, seat.endgame, scoreboard, mover)
                view[at.GAME] = game
                if seat.prepare:
                    note_situations(guide, seat, view, scoreboard, mover)
                log = (trace, traced, tracing, rolled, (game, turns, mover, score))
                end, traced = _turn(
                    transitions, race.unit, sampler, seat, view, ahead, guide, usual, counter, log
                )
            mover = _end_turn(race, scoreboard, mover, end, tracing, trace, traced)
            turns, ending = turns + 1, scoreboard[TURNS_LEFT, 0] != UNLIMITED
        outcomes[game] = scores[0] if players == 1 else rules.winners(scoreboard) if ending else 0
        lengths[game] = turns
    return traced


@inline
def _end_turn(
    race: Race, scoreboard: Ints, mover: int, end: int, tracing: bool, trace: Ints, traced: int
) -> int:
    following = rules.end_turn(race, scoreboard, mover, unpack(end)[0] & 1 == 1, _gain(end))
    if seldom(tracing) and traced <= len(trace):
        trace[traced - 1, -1] = scoreboard[SCORE, mover]
    return following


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
    transitions: Transitions,
    unit: int,
    sampler: Sampler,
    seat: Any,
    view: Ints,
    ahead: Ahead,
    guide: Guide,
    usual: int,
    counter: Any,
    log: Any,
) -> tuple[int, int]:
    """It ends with twice its points, plus 1 if banked, and a penalty."""
    trace, traced, tracing, rolled, (game, turns, mover, score) = log
    drawn = UNKNOWN
    if seldom(seat.drawn != 0):
        drawn = draw_turn(guide, seat, view, counter)
        if not (tracing and rolled):
            points, banked = unpack(drawn)[0] >> 1, unpack(drawn)[0] & 1
            row = (game, turns, mover, BUST, BUST, points, banked, score)
            return drawn, blocks.record(trace, traced, row) if tracing else traced
    # To show the dice of a drawn turn, roll until they end the same way.
    for _ in range(MAX_TRIES):
        counter += NEXT_TRY * np.uint64(drawn != UNKNOWN)
        end, rows = _roll_out(transitions, unit, sampler, seat, view, ahead, usual, counter, log)
        if drawn == UNKNOWN or _gain(end) == _gain(drawn):
            break
    return end, rows


@inline
def _roll_out(
    transitions: Transitions,
    unit: int,
    sampler: Sampler,
    seat: Any,
    view: Ints,
    ahead: Ahead,
    usual: int,
    counter: Any,
    log: Any,
) -> tuple[int, int]:
    trace, traced, tracing, _, (game, turns, mover, score) = log
    t, state, position, view[ROLLS] = 0, 0, 0, 1
    memo = recall(seat, view)
    while True:
        roll = roll_dice(sampler, state, counter)
        move, banked, penalty = BUST, False, item(transitions.penalty, state)
        if item(transitions.first_move, roll) < item(transitions.first_move, roll + 1):
            move = choose(transitions, seat, memo, view, unit, t, roll)
            t, state = t + item(transitions.points, move), item(transitions.next_state, move)
            banked, penalty = banks(transitions, seat, memo, view, unit, t, move), 0
        over, after = banked or move == BUST, t
        if seat.counts_rolls:
            after = t * ROLLS_LEARNT + view[ROLLS] if view[ROLLS] < ROLLS_LEARNT else 1 << 40
        step = ended(2 * t + banked, penalty) if over else going(after, state)
        if t < usual * seat.learns:
            learn(ahead, mover, position, roll, step)
        if seldom(tracing):
            row = (game, turns, mover, roll, move, t, int(banked), score)
            traced = blocks.record(trace, traced, row)
        if over:
            return step, traced
        position, counter = after, counter + NEXT_ROLL
        view[ROLLS] += 1
        if seat.counts_rolls:
            memo = recall(seat, view)
