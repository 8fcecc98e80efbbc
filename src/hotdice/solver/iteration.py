"""Policy iteration over a race's positions, for all players at once or for one against the rest.

Assume what each bust is worth, find the best turns, value the game under those turns, and repeat.
That is Newton's method here. Without penalties a bust only hands the same scores on, so each stage
is settled in turn, and one pass is enough.

A penalty or a wipe leads to a stage that comes later, so then a pass rests on guesses. After each,
the game is valued under the turns found. Two such passes bring the values close. Further ones
change no value while they run, so that what each turn gains shows how far from the best they were.

Valuing the game closely is wasted while the turns are still changing. So where that is slow, it is
cut short until they settle: modified policy iteration (Puterman and Shin, 1978).
"""

from collections.abc import Callable

import numpy as np

from hotdice.model.arrays import Floats, Ints
from hotdice.native.workers import Progress
from hotdice.solver.batch import EXACT, best_turns, blank_distributions
from hotdice.solver.chain import ByPlace, Chain, accumulated, floor_effect
from hotdice.solver.outcomes import TurnDistributions
from hotdice.solver.positions import Positions
from hotdice.solver.transitions import Table

SETTLED = 1e-13
ROUGHLY_SETTLED = 1e-7  # for three or more, whose play is then checked against best responses
PLAIN_ROUNDS = 8  # Three or more players can circle for ever, so after these, steps are damped.
ROUGH_CHANCE = 1e-6  # Where the value is corrected for it, no rarer part of a turn is followed.
# For the passes that rest on guesses: how far out a bust's worth may be, and a turn's tolerance.
ROUGH_PASSES = (3e-3, 1e-3), (1e-4, 1e-6)
PART_OF_GAIN = 0.3  # Values need be no closer than this part of the most that a turn just gained.

Rivals = Callable[[Ints], TurnDistributions]  # how they play the turns of these positions


class Iteration:
    """With `rivals`, `chain` follows the one player who seeks the best response to them."""

    def __init__(
        self,
        table: Table,
        positions: Positions,
        tolerance: float,
        cores: int,
        rivals: Rivals | None = None,
    ) -> None:
        self.table, self.positions, self.tolerance = table, positions, tolerance
        self.cores, self.rivals, self.players = cores, rivals, positions.frame.players
        self.converges = self.players == 2 or rivals is not None  # There is one best value.
        self.rough = positions.falls_back and self.converges
        self.chain = Chain(positions)
        self.by_stage: list[ByPlace] = [()] * len(positions.stages)  # only for further passes
        # The turns found are the best for these two.
        self.payoffs = self.chain.values[-1]
        self.assumed = np.zeros(positions.after_bust.shape)
        self.error, self.floor_error, self.unsettled = 0.0, 0.0, 0

    def run(
        self, progress: Progress | None = None, last_turns: TurnDistributions | None = None
    ) -> "Iteration":
        """`last_turns` are the mover's best ones, by position, if those are known."""
        self._report, self._done, self._last_turns = progress or (lambda _: None), 0, last_turns
        if not self.positions.falls_back:
            self._pass(SETTLED if self.converges else ROUGHLY_SETTLED, EXACT, None)
            return self
        before = None
        for settled, tolerance in ROUGH_PASSES:
            self._pass(settled, tolerance, before)
            closely = max(self.tolerance / 100, tolerance / 1e4)
            self.chain.solve(self.by_stage, closely, rough=np.inf if self.converges else 0.0)
            before = self.chain.values.copy()
        self._finish()
        return self

    def _pass(self, settled: float, tolerance: float, before: Floats | None) -> None:
        for number, stage in self.positions.in_order(self.chain.values):
            if self._last_turns and self.positions.is_last_turn(stage):
                self._keep(number, self._last_turns.of(stage), self._rivals(number))
                self.chain.weigh(stage, self.by_stage[number])
                self.chain.close(stage)
            else:
                if not self.positions.is_last_turn(stage):
                    self._guess_busts(stage, before)
                self._settle(number, stage, settled, tolerance)
            self._count(stage)

    def _guess_busts(self, stage: Ints, before: Floats | None) -> None:
        """Where a bust leads to a position that this pass has yet to solve.

        At first, carry on the line through two banks. Later, move as the nearest bank has moved.
        """
        at, values = self.positions, self.chain.values
        room, near = (
            at.frame.race.target - 1 - at.frame.lowest - at.start[stage],
            at.after_bank(stage, 1),
        )
        for following, fall in zip(at.after_bust[stage].T, at.fall[stage].T, strict=True):
            if before is None:
                points = np.minimum(2 + fall, room).clip(1)
                rise = values[:, at.after_bank(stage, points)] - values[:, near]
                steps = 1 + np.minimum(fall, at.start[stage])
                guess = values[:, near] - rise / (points - 1).clip(1) * steps
            else:
                guess = before[:, following] + values[:, near] - before[:, near]
            unsolved = at.stage[following] >= at.stage[stage]
            values[:, following[unsolved]] = guess[:, unsolved].clip(0, 1)

    def _settle(self, number: int, stage: Ints, settled: float, tolerance: float) -> None:
        at, chain = self.positions, self.chain
        own = blank_distributions(self.table, at.turns(stage, self.payoffs))
        others, bust = self._rivals(number), self.payoffs[at.after_bust[stage]]
        active, known = np.arange(len(stage)), None
        for round_ in range(200 if self.converges and not self.rough else PLAIN_ROUNDS + 4):
            where, mine = stage[active], own.of(active)
            self._find_turns(where, bust, tolerance, mine, known)
            chain.weigh(
                where, [mine] + [others.of(active) if others else mine] * (self.players - 1)
            )
            chain.close(stage)
            actual = self.payoffs[at.after_bust[stage]]
            change = abs(actual - self.assumed[stage]).max(axis=1)
            if not len(active := np.flatnonzero(change > settled)):
                break
            bust, where = actual[active], stage[active]
            known = chain.values[0, where] * (1 + SETTLED * chain.leaves[0, where])
            if round_ >= PLAIN_ROUNDS and not self.rough:
                bust, known = (bust + self.assumed[where]) / 2, None
        if at.falls_back:
            self._keep(number, own.packed(), others)
        else:
            ending = chain.leaves[0, stage] + chain.leaves[-1, at.after_bust[stage, 0]]
            self.error += SETTLED + min(1, float((2 * change / np.maximum(ending, 1e-300)).max()))
            self.unsettled += len(active)

    def _find_turns(
        self,
        where: Ints,
        bust: Floats,
        tolerance: float,
        found: TurnDistributions,
        known: Floats | None = None,
    ) -> Floats:
        turns, chain = self.positions.turns(where, self.payoffs, bust), self.chain
        turns.tolerance[:], self.assumed[where] = tolerance if self.rough else EXACT, bust
        best = best_turns(self.table, turns, found, self.cores, known, ROUGH_CHANCE * self.rough)
        if self.rough:  # The value is right, though the distribution is rough.
            chain.bonus[0, where] = missed = best - chain.expected(where, found)
            if not self.rivals:
                chain.bonus[1, where] = -missed
        return best

    def _rivals(self, number: int) -> TurnDistributions | None:
        if self.rivals and not self.by_stage[number]:
            return self.rivals(self.positions.stages[number])
        return self.by_stage[number][1] if self.rivals else None

    def _keep(self, number: int, own: TurnDistributions, others: TurnDistributions | None) -> None:
        self.by_stage[number] = [own] + [others or own] * (self.players - 1)

    def _count(self, stage: Ints) -> None:
        self._done += len(stage)
        self._report(
            min(0.99, self._done / len(self.positions) / (1 + 2 * self.positions.falls_back))
        )

    def _finish(self) -> None:
        at, chain = self.positions, self.chain
        # A game's turns share the tolerance: a quarter for their caps, and a quarter for dips.
        length = accumulated(at, self.by_stage, np.ones(len(at)), 0.1)[0, at.opening]
        slack = self.tolerance / length / 4
        for _ in range(40 if self.converges else PLAIN_ROUNDS + 4):
            before = chain.values[:, at.opening].copy()
            gains = abs(self._improve(slack))
            is_best = gains.max() <= 2 * slack
            rough = PART_OF_GAIN * gains.max() if self.converges else 0.0
            unsettled = chain.solve(self.by_stage, slack, rough)
            moved = float(abs(chain.values[:, at.opening] - before).max()) + unsettled
            # The bound costs as much as valuing the game, so it waits until it could be met.
            if is_best or (self.converges and moved <= self.tolerance):
                self.error = moved + self._still_to_gain(gains, slack)
                if is_best or self.error <= self.tolerance:
                    break
        else:
            self.error = moved + self._still_to_gain(gains, slack)
            self.unsettled = int(np.count_nonzero(gains > ROUGHLY_SETTLED))
        if at.at_floor().any():
            effect = floor_effect(at, self.by_stage, chain.values)
            self.floor_error = float(
                accumulated(at, self.by_stage, effect, slack)[:, at.opening].max()
            )

    def _still_to_gain(self, gains: Floats, slack: float) -> float:
        """The mean sum, over a game, of what each of its turns could gain."""
        at = self.positions
        return float(accumulated(at, self.by_stage, gains + 2 * slack, slack)[:, at.opening].max())

    def _improve(self, tolerance: float) -> Floats:
        """Find the best turns for the values as they stand, and return what each gains."""
        at, values = self.positions, self.chain.values
        self.payoffs, gains = values[-1].copy(), np.zeros(len(at))
        for number, stage in enumerate(at.stages):
            turns = at.turns(stage, self.payoffs)
            own = blank_distributions(self.table, turns)
            gains[stage] = self._find_turns(stage, turns.bust, tolerance, own) - values[0, stage]
            self._keep(number, own.packed(), self._rivals(number))
            self._count(stage)
        return gains
