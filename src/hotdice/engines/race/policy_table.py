"""A race's policy as a table. The turns of many positions are solved together, in vector lanes."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import product

import numpy as np

from hotdice.engines.native.lanes import LANES
from hotdice.engines.policy_table import PolicyTable, Values
from hotdice.engines.position_columns import race_columns
from hotdice.engines.race.advisor.sweeps import TurnValues
from hotdice.engines.race.advisor.valuation import turn_for_points, turn_with_offers
from hotdice.engines.race.solver import piggyback
from hotdice.engines.race.solver.planner import Optimal, Planner
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn.batch import rolling_values
from hotdice.engines.race.turn.sweep import rare_points
from hotdice.model.arrays import Floats, Ints
from hotdice.model.race import (
    BUSTS,
    FIRST_STATE,
    OUT,
    SCORE,
    TURNS_LEFT,
    UNLIMITED,
    least_bank,
)
from hotdice.model.turn import owners

RARE = 1e-6  # With no target, a turn is followed until no way of playing gets so far more often.
# Given some scoreboards and a number of rows: the values of banking and of rolling there, each by
# [scoreboard, row, state].
Turns = Callable[[Ints, int], tuple[Floats, Floats]]


class RacePolicyTable(PolicyTable):
    def __init__(
        self,
        table: RaceTable,
        scoreboards: Ints,
        turns: Turns,
        most: int | None,
        by_deficit: bool = False,
    ) -> None:
        players = scoreboards.shape[2]
        self.table, self.scoreboards, self.turns = table, scoreboards, turns
        self.is_lone = table.race.is_lone(players)
        self.race = table.race.alone() if self.is_lone else table.race
        self.model, self.size, self.states = table.model, len(scoreboards), range(len(table.states))
        is_relative = by_deficit & (scoreboards[:, TURNS_LEFT, 0] != UNLIMITED)
        self.columns = race_columns(self.race, scoreboards, is_relative)
        if most is None:
            usual = (0 if self.is_lone else self.race.target) or rare_points(
                table, RARE, enough=4096
            )
            most = usual + table.largest_roll + table.headroom
        self.most = most
        rows = max(1, most + 1 - int(table.rolls.offset.min()))
        self.width = min(table.rows or rows, rows)

    def number_of(self, state: int) -> int:
        return state

    def rows_in(self, _position: int) -> int:
        return len(self._places[0])

    def values(self, positions: Ints) -> Values:
        rows, states, may_roll, may_bank = self._places
        race, boards = self.race, self.scoreboards[positions]
        banks, rolls = np.empty((2, len(boards), len(rows)))
        for first in range(0, len(boards), LANES):
            some = slice(first, first + LANES)
            bank, roll = self.turns(boards[some], self.width)
            banks[some], rolls[some] = bank[:, rows, states], roll[:, rows, states]

        points, is_final = (
            rows + self.table.rolls.offset[states],
            self.table.rolls.final[states] == 1,
        )
        least = np.array([least_bank(race, board, 0) for board in boards])[:, None]
        banks = np.where(is_final, rolls, np.where(may_bank & (points >= least), banks, np.nan))
        rolls[:, ~may_roll] = np.nan
        can_arise = np.ones(banks.shape, bool)
        if race.seats_differ and not race.piggyback:
            starts = np.array([state.start for state in self.table.states])
            can_arise &= starts[states] == boards[:, FIRST_STATE, :1]
        if race.ends_exactly:
            can_arise &= points <= race.target - boards[:, SCORE, :1]
        board, place = can_arise.nonzero()
        return Values(
            positions[board], states[place], points[place], rolls[can_arise], banks[can_arise]
        )

    @cached_property
    def _places(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Each row and state that a turn can reach, and whether it may roll and bank there."""
        given, width = self.table.rolls, self.width
        origins = owners(given.first_roll)[owners(given.first_move)]
        edges = np.unique(np.c_[origins, given.next_state, given.points, given.may_stop], axis=0)
        reached, may_bank = np.zeros((2, width + int(given.points.max()), len(given.final)), bool)
        reached[0, : self.table.turn.starts] = True
        for row in range(width):
            known = 0
            while known < (known := int(reached[row].sum())):  # A move may stay in its row.
                _, state, gain, may_stop = edges[reached[row, edges[:, 0]]].T
                reached[row + gain, state] = True
                may_bank[(row + gain)[may_stop == 1], state[may_stop == 1]] = True
        rows, states = (
            reached[:width] & (abs(self.table.points_in(0, width)) <= self.most)
        ).nonzero()
        return rows, states, given.final[states] == 0, may_bank[rows, states]


def table_for_points(table: RaceTable, most: int | None) -> RacePolicyTable:
    race = table.race.alone()
    standings = np.array([*product(range(race.starts), range(race.streak))])
    scoreboards = race.scoreboards(np.zeros((len(standings), 1), np.int64))
    scoreboards[:, [FIRST_STATE, BUSTS], 0] = standings
    turns = partial(_one_by_one, partial(turn_for_points, table.alone))
    return RacePolicyTable(table.alone, scoreboards, turns, most)


def table_to_win(table: RaceTable, players: int, most: int | None) -> RacePolicyTable:
    turns: Turns
    if table.race.piggyback:
        solution = piggyback.solved(table, players)
        at, turns = (
            solution.positions,
            partial(_one_by_one, partial(turn_with_offers, table, solution)),
        )
    else:
        planner = Optimal(table, players)
        at, turns = planner.solution.positions, partial(planned_turns, planner)
    scoreboards = at.scoreboards(np.flatnonzero(at.keys >= 0))
    has_a_turn = ~np.isin(scoreboards[:, TURNS_LEFT, 0], [0, OUT])
    return RacePolicyTable(table, scoreboards[has_a_turn], turns, most, at.frame.by_deficit)


def planned_turns(planner: Planner, scoreboards: Ints, width: int) -> tuple[Floats, Floats]:
    turns = planner.turns(planner.numbers(scoreboards))
    return turns.banks(planner.table, width), rolling_values(planner.table, turns, width)


def _one_by_one(
    solve: Callable[[Ints, range], TurnValues], scoreboards: Ints, width: int
) -> tuple[Floats, Floats]:
    turns = [solve(scoreboard, range(width)) for scoreboard in scoreboards]
    return np.array([turn.banks for turn in turns]), np.array([turn.rolled for turn in turns])
