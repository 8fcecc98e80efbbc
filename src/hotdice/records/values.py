"""What the plays of a recorded turn are worth. Positions that come again are solved once."""

from functools import lru_cache

import numpy as np

from hotdice.advisor.advice import ranked_moves
from hotdice.advisor.pots import worth_in_pot
from hotdice.advisor.races import worth_in_race
from hotdice.advisor.worth import Worth
from hotdice.engine import Engine
from hotdice.errors import InexactError
from hotdice.model.pot import PotPosition
from hotdice.model.race import OUT, TURNS_LEFT, RacePosition, position_of
from hotdice.records.keeps import Option, options_of
from hotdice.rules.format import DiceRules
from hotdice.solver.finite import FiniteTable
from hotdice.solver.transitions import Table

Position = RacePosition | PotPosition
ROWS = 64  # of turn points, solved at a time
KEPT_STATES = 60_000  # over all the solved turns that are remembered


class Values:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.table = engine, engine.table
        self.turn, self.is_race = engine.model.turn, isinstance(self.table, Table)
        self.has_dice_rules = isinstance(engine.game.rules, DiceRules)
        self.risks = [0.0] * len(self.turn.states)
        if isinstance(self.table, Table):
            self.risks = self.table.alone.bust_chances.tolist()
        self.find_roll = lru_cache(maxsize=1 << 16)(self.turn.find_roll)
        self.view = lru_cache(maxsize=1 << 15)(self._view)
        self._offset = self.table.rolls.offset.tolist() if isinstance(self.table, Table) else None
        self._worth = lru_cache(maxsize=64 + KEPT_STATES // len(self.turn.states))(self._solve)
        self.options = lru_cache(maxsize=1 << 16)(self._options)

    def _view(self, position: Position) -> Position:
        """Only what bears on the mover's turn, from the mover's seat."""
        if isinstance(position, PotPosition):
            players = len(position.order)
            return PotPosition(players, tuple(range(players)), position.scores)
        board = np.roll(position.scoreboard, -position.mover, axis=1)
        if board.shape[1] == 1:
            board[0] = 0
        return position_of(0, board[:, board[TURNS_LEFT] != OUT])

    def worth(self, view: Position, held: int, state: int) -> Worth:
        return self._worth(view, (held - self._offset[state]) // ROWS if self._offset else 0)

    def before_roll(self, view: Position, held: int, state: int) -> float:
        return self.worth(view, held, state).value(held, state, "roll")

    def after_ending(self, view: Position, held: int, state: int, roll: int) -> float:
        """Of a roll that ends a race's turn by itself."""
        ends, table = self.worth(view, held, state).ends, self.table
        assert isinstance(table, Table) and isinstance(view, RacePosition) and ends is not None
        alone = len(view.scoreboard[0]) == 1
        return float(ends[(table.alone if alone else table).kind[roll]])

    def _options(self, view: Position, held: int, state: int, roll: int) -> list[Option]:
        ranked = ranked_moves(self.worth(view, held, state), roll, held)
        return options_of(self.turn, ranked)

    def _solve(self, view: Position, part: int) -> Worth:
        if isinstance(self.table, FiniteTable):
            assert isinstance(view, PotPosition)
            return worth_in_pot(self.table, view.players, view.scores)
        assert isinstance(view, RacePosition)
        scoreboard = np.array(view.scoreboard)
        worth = worth_in_race(self.engine, scoreboard, part * ROWS, ROWS)
        if worth.basis == "points":  # A grade to win cannot add up points and chances.
            raise InexactError(self.engine.unsolvable_reason(scoreboard.shape[1]))
        return worth
