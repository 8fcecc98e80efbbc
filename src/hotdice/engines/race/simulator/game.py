"""Monte Carlo for races, and for their lone turns, in one kernel."""

from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from hotdice.engines import simulation
from hotdice.engines.ahead import (
    TURNS,
    UNKNOWN,
    Ahead,
    begin_round,
    new_ahead,
    starts_batch,
    turn_end,
    unpack,
)
from hotdice.engines.native.chance import NEXT_TRY, turn_counter
from hotdice.engines.native.jit import inline, kernel
from hotdice.engines.native.lanes import LANES
from hotdice.engines.native.memory import item, seldom, set_item
from hotdice.engines.race.players.optimal import PlannedPolicy, planner_of
from hotdice.engines.race.players.seat import seat_players
from hotdice.engines.race.simulator.drawing import (
    PLAN_BYTES,
    Guide,
    draw_turn,
    note_situations,
    seat_drawers,
)
from hotdice.engines.race.simulator.offers import play_with_offers
from hotdice.engines.race.simulator.turn import (
    ROLLS_LEARNT,
    Dice,
    dice_of,
    enter_turn,
    gain,
    kind_of,
    roll_out,
)
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.transitions import Transitions
from hotdice.engines.race.turn.sweep import WINDOW, rare_points, window_of
from hotdice.engines.seat import asking
from hotdice.engines.simulation import NOTHING, ROLL, SEAT
from hotdice.model import race_view as at
from hotdice.model.arrays import Ints
from hotdice.model.race import (
    BUSTS,
    FIRST_STATE,
    LAST_TURN,
    OPENED,
    SCORE,
    TURNS_LEFT,
    UNLIMITED,
    Race,
)
from hotdice.model.race_view import NEVER, begin_turn, new_scoreboard, new_view

MAX_TRIES = 1 << 28
MEMO_CELLS = 4_000_000  # rows times states, for each thread


class Shortcuts(NamedTuple):
    """When a turn that was played ahead, with no game around it, can stand."""

    near: int  # the game score from which the target may bear on a move
    coasts: bool  # Below that, a turn only adds to the score.
    clinches: bool  # Any turn that gets to the target wins.


def turn_limit(table: RaceTable) -> int:
    """Turns for each player, after which a game counts as unfinished."""
    return max(1000, 5 * table.race.target)


def _remembered_rows(table: RaceTable, rare: float) -> int:
    """A policy is asked afresh in the rows beyond these, so any number gives the same games."""
    most = max(1, MEMO_CELLS // len(table.states))
    if window_of(table) < WINDOW:  # A large turn is not worth a search.
        return min(most, table.rows or window_of(table))
    return min(most, rare_points(table, rare, enough=2048) + 1)


class RaceSimulator(simulation.KernelSimulator):
    def __init__(self, table: RaceTable, run: simulation.Run, thread: int) -> None:
        players = len(run.policies)
        self.is_lone = table.race.is_lone(players)
        self.table = table = table.alone if self.is_lone else table
        super().__init__(table.model, run)
        self.race = table.race.alone() if self.is_lone else table.race
        if run.head_start:
            self.race = self.race.with_head_start(run.head_start)
        self.view = new_view(table.turn, table.race.shown_target, players)
        self.first = new_scoreboard(self.race, players, run.busts)
        self.scoreboard, self.first_scores = self.first.copy(), self.first[SCORE]
        # With a plan for each pair of scores, narrow memos keep them all in memory.
        many_plans = any(isinstance(policy, PlannedPolicy) for policy in run.policies)
        width = _remembered_rows(table, 1e-2 if many_plans else 1e-7)
        self.seats, _ = seat_players(table, run.policies, self.view, self.scoreboard, width, thread)
        self.guide = seat_drawers(table, self.seats, width, run.draws_turns)
        self.records = np.array([seat.record for seat in self.seats])
        self.limit = 1 if self.is_lone else players * (run.turn_limit or turn_limit(table))
        self.ahead = new_ahead(players, width * ROLLS_LEARNT, len(table.turn.weight))
        self.ahead.first_states[:] = self.first[FIRST_STATE]
        self.shown = 0, NEVER  # the situations in which a trace shows the dice of a drawn turn
        self.plans_held = max(LANES, PLAN_BYTES // (48 * width * len(table.states)))

    def _traces(self, first: int, games: int) -> Iterator[Ints]:
        """A drawn turn's dice need its plan, and not all the plans fit in memory.

        So the games are traced many times, each for the dice of only some situations.
        """
        is_drawn = self.records["drawn"] != 0
        self.shown = 0, 0
        yield self.trace(first, games)
        drawn = [seat.policy for seat in compress(self.seats, is_drawn)]
        if (wanted := self.run.scores_of) is not None:
            # A draw leaves out what a winning turn adds in rolls that it is forced to make.
            is_forced = not self.table.rolls.may_stop.all()
            drawn = [policy for policy in drawn if is_forced and policy.label in wanted]
        situations = max((each.situations for each in map(planner_of, drawn) if each), default=0)
        for low in range(0, situations, self.plans_held):
            self.shown = low, low + self.plans_held
            rows = self.trace(first, games)
            yield rows[is_drawn[rows[:, SEAT]] & (rows[:, ROLL] != NOTHING)]
        self.shown = 0, NEVER

    def _shortcuts(self) -> Shortcuts:
        table, race, seats = self.table, self.race, self.records
        plain = not race.has_opening and not race.streak_penalty and not race.has_floor
        if self.is_lone:
            return Shortcuts(NEVER, coasts=plain, clinches=False)
        # A policy that rates keeps is overruled as soon as any keep would win.
        # With an exact target, any policy is as soon as some keep would go past it.
        overruled = (seats["rate"].any() and race.ending != LAST_TURN) or race.ends_exactly
        sure = (seats["endgame"] != at.OWN).all() and table.rolls.may_stop.all()
        clinches = bool(plain and sure and race.ends_at_target and not race.ends_exactly)
        return Shortcuts(int(race.target - overruled * table.largest_roll), plain, clinches)

    def play(self, keys: Any, games: int, trace_from: int, trace: Ints) -> int:
        means = (
            self.table.rolls,
            self.race,
            dice_of(self.table),
            self.records,
            self.view,
            self.ahead,
        )
        game = self.guide, self.scoreboard, self.first, int(self.limit), keys
        found = self.outcomes[:games], self.lengths[:games], trace_from, trace
        with asking(self.seats):
            if self.race.piggyback:
                return play_with_offers(*means, *game, *found)
            shown = self.shown if self.rolled else (0, 0)
            return _play(*means, self._shortcuts(), *game, *found, shown)


@kernel
def _play(
    transitions: Transitions,
    race: Race,
    dice: Dice,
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
    shown: tuple[int, int],
) -> int:
    scores, players, round_, traced = scoreboard[SCORE], len(seats), -1, 0
    for game in range(len(outcomes)):
        # A game of one turn that was played ahead needs no scoreboard.
        if limit == 1 and shortcuts.coasts and game < trace_from and not starts_batch(round_ + 1):
            score, end = first[SCORE, 0], turn_end(ahead, 0, round_ + 1)
            if _ends_below(end, shortcuts.near - score):
                outcomes[game], lengths[game], round_ = score + gain(end), 1, round_ + 1
                continue
        for cell in range(first.size):
            set_item(scoreboard, cell, item(first, cell))
        mover, before, turns, tracing = 0, 0, 0, game >= trace_from
        ending = scoreboard[TURNS_LEFT, 0] != UNLIMITED
        while mover >= 0 and turns < limit + ending * (players - 1):
            if mover <= before:
                round_ += 1
                begin_round(ahead, dice.sampler, seats, keys, round_)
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
                scores[mover] = score + peak  # Wherever the turn would have stopped, it won.
                mover, turns = -(1 << mover), turns + 1
                break
            if seldom(not _ends_below(end, usual) or tracing):
                seat, counter = seats[mover], turn_counter(keys[mover], round_)
                begin_turn(view, race, seat.endgame, scoreboard, mover)
                view[at.GAME] = game
                if seat.prepare:
                    note_situations(guide, seat, view, scoreboard, mover)
                rolled = shown[0] <= view[seat.situation] < shown[1]
                log = (trace, traced, tracing, rolled, (game, turns, mover, score))
                end, traced = _turn(
                    transitions, race.unit, dice, seat, view, ahead, guide, usual, counter, log
                )
            before, mover = mover, enter_turn(race, scoreboard, mover, end, tracing, trace, traced)
            turns, ending = turns + 1, scoreboard[TURNS_LEFT, 0] != UNLIMITED
        outcomes[game] = scores[0] if players == 1 else max(0, -mover)
        lengths[game] = turns
    return traced


@inline
def _ends_below(end: int, points: int) -> bool:
    return end != UNKNOWN and unpack(end)[0] < 2 * points


@inline
def _coast(
    ahead: Ahead, scores: Ints, near: int, mover: int, round_: int, most: int
) -> tuple[int, int, int]:
    """Add up turns that were played ahead, for as long as nothing else needs doing."""
    for played in range(most):
        score, end = item(scores, mover), turn_end(ahead, mover, round_)
        if not _ends_below(end, near - score):
            return mover, round_, played
        set_item(scores, mover, score + gain(end))
        mover += 1
        if mover == len(scores):
            mover, round_ = 0, round_ + 1
    return mover, round_, most


@inline
def _turn(
    transitions: Transitions,
    unit: int,
    dice: Dice,
    seat: Any,
    view: Ints,
    ahead: Ahead,
    guide: Guide,
    usual: int,
    counter: Any,
    log: Any,
) -> tuple[int, int]:
    trace, traced, tracing, rolled, (game, turns, mover, score) = log
    drawn, start = UNKNOWN, (0, view[at.FIRST_STATE])
    if seldom(seat.drawn != 0):
        drawn = draw_turn(guide, seat, view, counter)
        if not (tracing and rolled):
            row = (
                game,
                turns,
                mover,
                NOTHING,
                NOTHING,
                unpack(drawn)[0] >> 1,
                kind_of(drawn),
                score,
            )
            return drawn, simulation.record(trace, traced, row) if tracing else traced
    # To show the dice of a drawn turn, roll until they end the same way. All certain wins count
    # as one way, since a distribution does not follow a turn past the point where it has won.
    won = view[at.WON]
    for _ in range(MAX_TRIES):
        counter += NEXT_TRY * np.uint64(drawn != UNKNOWN)
        end, rows = roll_out(transitions, unit, dice, seat, view, ahead, usual, counter, log, start)
        gains_alike = min(gain(end), won) == min(gain(drawn), won)
        if drawn == UNKNOWN or (gains_alike and kind_of(end) == kind_of(drawn)):
            break
    return end, rows
