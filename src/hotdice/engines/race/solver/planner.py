"""Policies that play the optimal turn for some payoffs, where the payoffs depend on the scoreboard.

To store such a policy for every position would take too much memory. So a planner solves a turn
again whenever it is asked about one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from hotdice.engines.native.lanes import LANES
from hotdice.engines.race.solver import equilibrium
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn.batch import Turns, best_turns, blank_distributions, rolling_values
from hotdice.engines.race.turn.outcomes import TurnDistributions, joined
from hotdice.engines.race.turn.sweep import plan_from
from hotdice.model.arrays import Floats, Ints

PLAN_BYTES = 1 << 27
AT_A_TIME = 4096  # turns


class Planner(ABC):
    """Scoreboards that a planner plays alike are one *situation*. The mover's column comes first.

    Situations are numbered, and LANES neighbours are solved together for the cost of one.
    """

    table: RaceTable
    situations: int
    stored: TurnDistributions | None = None

    def __init__(self, table: RaceTable) -> None:
        self.table = table
        self._neighbours = lru_cache(maxsize=2)(self._neighbours_for)

    @abstractmethod
    def numbers(self, scoreboards: Ints) -> Ints: ...

    @abstractmethod
    def turns(self, numbers: Ints) -> Turns: ...

    def turn(self, scoreboard: Ints) -> Turns:
        return self.turns(self.numbers(scoreboard[None]))

    def plan(self, scoreboard: Ints, width: int) -> Floats:
        # Rounded up, so that the questions of one long turn share a plan.
        step = 64 if self.table.rolls.regular else 1
        number, width = int(self.numbers(scoreboard[None])[0]), -(-int(width) // step) * step
        banks, rolled = self.bank_or_roll(number, width)
        return plan_from(np.array(banks), rolled)

    def bank_or_roll(self, number: int, width: int) -> tuple[Floats, Floats]:
        """What banking and rolling are worth, by row and state."""
        banks, rolled = self._neighbours(width)(number // LANES)
        return banks[number % LANES], rolled[number % LANES]

    def block(self, number: int) -> Ints:
        return np.arange(number * LANES, min((number + 1) * LANES, self.situations))

    def distributions(self, numbers: Ints, negligible: float, cores: int = 1) -> TurnDistributions:
        places = np.split(np.arange(len(numbers)), range(AT_A_TIME, len(numbers), AT_A_TIME))
        parts = []
        for some in places:
            ends = blank_distributions(self.table, turns := self.turns(numbers[some]))
            best_turns(self.table, turns, ends, cores, None, negligible)
            parts.append(ends.packed())
        return parts[0] if len(parts) == 1 else joined(parts, places, len(numbers))

    def _neighbours_for(self, width: int) -> Callable[[int], tuple[Floats, Floats]]:
        @lru_cache(maxsize=max(1, PLAN_BYTES // (8 * LANES * width * len(self.table.states))))
        def solve(block: int) -> tuple[Floats, Floats]:
            turns = self.turns(self.block(block))
            return turns.banks(self.table, width), rolling_values(self.table, turns, width)

        return solve


class Optimal(Planner):
    """Its situations are the solver's positions."""

    def __init__(self, table: RaceTable, players: int) -> None:
        super().__init__(table)
        self.solution = equilibrium.solved(table, players)
        self.situations, self.stored = len(self.solution.positions), self.solution.stored

    def numbers(self, scoreboards: Ints) -> Ints:
        return self.solution.positions.nearest(scoreboards)

    def turns(self, numbers: Ints) -> Turns:
        return self.solution.turns(numbers)

    def turn(self, scoreboard: Ints) -> Turns:
        """The frame treats all very large leads alike. A last turn gets its true payoffs."""
        turn, at = super().turn(scoreboard), self.solution.positions
        if at.stage[at.find(scoreboard[None])[0]] >= 0 or self.table.race.is_open_ended:
            return turn
        zero = np.zeros(1, np.int64)
        return turn._replace(successor=at.after_each_bank(scoreboard)[None], line=zero, start=zero)
